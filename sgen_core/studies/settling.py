"""How long a model needs to reach its attractor, and whether it has."""

import math
from collections.abc import Callable

import numpy as np

from ..models.model import Model
from ..theory.orbit import memory, relaxation_rate

SETTLING_BUDGET = 10e9  # nominal nanoseconds
LONGEST_SETTLING = 100_000  # sweeps, or mean delays of N/2 steps
BLOCKS = 16
CLEAR_TREND = 0.97  # a correlation with time


def settling_time(model: Model) -> int:
    """Samples for a mode to grow out of a random start, and for the rest to fall below 1e-11."""
    return math.ceil((25 + math.log(model.N)) * memory(model) / relaxation_rate(model))


def settle(model: Model, level_over: Callable[[int], float], budget: float) -> bool:
    """Go on as long as theory asks, and on while the output still drifts. False if cut short.

    `level_over(samples)` advances the system, and returns the mean square of its output.
    """
    needed = settling_time(model)
    limit = min(budget / model.wiring.cost, LONGEST_SETTLING * memory(model))
    block = max(1, math.ceil(min(needed, limit) / BLOCKS))
    levels = [level_over(block) for _ in range(BLOCKS)]
    while _drifts(levels) and len(levels) * block < limit:
        levels.append(level_over(block))
    return needed <= limit and not _drifts(levels)


def _drifts(levels: list[float]) -> bool:
    """Whether the recent levels have a trend that stands well clear of their scatter about it."""
    recent = np.array(levels[-BLOCKS // 2 :])
    if recent[-1] < 1e-20 or np.ptp(recent) < 1e-4 * recent[-1]:
        return False
    one_way = abs(np.sign(np.diff(recent)).sum()) == len(recent) - 1
    return bool(one_way or abs(np.corrcoef(recent, np.arange(len(recent)))[0, 1]) > CLEAR_TREND)

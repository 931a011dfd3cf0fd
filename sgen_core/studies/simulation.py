"""Running a model: where it starts, how long it settles, and what is recorded."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.embedding import as_series
from ..arrays import Floats, Integers
from ..dynamics.trajectory import Trajectory
from ..models.model import Model
from ..models.parameters import ParameterError, whole_number
from ..models.streams import Stream, generator
from ..theory.orbit import Mode, memory, predict, relaxation_rate

MAX_RECORDED_VALUES = 500_000_000
SETTLING_BUDGET = 10e9  # nominal nanoseconds
LONGEST_SETTLING = 100_000  # sweeps, or mean delays of N/2 steps
SETTLING_BLOCKS = 16
SMALLEST_START = 0.1  # the amplitude of a start on a mode that is below its onset


class NotSettledWarning(UserWarning):
    """A run was recorded while still approaching its attractor."""


@dataclass(frozen=True)
class Run:
    series: Floats  # the stored values: (steps,), or (sweeps, units) for a ring
    output: Floats  # the same before noise
    transient: int  # samples run before the first recorded one
    settled: bool | None  # None where the caller chose the transient
    state: Floats  # after the last sample; pass it as `initial` to go on


def simulate(
    model: Model,
    steps: int,
    *,
    transient: int | None = None,
    initial: ArrayLike | None = None,
    units: ArrayLike | None = None,
    trial: int = 0,
) -> Run:
    """Record `steps` new values, or sweeps of a ring, once the model has settled.

    `transient` replaces the settling by that many samples. `initial` replaces the model's start:
    N past values, oldest first, or the N + 1 units. `units` lists the units of a ring to record,
    counted from 0. Each `trial` has its own noise and its own random start.
    """
    steps, trial = whole_number("steps", steps), whole_number("trial", trial, 0, 2**48)
    chosen = _chosen_units(model, units)
    width = state_size(model) if chosen is None else len(chosen)
    whole_number("steps", steps, 0, MAX_RECORDED_VALUES // (width if model.is_ring else 1))
    state = start_state(model, trial) if initial is None else as_series(initial, "initial")
    if len(state) != state_size(model):
        raise ParameterError("initial", f"must have {state_size(model)} values, not {len(state)}")
    trajectory = Trajectory(model, state, trial)
    if transient is None:
        settled: bool | None = settle(trajectory, SETTLING_BUDGET)
    else:
        settled = None
        _skip(trajectory, whole_number("transient", transient))
    if settled is False:
        message = (
            f"not settled after {trajectory.time:,} {model.sample_name}s at β/β_c = "
            f"{model.gain:.6g}; give a longer transient"
        )
        warnings.warn(message, NotSettledWarning, stacklevel=2)
    return record(trajectory, steps, settled, chosen)


def record(
    trajectory: Trajectory, samples: int, settled: bool | None, units: Integers | None = None
) -> Run:
    transient = trajectory.time
    series, output = trajectory.record(samples, units)
    return Run(series, output, transient, settled, trajectory.state)


def state_size(model: Model) -> int:
    return model.N + model.is_ring


def start_state(model: Model, trial: int = 0) -> Floats:
    if isinstance(model.start, int):
        return state_on(model, [predict(model).modes[model.start - 1]])
    return generator(model.seed, Stream.START, trial).uniform(-1, 1, state_size(model))


def state_on(model: Model, modes: list[Mode] | tuple[Mode, ...]) -> Floats:
    """The state in which these modes, and no others, are on their predicted orbits."""
    turns = np.arange(state_size(model)) / model.N
    state = np.zeros(len(turns))
    for mode in modes:
        wave = model.shares(mode) * np.exp(-2j * np.pi * mode.wave_number * turns)
        state += mode.weight * np.tanh((mode.amplitude or SMALLEST_START) * wave.real)
    return state


def settling_time(model: Model) -> int:
    """Samples for a mode to grow out of a random start, and for the rest to fall below 1e-11."""
    return math.ceil((25 + math.log(model.N)) * memory(model) / relaxation_rate(model))


def settle(trajectory: Trajectory, budget: float) -> bool:
    """Advance as long as theory asks, and on while the output still drifts. False if cut short."""
    model = trajectory.model
    needed = settling_time(model)
    limit = min(budget / model.wiring.cost, LONGEST_SETTLING * memory(model))
    block = math.ceil(min(needed, limit) / SETTLING_BLOCKS)
    levels = [_skip(trajectory, block) for _ in range(SETTLING_BLOCKS)]
    while _drifts(levels) and trajectory.time < limit:
        levels.append(_skip(trajectory, block))
    return needed <= limit and not _drifts(levels)


def _skip(trajectory: Trajectory, samples: int) -> float:
    """Advance without recording, and return the mean square of the output."""
    return sum(float(np.square(out).sum()) for _, out in trajectory.chunks(samples)) / (
        samples or 1
    )


def _drifts(levels: list[float]) -> bool:
    recent = np.array(levels[-SETTLING_BLOCKS // 2 :])
    one_way = abs(np.sign(np.diff(recent)).sum()) == len(recent) - 1
    return bool(one_way and np.ptp(recent) > 1e-4 * recent[-1] and recent[-1] > 1e-20)


def _chosen_units(model: Model, units: ArrayLike | None) -> Integers | None:
    if units is None:
        return None
    if not model.is_ring:
        raise ParameterError("units", "can be chosen only for a network or the parallel rule")
    chosen = [whole_number("units", unit, 0, model.N) for unit in np.ravel(units).tolist()]
    if not chosen:
        raise ParameterError("units", "must list at least one unit")
    return np.array(chosen)

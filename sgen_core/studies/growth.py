"""Disturbances that follow a running system, and the logarithm of their growth in each lap."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..analysis.estimate import Estimate
from ..arrays import Floats
from ..dynamics import bundle, steep
from ..dynamics.fields import Stretch, fields_along, full_weights
from ..dynamics.orthonormal import orthonormalise
from ..dynamics.stepping import CHUNK_VALUES
from ..dynamics.tangent import Carrier, above_floor, lap_samples
from ..models.model import Model
from ..models.streams import Stream, random_stream
from ..models.wiring import MAX_DENSE_N, DenseLayer, DenseRing
from ..simd import WIDTH
from .simulation import Simulation

BLOCKS = 16
CALL_BUDGET = 1e8  # nominal nanoseconds in a kernel, which cannot be interrupted
# The least errors quoted, relative and per lap: at a fixed point, the blocks do not scatter at all.
FINEST, LAP_ROUNDING = 1e-6, 1e-12
JIGGLE = 1e-12  # of the weights: far above their rounding, and far below anything meant
LARGEST_SHIFT = 0.01  # in a lap's ln growth, on average, that the jiggle may cause
TRIAL_LAPS, MOST_DEEP_LAPS = 8, 1024
SATURATED = -20.0  # the ln of a slope that floats cannot carry
FEWEST_DIGITS, MOST_DIGITS = 40, 2000


def live_directions(model: Model) -> int:
    """Swept in order, a ring never reads its first unit's old value, unless that unit does."""
    reads_itself = isinstance(model.wiring, DenseRing) and model.wiring.J[-1, -1] != 0
    return model.state_size if model.rule == "parallel" or reads_itself else model.N


def disturbances(model: Model, count: int) -> Floats:
    """Random and orthonormal."""
    stream = random_stream(model.seed, Stream.SAMPLING)
    vectors = stream.standard_normal((count, model.state_size))
    orthonormalise(vectors, np.empty(count))
    return vectors


def follow(
    simulation: Simulation, carry: Carrier, laps: int, count: int = 1
) -> Iterator[tuple[Floats, Floats]]:
    """Advance both, yielding pieces of ln growth (laps, count) and of output (laps, N + 1)."""
    model = simulation.model
    size = max(1, min(CHUNK_VALUES // (model.N + 1), int(CALL_BUDGET / lap_cost(model, count))))
    for begin in range(0, laps, size):
        stretch = _stretch(simulation, min(size, laps - begin))
        yield carry(stretch), stretch.output.reshape(-1, model.N + 1)


def _stretch(simulation: Simulation, laps: int) -> Stretch:
    time, before = simulation.time, np.asarray(simulation.state)
    run = simulation.advance(laps * lap_samples(simulation.model))
    return Stretch(time, before, run.series, run.output)


def growth_along(simulation: Simulation, carry: Carrier, laps: int) -> Floats:
    """ln growth (laps, vectors), after a quarter as many laps in which the disturbances align."""
    pieces = follow(simulation, carry, laps // 4 + laps)
    return np.concatenate([growth for growth, _ in pieces])[-laps:]


def lap_cost(model: Model, count: int = 1) -> float:
    """Nominal nanoseconds for so many disturbances to go N + 1 updates."""
    return (
        bundle.lap_cost(model, count) if _prefers_lanes(model, count) else _cost_apart(model, count)
    )


def _cost_apart(model: Model, count: int) -> float:
    return count * (model.wiring.cost * lap_samples(model) + (count - 1) * model.state_size / 2)


def _prefers_lanes(model: Model, count: int) -> bool:
    """Plain tanh seldom spreads its growths widely, so a few of its disturbances go apart."""
    if isinstance(model.wiring, DenseLayer):
        return True
    if count <= (WIDTH if model.is_classic else 1) or model.N > MAX_DENSE_N or not model.beta:
        return False
    return count > WIDTH // 2 or bundle.lap_cost(model, count) < 2 * _cost_apart(model, count)


def in_lanes(start: Simulation, vectors: Floats) -> tuple[Carrier, int] | None:
    """A carrier for as many of the disturbances as it resolves, and their number.

    None where they are better carried apart.
    """
    model = start.model
    if not _prefers_lanes(model, len(vectors)) or _saturates(start):
        return None
    make = partial(bundle.carrier, model, vectors=vectors)
    _, steady = _jiggle_tested(start, make, TRIAL_LAPS, len(vectors), in_floats=True)
    return bundle.carrier(model, full_weights(model), vectors[: max(steady, 1)]), steady


def _saturates(start: Simulation) -> bool:
    """In a layer some hidden units often do, and the others carry the disturbances."""
    if isinstance(start.model.wiring, DenseLayer):
        return start.model.f.jumps
    return bool(np.mean(_ln_slopes(start) < SATURATED) > 0.01)


def deep_growths(
    start: Simulation, vectors: Floats, first: int, laps: int, budget: float
) -> list[Floats]:
    """The ln growths from disturbance `first` on, which lie under the rounding floor of floats.

    Each covers as many of `laps` as `budget` nominal nanoseconds pay for, or is NaN.
    """
    model, laps = start.model, min(laps, MOST_DEEP_LAPS)
    growths = [np.full(BLOCKS, np.nan)] * len(vectors)
    paid = _laps_paid(budget, steep.logarithm_lap_cost(model))
    if paid < BLOCKS or model.N > MAX_DENSE_N:
        return growths[first:]
    if not model.is_classic and not _saturates(start):  # then chaos may have spread them too far
        make = partial(bundle.carrier, model, vectors=vectors)
        affordable = _laps_paid(budget, bundle.lap_cost(model, len(vectors)))
        growth, steady = _jiggle_tested(
            start, make, min(laps, max(affordable, BLOCKS)), len(vectors), in_floats=True
        )
        growths[:steady] = growth.T[:steady]
        return growths[first:]
    if first == 0:
        make = partial(steep.logarithm_carrier, model, vector=vectors[0])
        growth, steady = _jiggle_tested(start, make, min(laps, paid), 1)
        growths[:steady] = growth.T[:steady]
    digits = _digits_needed(start) if len(vectors) > 1 else 0
    while digits >= FEWEST_DIGITS:
        if (
            paid := _laps_paid(budget, steep.decimal_lap_cost(model, len(vectors), digits))
        ) >= BLOCKS:
            make = partial(steep.decimal_carrier, model, vectors=vectors, digits=digits)
            growth, steady = _jiggle_tested(start, make, min(laps, paid), len(vectors))
            resolved = slice(1, max(1, min(steady, above_floor(model, growth, digits))))
            growths[resolved] = growth.T[resolved]
            break
        digits //= 2
    return growths[first:]


def _laps_paid(budget: float, lap_cost: float) -> int:
    return int(budget / lap_cost / 1.25) - BLOCKS  # less aligning, and the jiggled run


def _digits_needed(start: Simulation) -> int:
    """Enough that the smallest slope lies above half of the floor's depth."""
    return int(min(FEWEST_DIGITS - _ln_slopes(start).min(), MOST_DIGITS))


def _ln_slopes(start: Simulation) -> Floats:
    """In the first laps."""
    model = start.model
    return model.f.ln_slope(
        fields_along(model, full_weights(model), _stretch(start.copy(), BLOCKS))
    )


def _jiggle_tested(
    start: Simulation,
    make: Callable[[Floats], Carrier],
    laps: int,
    count: int,
    in_floats: bool = False,
) -> tuple[Floats, int]:
    """ln growth, and how many of the leading disturbances do not hang on the weights' rounding.

    In floats a growth can be all rounding, so there the shifts of different laps may not cancel.
    """

    def from_start(weights: Floats, laps: int) -> Floats:
        pieces = follow(start.copy(), make(weights), laps, count)
        return np.concatenate([piece for piece, _ in pieces])

    J = full_weights(start.model)
    shifts = random_stream(start.model.seed, Stream.SAMPLING).standard_normal(J.shape) * (J != 0)
    growth = from_start(J, laps // 4 + laps)
    plain = growth[:BLOCKS]
    jiggled = from_start(J + JIGGLE * abs(J).max() * shifts, len(plain))
    change = np.subtract(plain, jiggled, out=np.zeros_like(plain), where=plain != jiggled)
    shift = abs(change).mean(axis=0) if in_floats else abs(change.mean(axis=0))
    return growth[-laps:], int(np.cumprod(shift <= LARGEST_SHIFT).sum())


def mean_growth(growth: Floats) -> Estimate:
    """With the standard error over blocks of the run."""
    if np.isneginf(growth).any():
        return Estimate(-math.inf, 0.0)
    blocks = np.array([block.mean() for block in np.array_split(growth, BLOCKS)])
    mean, error = float(growth.mean()), float(blocks.std(ddof=1)) / math.sqrt(BLOCKS)
    return Estimate(mean, max(error, FINEST * abs(mean), LAP_ROUNDING))

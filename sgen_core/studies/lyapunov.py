"""Lyapunov exponents: how fast nearby states part, and what that says of the motion."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.estimate import Estimate
from ..analysis.signals import concentration
from ..arrays import Floats
from ..dynamics.tangent import follow, lap_samples, orthonormalise
from ..dynamics.trajectory import Trajectory
from ..models.model import Model
from ..models.parameters import whole_number
from ..models.streams import Stream, generator
from .simulation import simulate

BLOCKS = 16
USUAL_LAPS, FEWEST_USUAL_LAPS, MOST_LAPS = 4096, 128, 10**7
BUDGET = 3e9  # nominal nanoseconds, for the trajectory alone
MOST_EXPONENTS = 32
WATCHED_UNITS, WATCHED_LAPS = 32, 1024
NEUTRAL = 0.005  # an exponent within this of zero, per lap, is that of an ordered motion
CLEAR_GROWTH = 10  # e-folds: more than the stretching and shear along an orbit can give
AT_REST = 1e-8
FINEST = 1e-6  # the least relative error quoted: at a fixed point, the blocks do not scatter at all


class Motion(StrEnum):
    DECAYING = "decaying"
    REGULAR = "periodic or quasiperiodic"
    CHAOTIC = "chaotic"
    UNDECIDED = "not yet decided"


@dataclass(frozen=True)
class Lyapunov:
    """Exponents in natural logarithms per step, or per sweep of a ring; the largest first."""

    exponents: tuple[Estimate, ...]
    reading: Motion
    concentration: float  # the share of a unit's power in one line, sampled once a lap; NaN at rest
    times: Floats  # the samples measured so far, at each row of `running`
    running: Floats  # (times, exponents): the estimates as they converge

    @property
    def value(self) -> float:
        return self.exponents[0].value

    @property
    def error(self) -> float:
        return self.exponents[0].error

    def __str__(self) -> str:
        return f"λ = {self.exponents[0]}: {self.reading}"


def lyapunov(
    model: Model,
    steps: int | None = None,
    *,
    count: int = 1,
    transient: int | None = None,
    initial: ArrayLike | None = None,
    trial: int = 0,
) -> Lyapunov:
    """The largest `count` exponents over `steps` steps, or sweeps of a ring.

    The model settles as in `simulate`, and a quarter as many steps again let the disturbances
    find their directions. A generator's steps are rounded up to laps of N + 1. With noise, these
    are the exponents of two copies that receive the same noise.
    """
    count = whole_number("count", count, 1, min(MOST_EXPONENTS, model.N))
    lap = lap_samples(model)
    if steps is None:
        laps = min(USUAL_LAPS, max(FEWEST_USUAL_LAPS, int(BUDGET / lap_cost(model))))
    else:
        laps = math.ceil(whole_number("steps", steps, BLOCKS * lap, MOST_LAPS * lap) / lap)
    start = simulate(model, 0, transient=transient, initial=initial, trial=trial)
    trajectory = Trajectory(model, start.state, trial, start.transient)
    return measure(trajectory, laps, count, settled=start.settled is not False)


def lap_cost(model: Model) -> float:
    """Nominal nanoseconds for N + 1 updates."""
    return model.wiring.cost * lap_samples(model)


def measure(trajectory: Trajectory, laps: int, count: int = 1, settled: bool = True) -> Lyapunov:
    """The exponents from where a trajectory stands, over this many laps."""
    model, lap = trajectory.model, lap_samples(trajectory.model)
    vectors = generator(model.seed, Stream.SAMPLING).standard_normal((count, len(trajectory.state)))
    orthonormalise(vectors, np.empty(count))
    aligning, watched = laps // 4, np.linspace(0, model.N, WATCHED_UNITS).astype(int)
    pieces, outputs, done = [], [], 0
    for growth, output in follow(trajectory, vectors, aligning + laps):
        pieces.append(growth)
        if (done := done + len(growth)) > aligning + laps - WATCHED_LAPS:
            outputs.append(output[:, watched])
    growth = np.concatenate(pieces)[aligning:]
    output = np.concatenate(outputs)[-min(laps, WATCHED_LAPS) :]
    per_lap = [_mean_of_blocks(column) for column in growth.T]
    reading = _read(trajectory, growth[:, 0], settled)
    ends = np.unique(np.geomspace(1, laps, 200).round().astype(int))
    return Lyapunov(
        tuple(Estimate(rate.value / lap, rate.error / lap) for rate in per_lap),
        reading,
        math.nan if reading is Motion.DECAYING and not model.sigma else concentration(output),
        ends * float(lap),
        growth.cumsum(axis=0)[ends - 1] / (ends[:, None] * lap),
    )


def _mean_of_blocks(growth: Floats) -> Estimate:
    if np.isneginf(growth).any():
        return Estimate(-math.inf, 0.0)
    blocks = np.array([block.mean() for block in np.array_split(growth, BLOCKS)])
    mean, error = float(growth.mean()), float(blocks.std(ddof=1)) / math.sqrt(BLOCKS)
    return Estimate(mean, max(error, FINEST * abs(mean)))


def _read(trajectory: Trajectory, growth: Floats, settled: bool) -> Motion:
    rate = _mean_of_blocks(growth)
    low, high = rate.value - 3 * rate.error, rate.value + 3 * rate.error
    if high < 0 and _comes_to_rest(trajectory, rate.value, len(growth)):
        return Motion.DECAYING
    # Chaos must last to the end of the run, or it was a transient.
    if low > 0 and growth.sum() > CLEAR_GROWTH and growth[-len(growth) // 4 :].sum() > 1:
        return Motion.CHAOTIC
    # Along an orbit the growth stays bounded, so there the blocks' scatter overstates the error.
    high = min(high, np.ptp(np.r_[0, growth.cumsum()]) / len(growth))
    # Close to onset, a decay that is too slow to see looks like an orbit.
    regular = high < NEUTRAL and (settled or trajectory.model.gain > 1.01)
    return Motion.REGULAR if regular else Motion.UNDECIDED


def _comes_to_rest(trajectory: Trajectory, rate: float, most_laps: int) -> bool:
    """A locked cycle has a negative exponent too, but without noise it does not shrink to zero."""
    model, size = trajectory.model, abs(trajectory.state).max()
    laps = 2 + math.ceil(min(most_laps, -12 / rate))
    quiet = Trajectory(model.replace(sigma=0) if model.sigma else model, trajectory.state)
    for _ in quiet.chunks(laps * lap_samples(model)):
        pass
    return bool(abs(quiet.state).max() < max(AT_REST, size / 20))

"""Lyapunov exponents: how fast nearby states part, and what that says of the motion."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.estimate import Estimate
from ..analysis.signals import concentration
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Drawn, Mark, Row, Trace, View
from ..dynamics.stepping import CHUNK_VALUES
from ..dynamics.tangent import carrier, lap_samples, orthonormalise
from ..models.model import Model
from ..models.parameters import whole_number
from ..models.streams import Stream, random_stream
from .simulation import Simulation, simulate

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


MEANINGS = {
    Motion.DECAYING: "Every disturbance shrinks, and without noise the network comes to rest.",
    Motion.REGULAR: "Nearby states do not part: λ is 0 on a loop or torus, and below 0 on a cycle.",
    Motion.CHAOTIC: "Nearby states part exponentially.",
    Motion.UNDECIDED: "This run cannot tell weak chaos from order; sg.lyapunov can run for longer.",
}


@dataclass(frozen=True)
class Lyapunov(Drawn):
    """Exponents in natural logarithms per step, or per sweep of a ring; the largest first."""

    exponents: tuple[Estimate, ...]
    reading: Motion
    concentration: float  # the share of a unit's power in one line, sampled once a lap; NaN at rest
    times: Floats  # the samples measured so far, at each row of `running`
    running: Floats  # (times, exponents): the estimates as they converge
    model: Model

    @property
    def value(self) -> float:
        return self.exponents[0].value

    @property
    def error(self) -> float:
        return self.exponents[0].error

    def __str__(self) -> str:
        return f"λ = {self.exponents[0]}: {self.reading}"

    def view(self) -> View:
        rows = [
            Row(f"λ_{k + 1}", str(exponent), "" if k else self.reading)
            for k, exponent in enumerate(self.exponents)
        ]
        running = np.where(np.isfinite(self.running), self.running, np.nan)
        traces: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
        for k, column in enumerate(running.T):
            traces.append(Curve(self.times, column, f"λ_{k + 1}" if k < 5 else "", Colour.nth(k)))
        late = np.nan_to_num(np.r_[0, running[len(running) // 3 :].ravel()])
        margin, sample = 0.15 * np.ptp(late) or 1e-9, self.model.sample_name
        chart = Chart(
            Axis(f"{sample}s measured", (self.times[0], self.times[-1]), log=True),
            Axis(f"exponent, per {sample}", (late.min() - margin, late.max() + margin)),
            traces,
        )
        noise = " Both copies get the same noise." if self.model.sigma else ""
        columns = f"Per {sample}", "Motion"
        return View([chart], rows, MEANINGS[self.reading] + noise, columns=columns)


def lyapunov(
    model: Model,
    steps: int | None = None,
    *,
    count: int = 1,
    transient: int | None = None,
    initial: ArrayLike | None = None,
    trial: int | None = None,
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
    return exponents_from(
        Simulation(model, initial=start.state), laps, count, settled=start.settled is not False
    )


def follow(simulation: Simulation, vectors: Floats, laps: int) -> Iterator[tuple[Floats, Floats]]:
    """Advance both, yielding pieces of ln growth (laps, vectors) and of output (laps, N + 1)."""
    model = simulation.model
    carry, size = carrier(model), max(1, CHUNK_VALUES // (model.N + 1))
    for begin in range(0, laps, size):
        count, before = min(size, laps - begin), simulation.state
        run = simulation.advance(count * lap_samples(model))
        yield carry(before, run.series, run.output, vectors), run.output.reshape(count, -1)


def lap_cost(model: Model) -> float:
    """Nominal nanoseconds for N + 1 updates."""
    return model.wiring.cost * lap_samples(model)


def exponents_from(
    simulation: Simulation, laps: int, count: int = 1, settled: bool = True
) -> Lyapunov:
    """The exponents from where a trajectory stands, over this many laps."""
    model, lap = simulation.model, lap_samples(simulation.model)
    vectors = random_stream(model.seed, Stream.SAMPLING).standard_normal(
        (count, len(simulation.state))
    )
    orthonormalise(vectors, np.empty(count))
    aligning, watched = laps // 4, np.linspace(0, model.N, WATCHED_UNITS).astype(int)
    pieces, outputs, done = [], [], 0
    for growth, output in follow(simulation, vectors, aligning + laps):
        pieces.append(growth)
        if (done := done + len(growth)) > aligning + laps - WATCHED_LAPS:
            outputs.append(output[:, watched])
    growth = np.concatenate(pieces)[aligning:]
    output = np.concatenate(outputs)[-min(laps, WATCHED_LAPS) :]
    per_lap = [_mean_of_blocks(column) for column in growth.T]
    reading = _read(simulation, growth[:, 0], settled)
    ends = np.unique(np.geomspace(1, laps, 200).round().astype(int))
    return Lyapunov(
        tuple(Estimate(rate.value / lap, rate.error / lap) for rate in per_lap),
        reading,
        math.nan if reading is Motion.DECAYING and not model.sigma else concentration(output),
        ends * float(lap),
        growth.cumsum(axis=0)[ends - 1] / (ends[:, None] * lap),
        model,
    )


def _mean_of_blocks(growth: Floats) -> Estimate:
    if np.isneginf(growth).any():
        return Estimate(-math.inf, 0.0)
    blocks = np.array([block.mean() for block in np.array_split(growth, BLOCKS)])
    mean, error = float(growth.mean()), float(blocks.std(ddof=1)) / math.sqrt(BLOCKS)
    return Estimate(mean, max(error, FINEST * abs(mean)))


def _read(simulation: Simulation, growth: Floats, settled: bool) -> Motion:
    rate = _mean_of_blocks(growth)
    low, high = rate.value - 3 * rate.error, rate.value + 3 * rate.error
    if high < 0 and _comes_to_rest(simulation, rate.value, len(growth)):
        return Motion.DECAYING
    # Chaos must last to the end of the run, or it was a transient.
    if low > 0 and growth.sum() > CLEAR_GROWTH and growth[-len(growth) // 4 :].sum() > 1:
        return Motion.CHAOTIC
    # Along an orbit the growth stays bounded, so there the blocks' scatter overstates the error.
    high = min(high, np.ptp(np.r_[0, growth.cumsum()]) / len(growth))
    # Close to onset, a decay that is too slow to see looks like an orbit.
    regular = high < NEUTRAL and (settled or simulation.model.gain > 1.01)
    return Motion.REGULAR if regular else Motion.UNDECIDED


def _comes_to_rest(simulation: Simulation, rate: float, most_laps: int) -> bool:
    """A locked cycle has a negative exponent too, but without noise it does not shrink to zero."""
    model, size = simulation.model, abs(simulation.state).max()
    laps = 2 + math.ceil(min(most_laps, -12 / rate))
    quiet = Simulation(model.replace(sigma=0) if model.sigma else model, initial=simulation.state)
    quiet.skip(laps * lap_samples(model))
    return bool(abs(quiet.state).max() < max(AT_REST, size / 20))

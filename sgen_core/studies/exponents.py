"""Lyapunov exponents: how fast nearby states part, and what that says of the motion."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.estimate import Estimate
from ..analysis.signals import concentration
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Drawn, Mark, Row, Trace, View
from ..dynamics.tangent import Carrier, above_floor, carrier, lap_samples
from ..models.model import Model, require_model
from ..models.parameters import whole_number
from ..models.rest import is_symmetric
from .growth import (
    BLOCKS,
    deep_growths,
    disturbances,
    follow,
    in_lanes,
    lap_cost,
    live_directions,
    mean_growth,
)
from .motion import MEANINGS, NEUTRAL, Motion, motion_of
from .simulation import Simulation, simulate

__all__ = ["BLOCKS", "NEUTRAL", "Lyapunov", "Motion", "exponents_from", "lap_cost", "lyapunov"]

USUAL_LAPS, FEWEST_USUAL_LAPS, MOST_LAPS = 4096, 128, 10**7
BUDGET = 3e9  # nominal nanoseconds, for the trajectory alone
# Nominal nanoseconds for exponents under the rounding floor: on the page, and in Python.
BRIEF_DEEP_BUDGET, DEEP_BUDGET = 3e8, 8e9
MOST_VALUES = 50_000_000  # in all the disturbances, and in all their growths
WATCHED_UNITS, WATCHED_LAPS = 32, 1024
MOST_CURVES, NAMED_CURVES = 32, 5


@dataclass(frozen=True)
class Lyapunov(Drawn):
    """Exponents in natural logarithms per step, or per sweep of a ring; the largest first.

    One that lies too deep to resolve is NaN, and one whose disturbance vanishes is −∞.
    """

    exponents: tuple[Estimate, ...]
    reading: Motion
    concentration: float  # the share of a unit's power in one line, sampled once a lap; NaN at rest
    times: Floats  # the samples measured so far, at each row of `running`
    running: Floats  # (times, exponents): the estimates as they converge
    model: Model
    # How many are positive, and their sum: the rate at which the motion makes information (Pesin).
    # Both are None if more exponents are needed.
    positive: int | None
    entropy: Estimate | None

    @property
    def value(self) -> float:
        return self.exponents[0].value

    @property
    def error(self) -> float:
        return self.exponents[0].error

    @property
    def dimension(self) -> float | None:
        """Kaplan and Yorke's: how many directions a volume can span and not shrink.

        An exponent within three errors of 0 counts as 0. None if more exponents are needed.
        """
        total = 0.0
        for k, exponent in enumerate(self.exponents):
            if math.isnan(exponent.value):
                return None
            rate = exponent.value if abs(exponent.value) > 3 * exponent.error else 0.0
            if total + rate < 0:
                return k + total / -rate
            total += rate
        return float(len(self.exponents)) if len(self.exponents) == self.model.state_size else None

    def __str__(self) -> str:
        return f"λ = {self.in_words(self.exponents[0])}: {self.reading}"

    def view(self) -> View:
        rows = [
            Row(f"λ_{k + 1}", self.in_words(exponent), "" if k else self.reading)
            for k, exponent in enumerate(self.exponents)
            if k < MOST_CURVES or k == len(self.exponents) - 1
        ]
        if len(rows) > 1 and self.positive:
            rows.insert(1, Row(f"Sum of the {self.positive} above 0", str(self.entropy), ""))
        if len(rows) > 1 and self.reading is Motion.CHAOTIC and self.dimension is not None:
            rows.insert(1, Row("Kaplan–Yorke dimension", f"{self.dimension:.2f}", ""))
        running = np.where(np.isfinite(self.running), self.running, np.nan)[:, :MOST_CURVES]
        traces: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
        for k, column in enumerate(running.T):
            name = f"λ_{k + 1}" if k < NAMED_CURVES else ""
            traces.append(Curve(self.times, column, name, Colour.nth(k)))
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

    def in_words(self, exponent: Estimate) -> str:
        if not math.isnan(exponent.value):
            return str(exponent)
        has_overflowed = math.isnan(self.value) and self.reading is Motion.CHAOTIC
        return "too fast to resolve" if has_overflowed else "too deep to resolve"


def lyapunov(
    model: Model,
    steps: int | None = None,
    *,
    count: int | Literal["all"] = 1,
    transient: int | None = None,
    initial: ArrayLike | None = None,
    trial: int | None = None,
) -> Lyapunov:
    """How fast nearby states part: λ = lim ln(|δ(t)| / |δ(0)|) / t, and the exponents after it.

    With noise, these are the exponents of two copies that receive the same noise.

    Parameters
    ----------
    model : the network.
    steps : how many steps to measure, rounded up to laps of N + 1, or sweeps of a ring. By default
        4,096 laps, or fewer of a large model. A quarter as many first align the disturbances.
    count : how many of the largest exponents to measure, or "all".
    transient, initial, trial : how it settles, where it starts and its noise, as for `simulate`.

    Returns
    -------
    A Lyapunov: `value` and `error` of the largest, all the `exponents`, the `reading` of the
    motion, Kaplan and Yorke's `dimension`, how many are `positive`, and the sum of those, the
    `entropy`. An exponent too deep to resolve is NaN.

    Examples
    --------
    >>> loop = sg.lyapunov(sg.Perceptron(N=20, K=7, phi=0.123, gain=1.5), count="all")
    >>> print(loop.reading, len(loop.exponents), loop.dimension)
    periodic or quasiperiodic 20 1.0
    >>> folding = sg.Perceptron(N=50, K=17, phi=0.123, gain=100, transfer="sin")
    >>> 20 < sg.lyapunov(folding, 20_000, count="all").positive < 25
    True
    """
    size, lap = require_model(model).state_size, lap_samples(model)
    wanted = size if isinstance(count, str) and count == "all" else count
    count = whole_number("count", wanted, 1, min(size, MOST_VALUES // size))
    if steps is None:
        laps = min(USUAL_LAPS, max(FEWEST_USUAL_LAPS, int(BUDGET / lap_cost(model, count))))
    else:
        most = min(MOST_LAPS, MOST_VALUES // count)
        laps = math.ceil(whole_number("steps", steps, BLOCKS * lap, most * lap) / lap)
    start = simulate(model, 0, transient=transient, initial=initial, trial=trial)
    simulation = Simulation(model, initial=start.state)
    return exponents_from(simulation, laps, count, start.settled is not False, DEEP_BUDGET)


def exponents_from(
    simulation: Simulation,
    laps: int,
    count: int = 1,
    settled: bool = True,
    deep_budget: float = BRIEF_DEEP_BUDGET,
) -> Lyapunov:
    """The exponents from where a trajectory stands, over this many laps.

    Those under the rounding floor are measured again, over the laps that `deep_budget` pays for.
    """
    model, lap, start = simulation.model, lap_samples(simulation.model), simulation.copy()
    vectors = disturbances(model, min(count, live_directions(model)))
    carry, steady = in_lanes(start, vectors) or (carrier(model, vectors), None)
    quick, output = _growth_and_output(simulation, carry, laps, len(vectors))
    growths, clear = list(quick.T), above_floor(model, quick) if steady is None else steady
    if clear < len(vectors):
        growths[clear:] = deep_growths(start, vectors, clear, laps, deep_budget)
    # Where even the largest is unresolved, the floor still shows that it is negative.
    largest = quick[:, 0] if np.isnan(growths[0]).any() else growths[0]
    reading = motion_of(simulation, largest, settled)
    growths = _largest_first(growths + [np.full(laps, -np.inf)] * (count - len(vectors)))
    if not is_symmetric(model):  # a mean would read as one sharp line
        output = output - output.mean(axis=0)
    ends = np.unique(np.geomspace(1, laps, 200).round().astype(int))
    running = [growth.cumsum() / np.arange(1, len(growth) + 1) for growth in growths]
    return Lyapunov(
        tuple(Estimate(rate.value / lap, rate.error / lap) for rate in map(mean_growth, growths)),
        reading,
        math.nan if reading is Motion.DECAYING and not model.sigma else concentration(output),
        ends * float(lap),
        np.column_stack([means[np.minimum(ends, len(means)) - 1] for means in running]) / lap,
        model,
        *_positive_part(model, growths, reading),
    )


def _positive_part(
    model: Model, growths: list[Floats], reading: Motion
) -> tuple[int | None, Estimate | None]:
    """Those more than three errors above 0. They swing together, so the sum has its own error."""
    if reading not in (Motion.CHAOTIC, Motion.UNDECIDED):
        return 0, Estimate(0.0, 0.0)
    rates = list(map(mean_growth, growths))
    growing = [g for g, rate in zip(growths, rates, strict=True) if rate.value > 3 * rate.error]
    if len(growing) < model.state_size and not any(rate.value <= 3 * rate.error for rate in rates):
        return None, None
    laps, lap = min(map(len, growing), default=BLOCKS), lap_samples(model)
    summed = sum((growth[-laps:] for growth in growing), np.zeros(laps))
    value = sum(float(growth.mean()) for growth in growing)
    return len(growing), Estimate(value / lap, mean_growth(summed).error / lap)


def _growth_and_output(
    simulation: Simulation, carry: Carrier, laps: int, count: int
) -> tuple[Floats, Floats]:
    """ln growth (laps, vectors) after aligning, and a few units' output in the last laps."""
    model = simulation.model
    aligning, watched = laps // 4, np.linspace(0, model.N, WATCHED_UNITS).astype(int)
    pieces, outputs, done = [], [], 0
    for growth, output in follow(simulation, carry, aligning + laps, count):
        pieces.append(growth)
        if (done := done + len(growth)) > aligning + laps - WATCHED_LAPS:
            outputs.append(output[:, watched])
    return np.concatenate(pieces)[aligning:], np.concatenate(outputs)[-min(laps, WATCHED_LAPS) :]


def _largest_first(growths: list[Floats]) -> list[Floats]:
    """Exponents that are nearly equal can come out swapped. Unresolved ones keep their places."""
    resolved = [growth for growth in growths if not np.isnan(growth).any()]
    in_order = iter(sorted(resolved, key=lambda growth: -growth.mean()))
    return [growth if np.isnan(growth).any() else next(in_order) for growth in growths]

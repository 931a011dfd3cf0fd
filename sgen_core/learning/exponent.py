"""A series' largest Lyapunov exponent: that of the trained loops, if they can be believed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..charts import Drawn, View
from ..reading.clock import Sampling
from .evidence import Parting, Unfolding
from .exponent_views import exponent_view
from .judging import TRANSIENT, Forecasts, Loop, as_recorded, free_runs, leads, stays
from .samples import MOST, Samples

FEWEST_VOTES, MOST_VOTES = 3, 6
LEAST_SKILL = 0.3  # of the best forecaster's, faithful or not, for a vote
VOTING_RUNS = 48
COMPARED_RUNS = 3
RESOLVED, READABLE = 4, 20  # Lyapunov times in the record: below these, zero; and no number
# The interval's half-width, as a share: SPREADS × the votes' spread, and in quadrature an error
# that all the loops have in common, since they learned from the same samples.
SPREADS, COMMON, COMMON_BY_MISS = 2.0, 0.02, 0.5
WIDEST = 0.3
DRIFT = 0.05  # standard deviations, by which the forecast of a loop or a torus may worsen
TREND = 0.7  # standard deviations from end to end, from which a trend is worth a word
AS_NOISE = "No faithful loop forecasts better than a linear predictor does, as with noise."


class Vote(NamedTuple):
    window: int
    hidden: int
    value: float  # a sample
    weight: float


@dataclass(frozen=True, eq=False)
class SeriesExponent(Drawn):
    """`value` is a sample. It and `interval` are None where there are no grounds for a number."""

    value: float | None
    interval: tuple[float, float] | None
    reason: str
    votes: tuple[Vote, ...] = ()
    parting: Parting | None = None
    unfolding: Unfolding | None = None
    window: int | None = None  # of the best loop
    stride: int = 1
    sampling: Sampling | None = None

    def view(self) -> View:
        return exponent_view(self)

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain values, ready for JSON."""
        found = {key: getattr(self, key) for key in ("value", "interval", "reason")}
        return found | {"votes": [vote._asdict() for vote in self.votes]}


def read_exponent(
    samples: Samples, loops: Sequence[Loop], linear: Forecasts, sampling: Sampling | None
) -> SeriesExponent:
    """`loops` are the best of each window and size, the best of all first."""
    found = _read(samples, loops, linear, sampling)
    rise = np.polyfit(np.linspace(0, 1, len(samples.x)), samples.x, 1)[0]
    if found.value is not None or abs(rise) < TREND:
        return found
    advice = (
        f"The series {'rises' if rise > 0 else 'falls'} by {abs(rise):.1f} standard deviations "
        "from end to end. If that is a trend, take it out and try again."
    )
    return replace(found, reason=f"{found.reason} {advice}")


def _read(
    samples: Samples, loops: Sequence[Loop], linear: Forecasts, sampling: Sampling | None
) -> SeriesExponent:
    best, unfolding = loops[0], Unfolding.of(samples)
    blank = SeriesExponent(
        None, None, "", (), None, unfolding, best.net.window, samples.stride, sampling
    )
    beats_linear = best.forecasts.beats(linear)
    if not (beats_linear or linear.lasts):  # a linear predictor does follow a loop or a torus
        return replace(blank, reason=AS_NOISE)
    if not best.is_faithful:
        return replace(blank, reason="No trained loop stays on the series' portrait.")

    least = LEAST_SKILL * max(loop.forecasts.skill for loop in loops)
    voters = [loop for loop in loops if loop.is_faithful and loop.forecasts.skill >= least]
    polled = [(loop, *_measured(samples, loop)) for loop in voters[:MOST_VOTES]]
    votes = tuple(
        Vote(loop.net.window, loop.net.hidden, value / samples.stride, _weight(loop, best))
        for loop, value, runs in polled
        if len(runs)
    )
    if len(votes) < FEWEST_VOTES:
        reason = (
            f"It takes {FEWEST_VOTES} loops that are faithful and forecast well, not {len(votes)}."
        )
        return replace(blank, votes=votes, reason=reason)
    loop, value, runs = next(one for one in polled if len(one[2]))
    followed = min(leads(samples), max(10, round(8 / max(value, 1e-9))))
    seen = as_recorded(samples, runs[:COMPARED_RUNS], loop.noise)
    parting = Parting.of(samples, unfolding, seen, followed)
    return _concluded(
        replace(blank, votes=votes, parting=parting), samples, best.forecasts, beats_linear
    )


def _weight(loop: Loop, best: Loop) -> float:
    return min(1, loop.forecasts.skill / max(best.forecasts.skill, 1e-9)) ** 2


def _measured(samples: Samples, loop: Loop) -> tuple[float, Floats]:
    """A loop's exponent, over those of its long runs that are not lost; and those runs."""
    starts, runs = free_runs(samples, loop.net, loop.doubt, VOTING_RUNS)
    kept = stays(samples, runs)
    if kept.sum() < VOTING_RUNS / 4:
        return math.nan, runs[:0]
    return float(loop.net.growth(starts[kept], runs[kept])[:, TRANSIENT:].mean()), runs[kept]


def _concluded(
    found: SeriesExponent, samples: Samples, forecasts: Forecasts, beats_linear: bool
) -> SeriesExponent:
    assert found.parting
    *_, values, weights = np.transpose(found.votes)
    # A median, since now and then a loop falls into a periodic window beside the true map.
    value = float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
    record = len(samples.x) * samples.stride
    spread = math.sqrt(np.average((values - value) ** 2, weights=weights))
    first, last = forecasts.median[0], np.median(forecasts.median[-len(forecasts.median) // 4 :])

    def refused(reason: str) -> SeriesExponent:
        return replace(found, reason=reason)

    if not found.parting.agrees:
        return refused("The series' own neighbours do not part as those of the trained loop do.")
    if value * record < RESOLVED and values[0] * record < RESOLVED:
        if not forecasts.lasts or last > 1.5 * first + DRIFT:
            return refused("The trained loops are not chaotic, yet the series drifts from them.")
        reason = (
            f"{len(values)} faithful loops are periodic or quasiperiodic, and the series keeps "
            "step with them: it is not chaotic."
        )
        resolved = RESOLVED / record
        if value < -resolved:
            reason += " They lock into a cycle, so the exponent may well be below zero."
        interval = min(-resolved, float(values.min())), resolved
        return replace(found, value=0.0, interval=interval, reason=reason)
    if value * record < READABLE:
        return refused("The series is too short to tell so slow a divergence from none.")
    if not beats_linear:
        return refused(AS_NOISE)
    common = (COMMON + COMMON_BY_MISS * math.sqrt(first)) * math.sqrt(0.8 * MOST / len(samples.x))
    if SPREADS * spread > WIDEST * value:
        return refused("The faithful loops disagree on the exponent.")
    if (half := math.hypot(SPREADS * spread, common * value)) > WIDEST * value:
        return refused("The series is too short or too noisy to fix the exponent.")
    reason = (
        f"{len(values)} faithful loops agree that the series is chaotic, and its own neighbours "
        "part as theirs do."
    )
    return replace(found, value=value, interval=(value - half, value + half), reason=reason)

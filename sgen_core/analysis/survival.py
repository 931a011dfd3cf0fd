"""Statistics of waiting times, some of which were cut off at a common limit."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..charts import Axis, Bars, Chart, Colour, Curve, Drawn, Mark, Trace, View
from .estimate import Estimate

BINS = 30


@dataclass(frozen=True)
class Tail:
    """Beyond `begin`, the share still waiting falls from `share` as exp(−(t − begin)/time)."""

    begin: float
    share: float
    time: Estimate

    def survival(self, t: Floats) -> Floats:
        return self.share * np.exp(-(t - self.begin) / self.time.value)


@dataclass(frozen=True)
class WaitingTimes(Drawn):
    """A censored trial has the limit as its time, and counts as having waited at least that."""

    times: Integers
    censored: np.ndarray

    @property
    def median(self) -> Estimate | None:
        """None unless clearly more than half the trials ended."""
        half_width = 1 / math.sqrt(len(self.times))  # two standard errors of the rank
        if len(self.times) < 5 or self.censored.mean() >= 0.5 - half_width:
            return None
        low, middle, high = np.quantile(self.times, [0.5 - half_width, 0.5, 0.5 + half_width])
        return Estimate(float(middle), float(high - low) / 4)

    @property
    def tail(self) -> Tail | None:
        """The likeliest exponential past the initial delay, in which a third of the ends fall."""
        ended = self.times[~self.censored]
        begin = float(np.quantile(ended, 1 / 3)) if len(ended) else 0.0
        events = int(np.sum(ended > begin))
        if events < 5:
            return None
        late = self.times[self.times > begin]
        time = float(np.sum(late - begin)) / events
        return Tail(begin, len(late) / len(self.times), Estimate(time, time / math.sqrt(events)))

    @property
    def mean(self) -> Estimate | None:
        """Censored trials are completed with the exponential tail."""
        tail, missing = self.tail, self.censored.mean()
        if tail is None:
            return None
        mean = float(self.times.mean() + missing * tail.time.value)
        # Where the longest waits were not seen, their scatter is taken to be the exponential's.
        scatter = mean if missing else float(self.times.std(ddof=1))
        return Estimate(mean, scatter / math.sqrt(np.sum(~self.censored)))

    def view(self) -> View:
        missing = "too few escapes"
        rows = [
            ("Median (steps)", str(self.median or missing)),
            ("Mean (steps)", str(self.mean or missing)),
            ("Tail's decay time", str(self.tail.time) if self.tail else missing),
            ("Escaped", f"{np.sum(~self.censored):,} of {len(self.times):,} trials"),
        ]
        return View([_histogram(self)], rows, columns=("Measured",))


def _histogram(waits: WaitingTimes) -> Chart:
    edges = np.linspace(0, max(waits.times.max(), BINS), BINS + 1)
    step, ended = edges[1], waits.times[~waits.censored]
    traces: list[Trace] = [Bars(edges, np.histogram(ended, edges)[0], "escaped")]
    if waits.censored.any():
        beyond = [edges[-1], edges[-1] + step]
        traces.append(Bars(beyond, [waits.censored.sum()], "censored", Colour.MUTED))
    if tail := waits.tail:
        t = np.linspace(max(tail.begin, step / 2), edges[-1], 60)
        expected = len(waits.times) * (tail.survival(t - step / 2) - tail.survival(t + step / 2))
        traces.append(Curve(t, expected, "exponential tail", Colour.SECOND, width=2))
    if waits.median:
        traces.append(Mark(waits.median.value, "median", Colour.THIRD))
    return Chart(Axis("first-passage time (steps)"), Axis("trials"), traces)

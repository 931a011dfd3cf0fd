"""The values that the output visits. Scanned over a parameter, they are the orbit diagram."""

import numpy as np

from ..arrays import Floats
from ..charts import Cloud, Points, Series, View
from ..studies.observation import Observation
from .grounds import UNSETTLED
from .kinds import RunMeasure
from .portraits import portrait_charts
from .reading import Reading

KEPT = 240  # samples
DECIMALS = 6  # a cycle's few points are then kept once each


def read(seen: Observation) -> Reading:
    record = seen.record
    visited = np.unique(record.output[-KEPT:].round(DECIMALS))
    reason = "" if record.settled else UNSETTLED
    return Reading(float(np.ptp(visited)), None, None, reason, {"visited": visited}, seen)


def show(reading: Reading) -> View:
    charts = portrait_charts(reading.details, "before-noise", (0, 1), overlay=False)
    return View(charts, [reading.row("Span of the values visited")], reading.reason)


def diagram(x: Floats, readings: list[Reading], links: list[str]) -> list[Series]:
    """The highest value of each run takes the click."""
    seen = [i for i, reading in enumerate(readings) if "visited" in reading.more]
    columns = [readings[i].more["visited"] for i in seen]
    dots = Cloud(np.repeat(x[seen], list(map(len, columns))), np.concatenate([[], *columns]))
    tops = [column[-1] for column in columns]
    return [dots, Points(x[seen], tops, links=[links[i] for i in seen], faint=True)]


MEASURE = RunMeasure("orbit", "Values visited", read, show=show, across=diagram, extra_cost=1e6)

"""Whether a ring's autocorrelation lasts: its RMS over the last third of 300 lags."""

from dataclasses import dataclass

import numpy as np

from ..analysis.recurrence import AT_REST
from ..analysis.signals import autocorrelation
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Row, View
from ..studies import units
from ..studies.observation import Observation
from .kinds import RunMeasure
from .reading import Reading
from .shapes import swing

LAGS, LONGEST, MOST_AVERAGED = 300, 2048, 512


@dataclass(frozen=True)
class Correlations:
    unit: int
    own: Floats
    mean: Floats  # over the units


def _thirds(correlation: Floats) -> list[float]:
    return [float(np.sqrt(np.mean(part**2))) for part in np.array_split(correlation[1:], 3)]


def read(seen: Observation) -> Reading:
    chosen = np.r_[seen.watched, units.spread_over(seen.model, MOST_AVERAGED)]
    series = seen.simulation().advance(seen.steps or min(seen.samples, LONGEST), chosen).series
    series = swing(seen.model, series)
    if abs(series[:, 0]).max() < AT_REST:
        return Reading(reason="The unit has come to rest, so it has no autocorrelation.")
    lags = min(LAGS, len(series) // 2)
    own, mean = autocorrelation(series[:, 0], lags), autocorrelation(series[:, 1:], lags)
    reason = "Theory says only that it lasts in order, and decays in chaos."
    if seen.model.is_driven:
        reason = "The part of the motion that follows the drive lasts, even in chaos."
    more, details = {"unit_persistence": _thirds(own)[-1]}, Correlations(seen.watched, own, mean)
    return Reading(_thirds(mean)[-1], reason=reason, more=more, details=details)


def show(reading: Reading) -> View:
    found: Correlations = reading.details
    charts, rows, lags = [], [], np.arange(len(found.own))
    cases = {f"unit {found.unit + 1}": found.own, "mean over units": found.mean}
    for index, (name, C) in enumerate(cases.items()):
        curve = Curve(lags, C, name, Colour.nth(index), width=1)
        across = Axis("lag τ (sweeps)", (0, lags[-1]))
        charts.append(Chart(across, Axis("C(τ)/C(0)", (-1.1, 1.1)), [curve]))
        early, _, late = _thirds(C)
        rows.append(Row(name.capitalize(), f"{early:.2f}", f"{late:.2f}"))
    columns, quantities = ("RMS, first third", "Last third"), ("unit_persistence", "persistence")
    return View(charts, rows, arrangement="row", columns=columns, quantities=quantities)


MEASURE = RunMeasure(
    "persistence",
    "Lasting autocorrelation",
    read,
    show=show,
    more=("unit_persistence",),
    parts={"unit_persistence": "Lasting autocorrelation of one unit"},
    require=units.require_ring,
)

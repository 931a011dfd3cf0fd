"""Measurements against a parameter, with a law fitted to each series: a scan, a sweep, a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..charts import Axis, Band, Chart, Colour, Curve, Points, Trace, View
from ..charts.view import NOTHING
from ..notation import format_number
from .laws import Fit, Law

EVERYWHERE = (-math.inf, math.inf)
MOST_GAPS = 50  # more bands would hide the chart; the note still counts the points
COLOURS = 5  # further series are dashed


@dataclass(frozen=True)
class Measurements:
    """One series. NaN stands for a value, an error or a prediction that is missing."""

    x: Floats
    y: Floats
    errors: Floats
    name: str = ""
    predicted: Floats | None = None
    links: Sequence[str] | None = None

    def within(self, over: tuple[float, float]) -> np.ndarray:
        return (over[0] <= self.x) & (self.x <= over[1])

    def fit(self, law: Law, over: tuple[float, float], titles: tuple[str, str]) -> Fit | None:
        return law.fit(self.x, np.where(self.within(over), self.y, np.nan), self.errors, titles)

    def points(self, chosen: np.ndarray, name: str, colour: Colour, **style: bool) -> Points:
        links = self.links and [self.links[i] for i in np.flatnonzero(chosen).tolist()]
        x, y, error = self.x[chosen], self.y[chosen], np.nan_to_num(self.errors[chosen])
        return Points(x, y, name, colour, error=error, links=links, **style)


def fitted_view(
    series: Sequence[Measurements],
    across: str | Axis,
    up: str,
    law: Law | None,
    over: tuple[float, float] = EVERYWHERE,
    joined: bool = False,
) -> View:
    """A chart of the series on the law's axes, the residuals, the constants and the verdict.

    Only points with x within `over` are fitted. The others are hollow, and any that the axes cannot
    show leave a grey band.
    """
    x_axis, y_axis = _axes(series, across, up, law)
    traces: list[Trace] = []
    fits: dict[int, Fit] = {}
    hidden = outside = 0
    for index, one in enumerate(series):
        shown, colour = _can_show(one.x, x_axis) & _can_show(one.y, y_axis), Colour.nth(index)
        used = shown & one.within(over if law else EVERYWHERE)
        hidden, outside = hidden + int(np.sum(~shown)), outside + int(np.sum(shown & ~used))
        if len(series) == 1:
            traces += _gaps(one.x, shown, x_axis)
        if one.predicted is not None and np.isfinite(one.predicted).any():
            traces.append(_theory(one.x, one.predicted, joined))
        if law and (fit := one.fit(law, over, (x_axis.title, up))):
            fits[index] = fit
            traces.append(fit.curve(colour, dashed=index >= COLOURS))
        traces.append(one.points(used, one.name or "measured", colour, joined=joined))
        if (shown & ~used).any():
            traces.append(one.points(shown & ~used, "left out of the fit", colour, hollow=True))
    charts = [Chart(x_axis, y_axis, traces)]
    if law is None:
        return View(charts)
    if fits:
        charts.append(_residuals(fits, x_axis, np.concatenate([one.x for one in series])))
    named = [(series[index], fit) for index, fit in fits.items()]
    rows = [row for one, fit in named for row in _constants(one, fit, len(series) == 1)]
    notes = [*_verdicts(named, len(series)), _left_out(hidden, outside)]
    columns = ("Fitted", "Predicted") if any(row[2] != NOTHING for row in rows) else ("Fitted",)
    readings = [row[: 1 + len(columns)] for row in rows]
    note = " ".join(filter(None, notes))
    return View(charts, readings, note, columns=columns, plain_note=note)


def is_geometric(values: ArrayLike) -> bool:
    """Whether they are spaced more evenly on a logarithmic axis."""
    x = np.unique(values)
    if len(x) < 3 or not 0 < 3 * x[0] <= x[-1]:
        return False
    linear, logarithmic = (
        np.std(steps) / np.mean(steps) for steps in (np.diff(x), np.diff(np.log(x)))
    )
    return bool(logarithmic < linear)


def _theory(x: Floats, predicted: Floats, jumps: bool) -> Trace:
    """Across a jump, a line would claim to predict where it is."""
    if jumps:
        return Points(x, predicted, "theory", Colour.THEORY, hollow=True)
    return Curve(np.sort(x), predicted[np.argsort(x)], "theory", Colour.THEORY, dashed=True)


def _axes(
    series: Sequence[Measurements], across: str | Axis, up: str, law: Law | None
) -> tuple[Axis, Axis]:
    """Those on which the law is straight; with no law, those that suit the numbers."""
    x = np.concatenate([[], *(one.x for one in series)])
    if isinstance(across, str):
        across = Axis(across, log=law.log_x if law else is_geometric(x[np.isfinite(x)]))
    y = np.concatenate([[], *(one.y[np.isfinite(one.y)] for one in series)])
    # What has decayed to rounding would stretch a logarithmic axis over all its decades.
    spread = y.max() / y.min() if len(y) and y.min() > 1e-12 * y.max() > 0 else 0
    return across, Axis(up, log=law.log_y if law else bool(spread > (2 if across.log else 50)))


def _can_show(values: Floats, axis: Axis) -> np.ndarray:
    return np.isfinite(values) & ((values > 0) | (not axis.log))


def _gaps(x: Floats, shown: np.ndarray, axis: Axis) -> list[Trace]:
    """A band over each run of points that are missing, half-way to their neighbours."""
    order = np.argsort(x)
    order = order[_can_show(x[order], axis)]
    if len(order) < 2:
        return []
    places = np.log(x[order]) if axis.log else x[order]
    edges = np.r_[places[0], (places[1:] + places[:-1]) / 2, places[-1]]
    edges = np.exp(edges) if axis.log else edges
    changes = np.flatnonzero(np.diff(np.r_[True, shown[order], True]))
    if len(changes) > 2 * MOST_GAPS:
        return []
    return [Band(low, high, "nothing to show") for low, high in edges[changes].reshape(-1, 2)]


def _residuals(fits: dict[int, Fit], across: Axis, x: Floats) -> Chart:
    x = x[_can_show(x, across)]
    # A line from end to end, unlike a gives this chart the range of the one above.
    traces: list[Trace] = [Curve([x.min(), x.max()], [0, 0], colour=Colour.MUTED, width=1)]
    for index, fit in fits.items():
        errors = np.nan_to_num(100 * fit.errors / fit(fit.x) if fit.law.log_y else fit.errors)
        traces.append(Points(fit.x, fit.residuals, colour=Colour.nth(index), error=errors))
    return Chart(across, Axis("residual (%)" if fit.law.log_y else "residual"), traces, size=0.45)


def _constants(one: Measurements, fit: Fit, alone: bool) -> list[tuple[str, str, str]]:
    """Theory's constants come from the same law, fitted to its values at the same points."""
    theory = None
    if one.predicted is not None:
        at = dict(zip(one.x, one.predicted, strict=True))
        theory = fit.through(np.array([at[x] for x in fit.x]))
    suffix = "" if alone else f", {one.name}"
    return [
        (
            f"{label}{suffix}",
            str(getattr(fit, key)),
            format_number(getattr(theory, key).value, 3) if theory else NOTHING,
        )
        for key, label in (("b", fit.law.slope), ("a", fit.law.level))
    ]


def _verdicts(fits: list[tuple[Measurements, Fit]], series: int) -> list[str]:
    if not fits:
        return ["A fit needs three points that this law can take, at different places."]
    if series == 1:
        return [fits[0][1].verdict]
    if len({fit.word for _, fit in fits}) == 1 and len(fits) == series:
        return [f"In each series, the law {fits[0][1].word}."]
    return [f"{one.name}: the law {fit.word}." for one, fit in fits]


def _left_out(hidden: int, outside: int) -> str:
    causes = {"with no value that this law can take": hidden, "outside the fit's range": outside}
    counts = [f"{count:,} {cause}" for cause, count in causes.items() if count]
    return f"Points left out: {', and '.join(counts)}." if counts else ""

"""What a scan found: as a table, a chart and a fit."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Drawn, Image, Mark, View
from ..charts.figure import scale_of
from ..charts.scale import Scale
from ..charts.table import written
from ..errors import RefusalError
from ..measures import Reading
from ..measures.kinds import Measure
from ..models.parameters import Parameter
from ..notation import format_number
from .carrying import DIRECTION
from .drawing import EVERYWHERE, Measurements, fitted_view, is_geometric
from .laws import LAWS, Fit, Law
from .plotted import Plotted
from .points import SCANNED, Axes, Found, are_numbers, reach

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_CURVES, MOST_ROWS, MOST_REASONS = 5, 30, 3
LAW = Parameter("law", "Law", "", words=tuple(LAWS))


def cells(measure: Measure, reading: Reading, name: str) -> dict[str, Any]:
    """A reading's numbers under their columns' names, for a table."""
    own = {name: reading.value, f"{name}_error": reading.error, f"{name}_theory": reading.predicted}
    return own | {key: reading.more.get(key) for key in measure.more}


@dataclass(frozen=True)
class Scan(Drawn):
    """The readings of a measure over one parameter, or two.

    Attributes
    ----------
    table : a DataFrame with a row for each point: the parameters, the value, its error, the
        prediction, any further numbers, the reason and the link.
    readings : the same points' Readings.

    Examples
    --------
    >>> found = sg.scan(sg.Perceptron(N=50, K=7), "gain", [0.5, 1.5], "amplitude")
    >>> found.table.amplitude.round(2).tolist()
    [0.0, 1.53]
    """

    plotted: Plotted
    axes: Axes
    found: Mapping[tuple[int, ...], Found]  # by the place along each axis; some may be to come
    mode: int = 1

    @property
    def readings(self) -> list[Reading]:
        return [self.plotted.of(one.reading) for one in self.found.values()]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Those of `table`, with None for a missing number."""
        measure, name, rows = self.plotted.measure, self.plotted.name, []
        for (at, one), reading in zip(self.found.items(), self.readings, strict=True):
            numbers = cells(measure, one.reading, measure.name)
            if self.plotted.is_part:
                numbers = cells(replace(measure, more=()), reading, name) | numbers
            rows.append({**self._place(at), **numbers, "reason": reading.reason, "link": one.link})
        return rows

    @property
    def table(self) -> "DataFrame":
        import pandas as pd

        filled = [{k: np.nan if v is None else v for k, v in row.items()} for row in self.rows]
        return pd.DataFrame(filled)

    def to_csv(self, bare: bool = False) -> str:
        """The table, as text. If `bare`, only the parameters, the value and its error."""
        rows, name = self.rows, self.plotted.name
        heads = [*self.axes, name, f"{name}_error"] if bare or not rows else list(rows[0])
        return written(heads, [[row[head] for head in heads] for row in rows])

    def fit(self, law: str = "power", over: tuple[float, float] = EVERYWHERE) -> Fit:
        """A "power" law a xᵇ, a "line", an "exponential", or "kramers", which is a exp(b x²).

        `over` limits it to the points between two values of x. For escapes, Kramers' x is τ√N/σ
        and his y the mean time × τ/N, whichever parameter was scanned.
        The Fit has `a` and `b`, the second also as `exponent`, each with `value` and `error`.
        """
        values, *others = self.axes.values()
        if others or not are_numbers(values):
            raise RefusalError("a law can be fitted only to a scan of one parameter's numbers")
        chosen = LAWS[LAW.check(law)]
        (series,), across, up = self._series(chosen)
        if not (fit := series.fit(chosen, over, (across.title, up))):
            raise RefusalError(f"a fit needs three points that this law can take. {self._gaps()}")
        return fit

    def grid(self, name: str | None = None) -> tuple[Floats, list[list[str]]]:
        """Of a map: the value, or a further number, and the links. Rows go up, and columns across.

        A place that is still to come shows the coarser one that covers it.
        """
        shape = [len(values) for values in self.axes.values()][::-1]
        z, links = np.full(shape, np.nan), np.full(shape, "", object)
        for at in sorted(self.found, key=reach, reverse=True):
            one, (j, i), side = self.found[at], at, reach(at)
            number = one.reading.more.get(name) if name else self.plotted.of(one.reading).value
            z[i : i + side, j : j + side] = np.nan if number is None else number
            links[i : i + side, j : j + side] = one.link
        return z, links.tolist()

    @property
    def is_map(self) -> bool:
        _, *others = values = list(self.axes.values())
        return all(map(are_numbers, values)) and any(len(one) > MOST_CURVES for one in others)

    def view(self) -> View:
        values, *_ = self.axes.values()
        charts = self.charted().charts if are_numbers(values) else []
        names = [_named(self._place(at)) for at in self.found]
        rows = [reading.row(name, 4) for name, reading in zip(names, self.readings, strict=True)]
        note = f"{self.plotted.title}, at {len(rows):,} points. {self._gaps()}".strip()
        return View(charts, rows if len(rows) <= MOST_ROWS else [], note)

    def charted(
        self,
        law: Law | None = None,
        over: tuple[float, float] = EVERYWHERE,
        present: Mapping[str, float] | None = None,
    ) -> View:
        """The chart, with the law's constants and verdict under it, and a mark at `present`."""
        key, *others = self.axes
        if self.is_map:
            view = View([self.map_of(self.grid(), self.plotted.title)])
        elif self.plotted.measure.across and others in ([], [DIRECTION]) and not law:
            view = View([self._own_chart()])
        else:
            view = fitted_view(*self._series(law), law, over, joined=DIRECTION in self.axes)
        first, *rest = view.charts
        variables, places = self._variables(law), present or {}
        if variables:
            places = {key: places[variables[0]]} if variables[0] in places else {}
        charts = [self.marked(first, places), *rest]
        return replace(view, charts=charts, note=f"{view.note} {self._gaps()}".strip())

    def marked(self, chart: Chart, present: Mapping[str, float]) -> Chart:
        """With a line at the present value of each parameter, where the axes reach it."""
        is_map = any(isinstance(trace, Image) for trace in chart.traces)
        marks = [
            Mark(present[key], "present state", Colour.THIRD, horizontal=side == "y")
            for key, side in zip(self.axes, "xy" if is_map else "x", strict=False)
            if key in present and abs(scale_of(chart, side).fraction(present[key]) - 0.5) <= 0.5
        ]
        return replace(chart, traces=[*chart.traces, *marks])

    def map_of(self, grid: tuple[Floats, list[list[str]]], name: str, **look: Any) -> Chart:
        (z, links), (x, y) = grid, self.axes.values()
        look = {"diverging": bool((z < 0).any() and (z > 0).any())} | look
        image = Image(x, y, np.where(np.isfinite(z), z, np.nan), name, links=links, **look)
        across, up = (_map_axis(key, values) for key, values in self.axes.items())
        return Chart(across, up, [image])

    def _place(self, at: tuple[int, ...]) -> dict[str, Any]:
        return {key: values[i] for (key, values), i in zip(self.axes.items(), at, strict=True)}

    def _gaps(self) -> str:
        """Reasons that differ only in their numbers count as one, and the first speaks for all."""
        kinds: dict[tuple[str, str], list[str]] = {}
        for one in self.readings:
            if one.value is None or math.isinf(one.value):
                found = "No value" if one.value is None else format_number(one.value)
                kinds.setdefault((found, re.sub(r"[\d.,]+", "", one.reason)), []).append(one.reason)
        commonest = sorted(kinds.items(), key=lambda kind: -len(kind[1]))[:MOST_REASONS]
        return " ".join(
            f"{found} at {len(reasons):,} point{'s' * (len(reasons) > 1)}. {reasons[0]}".strip()
            for (found, _), reasons in commonest
        )

    def _variables(self, law: Law | None) -> tuple[str, str, str] | None:
        own = law and law.variables
        return own if own and own[2] in self.plotted.measure.parts else None

    def _series(self, law: Law | None) -> tuple[list[Measurements], Axis, str]:
        """One for each value of the second parameter, then the axis of x and the title of y."""
        key, variables = next(iter(self.axes)), self._variables(law)
        plotted = Plotted(self.plotted.measure, variables[2]) if variables else self.plotted
        series = []
        for name, found in self._families().items():
            xs = [f.reading.more.get(variables[0]) if variables else f.place[key] for f in found]
            readings = [plotted.of(one.reading) for one in found]
            numbers = [(one.value, one.error, one.predicted) for one in readings]
            y, errors, predicted = np.array(numbers, float).T
            links = [one.link for one in found]
            series.append(Measurements(np.array(xs, float), y, errors, name, predicted, links))
        return series, Axis(variables[1]) if variables else self._across(law), plotted.title

    def _families(self) -> dict[str, list[Found]]:
        """By the second parameter's value, each in the order of the first."""
        key, *others = self.axes
        families: dict[str, list[Found]] = {}
        for at in sorted(self.found, key=lambda at: (at[1:], self._place(at)[key])):
            name = _named({other: self._place(at)[other] for other in others})
            families.setdefault(name, []).append(self.found[at])
        return families

    def _own_chart(self) -> Chart:
        key, draw = next(iter(self.axes)), self.plotted.measure.across
        assert draw
        traces: list[Any] = []
        for index, (name, found) in enumerate(self._families().items()):
            x = np.array([one.place[key] for one in found], float)
            own = draw(x, [one.reading for one in found], [one.link for one in found])
            traces += (
                [replace(one, name=name, colour=Colour.nth(index)) for one in own] if name else own
            )
        return Chart(self._across(), Axis(self.plotted.title), traces)

    def _across(self, law: Law | None = None) -> Axis:
        """It spans the points to come too, and so stays put while they fill in."""
        key, values = next(iter(self.axes.items()))
        title = SCANNED[key].label + (
            f" of mode {self.mode}" if self.mode > 1 and SCANNED[key].many else ""
        )
        axis = Axis(title, log=law.log_x if law else is_geometric(values))
        scale = Scale.fit(axis, [np.array(values, float)])
        return replace(axis, range=(scale.low, scale.high))


def _map_axis(key: str, values: Sequence[float]) -> Axis:
    """Wide enough for the whole of the first and the last cell."""
    log, label = is_geometric(values), SCANNED[key].label
    places = np.sort(np.log(values) if log else np.array(values, float))
    ends = 1.5 * places[[0, -1]] - 0.5 * places[[1 % len(places), -2 % len(places)]]
    low, high = np.exp(ends) if log else ends
    return Axis(label[0].lower() + label[1:], (low, high), log)


def _named(place: Mapping[str, Any]) -> str:
    def text(key: str, value: Any) -> str:
        if key == DIRECTION:
            return f"going {value}"
        *_, symbol = SCANNED[key].label.split()
        name = symbol if len(symbol) <= 2 else key
        if isinstance(value, tuple):
            return f"{name} = {SCANNED[key].format(value)}"
        return f"{name} = {value:.5g}" if isinstance(value, float) else f"{name} = {value}"

    return ", ".join(text(key, value) for key, value in place.items())

"""What a scan found: as a table, a chart and a fit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Drawn, Image, Points, Trace, View
from ..errors import RefusalError
from ..measures import Reading
from ..measures.kinds import Measure
from ..models.parameters import PARAMETERS, Parameter
from .laws import LAWS, Fit
from .points import Axes, reach

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_CURVES, MOST_ROWS = 5, 30
LAW = Parameter("law", "Law", "", words=tuple(LAWS))


@dataclass(frozen=True)
class Found:
    """At one point."""

    place: Mapping[str, Any]
    link: str  # empty where there is no such model, or no link can hold it
    reading: Reading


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

    measure: Measure
    axes: Axes
    found: Mapping[tuple[int, ...], Found]  # by the place along each axis; some may be to come

    @property
    def readings(self) -> list[Reading]:
        return [replace(one.reading, measure=self.measure) for one in self.found.values()]

    @property
    def table(self) -> "DataFrame":
        import pandas as pd

        rows = []
        for one in self.found.values():
            numbers = cells(self.measure, one.reading, self.measure.name)
            filled = {key: np.nan if cell is None else cell for key, cell in numbers.items()}
            rows.append({**one.place, **filled, "reason": one.reading.reason, "link": one.link})
        return pd.DataFrame(rows)

    def fit(self, law: str = "power") -> Fit:
        """A "power" law a xᵇ, a "line", an "exponential", or "kramers", which is a exp(b x²).

        The Fit has `a` and `b`, the second also as `exponent`, each with `value` and `error`.
        """
        key, *others = self.axes
        if others or not _are_numbers(self.axes[key]):
            raise RefusalError("a law can be fitted only to a scan of one parameter's numbers")
        x, y, errors, _ = _columns(key, list(self.found.values()))
        fit = LAWS[LAW.check(law)].fit(x, y, errors, (PARAMETERS[key].label, self.measure.title))
        if fit is None:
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
            number = one.reading.more.get(name) if name else one.reading.value
            z[i : i + side, j : j + side] = np.nan if number is None else number
            links[i : i + side, j : j + side] = one.link
        return z, links.tolist()

    def view(self) -> View:
        key, *others = self.axes
        rows = [one.reading.row(_named(one.place), 4) for one in self.found.values()]
        charts = []
        if (
            all(map(_are_numbers, self.axes.values()))
            and others
            and len(self.axes[others[0]]) > MOST_CURVES
        ):
            charts = [self._map()]
        elif _are_numbers(self.axes[key]):
            charts = [self._curves()]
        note = f"{self.measure.title}, at {len(rows):,} points. {self._gaps()}".strip()
        return View(charts, rows if len(rows) <= MOST_ROWS else [], note)

    def _gaps(self) -> str:
        reasons = Counter(one.reason for one in self.readings if one.value is None)
        return " ".join(f"No value at {count}: {why}" for why, count in reasons.most_common(2))

    def _curves(self) -> Chart:
        key, *others = self.axes
        families: dict[str, list[Found]] = {}
        for one in self.found.values():
            name = _named({other: one.place[other] for other in others})
            families.setdefault(name or "measured", []).append(one)
        traces: list[Trace] = []
        for index, (name, found) in enumerate(families.items()):
            found = sorted(found, key=lambda one: one.place[key])
            x, y, errors, predicted = _columns(key, found)
            if np.isfinite(predicted).any():
                traces.append(Curve(x, predicted, "theory", Colour.THEORY, dashed=True))
            links = [one.link for one in found]
            traces.append(
                Points(x, y, name, Colour.nth(index), error=np.nan_to_num(errors), links=links)
            )
        values = _columns(key, list(self.found.values()))[1]
        values = values[np.isfinite(values)]
        log_x = is_geometric(self.axes[key])
        log_y = bool(
            len(values) and values.min() > 0 and values.max() > (2 if log_x else 50) * values.min()
        )
        across = Axis(PARAMETERS[key].label, log=log_x)
        return Chart(across, Axis(self.measure.title, log=log_y), traces)

    def _map(self) -> Chart:
        z, links = self.grid()
        x, y = self.axes.values()
        signed = bool((z < 0).any() and (z > 0).any())
        image = Image(
            x,
            y,
            np.where(np.isfinite(z), z, np.nan),
            self.measure.title,
            diverging=signed,
            links=links,
        )
        across, up = (map_axis(key, values) for key, values in self.axes.items())
        return Chart(across, up, [image])


def map_axis(key: str, values: Sequence[float]) -> Axis:
    """Wide enough for the whole of the first and the last cell."""
    log, label = is_geometric(values), PARAMETERS[key].label
    places = np.sort(np.log(values) if log else np.array(values, float))
    ends = 1.5 * places[[0, -1]] - 0.5 * places[[1 % len(places), -2 % len(places)]]
    low, high = np.exp(ends) if log else ends
    return Axis(label[0].lower() + label[1:], (low, high), log)


def is_geometric(values: Sequence[float]) -> bool:
    """Whether they are spaced more evenly on a logarithmic axis."""
    x = np.sort(values)
    if len(x) < 3 or x[0] <= 0 or x[-1] < 3 * x[0]:
        return False
    linear, logarithmic = (
        np.std(steps) / np.mean(steps) for steps in (np.diff(x), np.diff(np.log(x)))
    )
    return bool(logarithmic < linear)


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, Real) for value in values)


def _named(place: Mapping[str, Any]) -> str:
    def text(key: str, value: Any) -> str:
        if isinstance(value, tuple):
            return PARAMETERS[key].format(value)
        return f"{value:.5g}" if isinstance(value, float) else str(value)

    return ", ".join(f"{key} = {text(key, value)}" for key, value in place.items())


def _columns(key: str, found: list[Found]) -> Floats:
    """The parameter, the value, its error and the prediction, with NaN where there is none."""
    rows = [(f.place[key], f.reading.value, f.reading.error, f.reading.predicted) for f in found]
    return np.array(rows, float).reshape(-1, 4).T

"""What was read, drawn so that a misreading is seen at once."""

from collections.abc import Collection
from itertools import zip_longest

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Band, Chart, Colour, Curve, Trace, View
from ..charts.legible import Legible
from .table import Table

COLUMNS_SHOWN, BINS_DRAWN, GAPS_SHADED = 7, 1000, 30
CHOSEN = "▸ "


def first_rows(table: Table, chosen: Collection[int] = ()) -> View:
    """The first columns and the chosen ones, which are marked."""
    filled = [k for k in range(len(table.names)) if k in table.words or table.holds_numbers(k)]
    shown = sorted({*filled[:COLUMNS_SHOWN], *chosen})
    heads = [CHOSEN * (k in chosen) + (table.names[k][:24] or f"column {k + 1}") for k in shown]
    rows = zip_longest(*map(table.first_cells, shown), fillvalue="")
    return View(readings=[(f"Row {n}", *row) for n, row in enumerate(rows, 1)], columns=heads)


def whole_series_chart(column: np.ndarray, stretch: slice, title: str) -> Chart:
    """The stretch that is analysed, the rest of the column, and its gaps."""
    shown = Legible.of(column[stretch].astype(float))
    with np.errstate(over="ignore"):  # the rest may hold anything
        values = shown(np.where(np.isfinite(column), column, np.nan).astype(float)).clip(
            -1e30, 1e30
        )
    edges = np.flatnonzero(np.diff(np.isnan(values), prepend=False, append=False)) + 0.5
    gaps = edges.reshape(-1, 2)[:GAPS_SHADED]
    margin = len(values) // BINS_DRAWN  # or a short gap in a long series would not show
    traces: list[Trace] = [Band(a - margin, b + margin, "gap", Colour.THEORY) for a, b in gaps]
    rest = values.copy()
    rest[stretch] = np.nan
    has_rest = np.isfinite(rest).any()
    if has_rest:
        traces.append(Curve(*_outline(rest, 0), "left out", Colour.MUTED, width=1))
    name = "analysed" if has_rest else ""
    traces.append(Curve(*_outline(values[stretch], stretch.start), name, width=1))
    return Chart(Axis("data row", (0.5, len(values) + 0.5)), Axis(shown.title(title)), traces)


def _outline(values: Floats, start: int) -> tuple[Floats, Floats]:
    """The lowest and the highest of each run of rows, so that no spike is lost."""
    if len(values) <= 2 * BINS_DRAWN:
        return np.arange(start + 1, start + 1 + len(values), dtype=float), values
    firsts = np.linspace(0, len(values), BINS_DRAWN, endpoint=False).astype(int)
    extremes = np.c_[np.fmin.reduceat(values, firsts), np.fmax.reduceat(values, firsts)]
    return np.array(start + 1 + firsts.repeat(2), float), extremes.ravel()

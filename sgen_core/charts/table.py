"""Charts as CSV: one row a point, with the axes named, so that any chart has the same columns."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from .chart import Bars, Chart, Cloud, Image, Points, Series, Trace
from .view import NOTHING, View

COLUMNS = ["chart", "series", "x_axis", "y_axis", "x", "y", "z", "error", "link"]
# A number as `notation` prints it, with any error and power of ten; an interval may follow.
PRINTED = re.compile(
    r"(?:\(?(?P<value>-?[\d.]+)(?: ± (?P<error>[\d.]+))?\)?(?:×|$|(?= \()))?"
    r"(?:10(?P<power>[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?(?: \(.*\))?"
)


def to_csv(charts: Sequence[Chart]) -> str:
    """A bar's x is its centre. Marks and bands are guides, not data, and are left out."""
    return written(COLUMNS, _points(charts))


def view_to_csv(view: View) -> str:
    """The charts' points, and then rows of no chart: how far it got, the readings and the note."""
    state = "complete" if view.progress == 1 else f"stopped early, with {view.progress:.0%} done"
    rows: list[dict[str, Any]] = [{"series": "status", "y": view.progress, "text": state}]
    for label, *cells in view.readings:
        for head, cell in zip(view.columns, cells, strict=False):
            if cell not in ("", NOTHING):
                said = {"series": as_cell(label), "y_axis": as_cell(head), "text": as_cell(cell)}
                rows.append(said | _numbers(cell))
    rows += [{"series": "note", "text": as_cell(line)} for line in view.note.splitlines()]
    columns = [*COLUMNS, "text"]
    points = ([*row, ""] for row in _points(view.charts))
    return written(columns, [*points, *([row.get(key, "") for key in columns] for row in rows)])


def _numbers(cell: str) -> dict[str, Any]:
    found = PRINTED.fullmatch(re.sub(r"(?<=\d),(?=\d{3})", "", cell).replace("−", "-"))
    if not found or not (found["value"] or found["power"]):
        return {}
    power = unicodedata.normalize("NFKC", found["power"] or "0").replace("−", "-")
    digits = {"y": found["value"] or "1", "error": found["error"]}
    return {key: f"{text}e{power}".removesuffix("e0") for key, text in digits.items() if text}


def _points(charts: Sequence[Chart]) -> Iterator[list[Any]]:
    for number, chart in enumerate(charts, 1):
        for trace in chart.traces:
            names = [as_cell(name) for name in (trace.name, chart.x.title, chart.y.title)]
            yield from ([number, *names, *row] for row in _rows(trace))


def written(columns: list[str], rows: Iterable[list[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _rows(trace: Trace) -> Iterator[tuple[Any, ...]]:
    if not isinstance(trace, Series | Image):
        return iter(())
    x, y = np.asarray(trace.x), np.asarray(trace.y)
    if isinstance(trace, Image):
        x, y = np.meshgrid(x, y)
    elif isinstance(trace, Bars):
        x = (x[1:] + x[:-1]) / 2
    z = trace.z if isinstance(trace, Cloud | Image) else None
    error = trace.error if isinstance(trace, Points) else None
    links = trace.links if isinstance(trace, Points | Image) else None
    columns = [repeat("") if c is None else np.ravel(c).tolist() for c in (x, y, z, error, links)]
    return zip(*columns, strict=False)

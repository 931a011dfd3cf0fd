"""Charts as CSV: one row a point, with the axes named, so that any chart has the same columns."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from .chart import Bars, Chart, Cloud, Image, Points, Series, Trace

COLUMNS = ["chart", "series", "x_axis", "y_axis", "x", "y", "z", "error", "link"]


def to_csv(charts: Sequence[Chart]) -> str:
    """A bar's x is its centre. Marks and bands are guides, not data, and are left out."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for number, chart in enumerate(charts, 1):
        for trace in chart.traces:
            names = [as_cell(name) for name in (trace.name, chart.x.title, chart.y.title)]
            writer.writerows([number, *names, *row] for row in _rows(trace))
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

"""One column of a table against another, with a fit for each series."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice

import numpy as np

from ..charts import View
from ..charts.view import NOTHING
from ..errors import RefusalError
from ..measures import Reading
from ..models.links import read_query, write_query
from ..scans.drawing import Measurements, fitted_view
from ..scans.laws import LAWS
from .results import Results
from .thinning import thinned
from .titles import SYMBOLS, is_setting

MOST_SERIES = 10
LONGEST_CELL = 160
# Explore's own options, so that a point opens on what was measured.
LOOKING = {"escape": {"tie": "on"}, "lyapunov": {"panels": "portrait,spectrum,lyapunov"}}
SHARED_NOISE = "Points with one seed share their noise, which a fit does not allow for."


def explore_link(results: Results, row: int) -> str:
    """Empty for weights that no link holds."""
    link = results.columns["link"][row]
    return link and write_query(read_query(link) | LOOKING.get(results.study, {}))


def titled(results: Results, names: list[str]) -> dict[str, str]:
    return {name: results.title(name) for name in names}


def listing(results: Results, rows: int) -> dict[str, list[str]]:
    """The first rows as text, by their columns' titles."""
    columns = {results.title(name): _cells(results, name, rows) for name in results.listed}
    words = {key: results.columns.get(key, []) for key in ("method", "note", "reason")}
    columns |= {key.title(): list(cells[:rows]) for key, cells in words.items() if any(cells)}
    return {title: [cell[:LONGEST_CELL] for cell in cells] for title, cells in columns.items()}


def _cells(results: Results, name: str, rows: int) -> list[str]:
    if is_setting(name):
        return [cell or NOTHING for cell in results.texts(name)[:rows]]
    values, errors = results.numbers(name)[:rows], results.numbers(results.error_of(name))
    return [
        NOTHING if np.isnan(value) else Reading(value, error).row("", 5).measured
        for value, error in zip(values, np.nan_to_num(errors), strict=False)
    ]


def plot(
    results: Results, across: str, up: str, law_name: str, together: bool, error: str | None = None
) -> View:
    """`error` names the column of errors, if it is not the usual one; "" is none."""
    if not results.axes:
        raise RefusalError("Nothing that varies here is a number, so there is only the table.")
    if across not in results.axes or up not in results.quantities:
        raise RefusalError("There is no such result to plot. The table may say why.")
    law, error = LAWS.get(law_name), results.error_of(up) if error is None else error
    x, y, errors = (results.numbers(name) for name in (across, up, error))
    keys = [] if together else results.series_keys(across)
    groups = _groups(results, keys)
    series = [
        Measurements(
            x[rows], y[rows], abs(errors[rows]), _name(keys, setting), links=list(map(str, rows))
        )
        for setting, rows in islice(groups.items(), MOST_SERIES)
    ]
    view = fitted_view(series, results.title(across), results.title(up), law)
    # Until now a link was its row's number, since only those that are drawn need be written.
    charts = [
        thinned(chart).relinked(lambda row: explore_link(results, int(row)))
        for chart in view.charts
    ]
    notes = [*results.remarks, view.note]
    if charts[0].point_count < view.charts[0].point_count:
        notes.append("Of points that lie close together one is drawn, and all count in a fit.")
    if len(groups) > MOST_SERIES:
        notes.append(f"Only the first {MOST_SERIES} of {len(groups)} series are drawn.")
    if error not in ("", f"{up}_error"):
        notes.append(f"The errors are those of the column “{error}”.")
    if view.readings and results.has_links:
        notes.append(SHARED_NOISE)
    return replace(view, charts=charts, note=" ".join(filter(None, notes)))


def _groups(results: Results, keys: list[str]) -> dict[tuple[str, ...], list[int]]:
    """The rows that have each setting of these keys."""
    groups = defaultdict(list)
    rows = range(len(results.columns["link"]))
    for row, *setting in zip(rows, *map(results.texts, keys), strict=True):
        groups[tuple(setting)].append(row)
    return groups


def _name(keys: list[str], setting: tuple[str, ...]) -> str:
    pairs = zip(keys, setting, strict=True)
    return ", ".join(f"{SYMBOLS.get(key, key)} = {text[:30] or NOTHING}" for key, text in pairs)

"""One column of a sweep against another, with a fit for each series."""

import numpy as np

from ..charts import Axis, Chart, Colour, Points, Row, Trace, View
from ..errors import RefusalError
from ..measures import measures
from ..models.links import read_query, write_query
from ..models.parameters import PARAMETERS
from ..notation import format_number, with_error
from ..scans.laws import LAWS, Fit
from .results import DERIVED, Results

MOST_SERIES = 10
SYMBOLS = {"sigma": "σ", "phi": "φ", "beta": "β", "alpha": "α", "gamma": "γ"}
TITLES = {
    "gain": "Gain",
    "depth": "τ√N/σ",
    "barrier": "Barrier",
    "median": "Median escape time",
    "reduced": "Mean escape time × τ/N",
    "steps": "Steps simulated",
    "stored_width": "Width of the stored series",
    "dimension_low": "Dimension, at least",
    "dimension_high": "Dimension, at most",
    "chaotic_share": "Share of chaotic trials",
    "concentration": "Share of the power in one line",
    "lyapunov_per_lap": "λ for N + 1 updates",
}
# Explore's own options, so that a point opens on what was measured.
LOOKING = {"escape": {"tie": "on"}, "lyapunov": {"panels": "portrait,spectrum,lyapunov"}}


def title_of(column: str) -> str:
    if column.endswith("_theory"):
        return f"{title_of(column.removesuffix('_theory'))}, in theory"
    titles = {one.column or one.name: one.title for one in measures().values()}
    titles |= {key: parameter.label for key, parameter in PARAMETERS.items()}
    return (titles | TITLES).get(column, column[:40])


def explore_link(results: Results, row: int) -> str:
    """Empty for weights that no link holds."""
    link = results.columns["link"][row]
    return link and write_query(read_query(link) | LOOKING.get(results.study, {}))


def listing(results: Results, rows: int) -> dict[str, list[str]]:
    """The first rows as text, by their columns' titles."""
    setting = dict.fromkeys([*results.grid, "gain", "K"])
    columns = {
        title_of(key): results.columns[key] for key in setting if any(results.columns.get(key, ()))
    }
    for name in [name for name in results.quantities if f"{name}_error" in results.columns][:2]:
        pairs = zip(results.numbers(name)[:rows], results.numbers(f"{name}_error"), strict=False)
        columns[title_of(name)] = [
            "–" if np.isnan(pair[0]) else with_error(*pair) for pair in pairs
        ]
    words = {key: results.columns.get(key, []) for key in ("method", "note")}
    columns |= {key.title(): cells for key, cells in words.items() if any(cells)}
    return {title: [cell[:160] for cell in cells[:rows]] for title, cells in columns.items()}


def plot(results: Results, across: str, up: str, law_name: str, together: bool) -> View:
    if not results.axes:
        raise RefusalError(
            "This sweep varies nothing that is a number, so there is only its table."
        )
    if across not in results.axes or up not in results.quantities:
        raise RefusalError("This sweep has no such result to plot. Its table may say why.")
    law = LAWS.get(law_name)
    x, y, errors = (results.numbers(name) for name in (across, up, f"{up}_error"))
    log_x, log_y = law_name == "power", bool(law and law.log_y)
    shown = (x > 0 if log_x else np.isfinite(x)) & (y > 0 if log_y else np.isfinite(y))
    if not shown.any():
        raise RefusalError("No point is above zero, as this law needs. Choose another.")
    series = _series(results, np.flatnonzero(shown), across, together)
    traces: list[Trace] = []
    fits = {}
    for index, (name, rows) in enumerate(list(series.items())[:MOST_SERIES]):
        colour, second_round = Colour.nth(index), index >= 5
        if law and (fit := law.fit(x[rows], y[rows], errors[rows])):
            traces.append(fit.curve(colour, dashed=second_round))
            fits[name or "All points"] = fit
        links, error = [explore_link(results, row) for row in rows], np.nan_to_num(errors[rows])
        traces.append(
            Points(x[rows], y[rows], name, colour, error=error, hollow=second_round, links=links)
        )
    notes = []
    if not shown.all():
        notes.append(
            f"Left out, with no value that these axes can show: {np.sum(~shown)} of the points."
        )
    if len(series) > MOST_SERIES:
        notes.append(f"Only the first {MOST_SERIES} of {len(series)} series are drawn.")
    if law:
        notes += _about(list(fits.values()))
    chart = Chart(Axis(title_of(across), log=log_x), Axis(title_of(up), log=log_y), traces)
    readings = [_row(name, fit) for name, fit in fits.items()]
    return View(
        [chart], readings, " ".join(notes), columns=(law.slope if law else "", "a, and the misfit")
    )


def _about(fits: list[Fit]) -> list[str]:
    if not fits:
        return ["A fit needs three different values of x in a series."]
    notes = [fits[0].verdict] if len(fits) == 1 or not fits[0].weighted else []
    if any(fit.weighted for fit in fits):
        notes.append("A misfit is χ² for each degree of freedom; above 1 it widens the errors.")
        notes.append("Points with one seed share their noise, which a fit does not allow for.")
    return notes


def _series(
    results: Results, rows: np.ndarray, across: str, together: bool
) -> dict[str, list[int]]:
    """A series for each setting of the other keys. A derived axis stands in for the last key."""
    varied = [key for key in results.grid if len(set(results.columns[key])) > 1]
    keys = varied[:-1] if across in DERIVED else [key for key in varied if key != across]
    series: dict[str, list[int]] = {}
    for row in rows.tolist():
        name = ", ".join(
            f"{SYMBOLS.get(key, key)} = {results.columns[key][row][:30]}" for key in keys
        )
        series.setdefault("" if together else name, []).append(row)
    return series


def _row(name: str, fit: Fit) -> Row:
    misfit = "–" if fit.misfit is None else format_number(fit.misfit, 2)
    return Row(name, str(fit.b), f"{fit.a}; {misfit}")

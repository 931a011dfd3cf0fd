"""One column of a sweep against another, with a fit for each series."""

import numpy as np

from sgen_core.charts import Axis, Chart, Colour, Curve, Points, Row, Trace, View
from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query, write_query
from sgen_core.models.parameters import PARAMETERS
from sgen_core.notation import format_number
from sgen_core.service.sweeps import DERIVED, LAWS, Law, LineFit, Results, exp_of

MOST_SERIES = 10
SYMBOLS = {"sigma": "σ", "phi": "φ", "beta": "β", "alpha": "α", "gamma": "γ"}
TITLES = {key: parameter.label for key, parameter in PARAMETERS.items()} | {
    "gain": "Gain, as a multiple of onset",
    "depth": "τ√N/σ",
    "barrier": "Barrier",
    "mean": "Mean escape time",
    "median": "Median escape time",
    "reduced": "Mean escape time × τ/N",
    "steps": "Steps simulated",
    "width": "Width before noise",
    "stored_width": "Width of the stored series",
    "D": "Phase diffusion D",
    "D_theory": "D in theory",
    "dimension": "Correlation dimension",
    "dimension_low": "Dimension, at least",
    "dimension_high": "Dimension, at most",
    "lyapunov": "Lyapunov exponent λ",
    "chaotic_share": "Share of chaotic trials",
}
# Explore's own options, so that a point opens on what was measured.
LOOKING = {"escape": {"tie": "on"}, "lyapunov": {"panels": "portrait,spectrum,lyapunov"}}


def explore_link(results: Results, row: int) -> str:
    return write_query(read_query(results.columns["link"][row]) | LOOKING.get(results.study, {}))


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
    readings = []
    for index, (name, rows) in enumerate(list(series.items())[:MOST_SERIES]):
        colour, second_round = Colour.nth(index), index >= 5
        if law and (line := law.fit(x[rows], y[rows], errors[rows])):
            along = (np.geomspace if log_x else np.linspace)(x[rows].min(), x[rows].max(), 50)
            traces.append(
                Curve(along, law.curve(line, along), "", colour, dashed=second_round, width=1)
            )
            readings.append(_reading(name or "All points", law, line))
        links, error = [explore_link(results, row) for row in rows], np.nan_to_num(errors[rows])
        traces.append(
            Points(x[rows], y[rows], name, colour, error=error, hollow=second_round, links=links)
        )
    notes = {
        f"{np.sum(~shown)} of the points have no value that these axes can show.": not shown.all(),
        f"Only the first {MOST_SERIES} of {len(series)} series are drawn.": len(series)
        > MOST_SERIES,
        "A fit needs three different values of x in a series.": law and not readings,
        "A misfit is χ² for each degree of freedom; above 1 it widens the errors.": readings,
        "Points with one seed share their noise, which a fit does not allow for.": readings,
    }
    chart = Chart(Axis(TITLES[across], log=log_x), Axis(TITLES[up], log=log_y), traces)
    note = " ".join(text for text, applies in notes.items() if applies)
    return View([chart], readings, note, columns=(law.slope if law else "", "a, and the misfit"))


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


def _reading(name: str, law: Law, line: LineFit) -> Row:
    a = exp_of(line.intercept) if law.log_y else line.intercept
    return Row(name, str(line.slope), f"{a}; {format_number(line.misfit, 2)}")

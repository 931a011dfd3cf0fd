"""What the columns of a sweep or a lab book are called on the page."""

import re

from ..measures import measures
from ..models.parameters import PARAMETERS
from ..scans import plotted

SYMBOLS = {"sigma": "σ", "phi": "φ", "beta": "β", "alpha": "α", "gamma": "γ", "tau": "τ"}
SETTINGS = {"arch": "Architecture", "tau": "Distance from onset τ", "unit": "Unit shown"}
SETTINGS |= {"signal": "Series shown", "trial": "Trial"}
TITLES = {
    "depth": "τ√N/σ",
    "barrier": "Barrier",
    "steps": "Steps simulated",
    "dimension_low": "Dimension, at least",
    "dimension_high": "Dimension, at most",
    "chaotic_share": "Share of chaotic trials",
    "concentration": "Share of the power in one line",
    "lyapunov_per_lap": "λ for N + 1 updates",
}
OF_A_MODE = re.compile(rf"({'|'.join(key for key, p in PARAMETERS.items() if p.many)})(\d{{1,4}})")


def is_setting(column: str) -> bool:
    """As against a result. K2 is the second mode's K."""
    return column in PARAMETERS or column in SETTINGS or bool(OF_A_MODE.fullmatch(column))


def title_of(column: str) -> str:
    if column.endswith("_theory"):
        return f"{title_of(column.removesuffix('_theory'))}, in theory"
    if numbered := OF_A_MODE.fullmatch(column):
        return f"{title_of(numbered[1])} of mode {numbered[2]}"
    titles = {key: parameter.label for key, parameter in PARAMETERS.items()} | plotted.titles()
    titles |= {one.column: one.title for one in measures().values() if one.column}
    return (titles | SETTINGS | TITLES).get(column, column[:40])

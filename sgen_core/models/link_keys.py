"""Which keys a link may have. A typing error must not run another experiment."""

import re
from collections.abc import Collection, Iterable

from ..spelling import advice, nearest
from .model import Model
from .parameters import PARAMETERS, WEIGHTS, Parameter, ParameterError

# They say how a model is looked at, so Python and the commands pass over them.
# fmt: off
_FIRST_PAGE_KEYS = frozenset([
    "mode", "signal", "unit", "panels", "pin", "display", "view", "delay", "overlay", "axis",
    "tau", "tie", "trial", "exponents", "across", "up", "colour", "hide", "lesson", "step", "tried",
])
PAGE_KEYS = _FIRST_PAGE_KEYS | {
    "speed", "twin", "draw", "answers", "title", "caption", "choice", "edition", "room",
    "scan", "measure", "from", "to", "points", "spacing", "trials", "carry", "fit", "fit_from",
    "fit_to", "by", "by_from", "by_to", "by_points",
}
# All that version 1 of links has. Never add to it: an older SGen Lab must refuse any other key.
FIRST_KEYS = _FIRST_PAGE_KEYS | {
    "v", "arch", "N", "K", "phi", "R", "out", "alpha", "gamma", "phases", "R_spread", "phi_spread",
    "beta", "gain", "sigma", "noise", "rule", "start", "seed",
}
# fmt: on
# What mail programs, course sites and social networks add to an address.
TRACKING = re.compile(
    r"(utm|mc|pk|mtm|hsa)_\w+|(fb|g|d|ms|y|tw|tt)clid|[gw]braid|gad_source|igsh(id)?|mkt_tok"
    r"|_(ga|gl|hsenc|hsmi)|ref(_src)?|authuser|usp|si|trk"
)
MOST_NAMED = 5


def own_parameters(architecture: type[Model]) -> dict[str, Parameter]:
    """Those that its links hold: the table's, and last any weights that are given as numbers."""
    own = [*map(PARAMETERS.__getitem__, architecture.link_keys()), *architecture.listed]
    return {parameter.key: parameter for parameter in own}


def stray_keys(
    keys: Iterable[str], architecture: type[Model], page_keys: Collection[str] = PAGE_KEYS
) -> list[ParameterError]:
    """An error for each key that would have no effect."""
    own = ["v", "arch", *own_parameters(architecture)]
    strays = [key for key in keys if key not in (*own, *page_keys) and not TRACKING.fullmatch(key)]
    return [
        ParameterError(key[:40] or "''", _problem(key, architecture.arch, own, page_keys))
        for key in strays[:MOST_NAMED]
    ]


def _problem(key: str, arch: str, own: list[str], page_keys: Collection[str]) -> str:
    if key in (*PARAMETERS, WEIGHTS.key):
        return f"is not a parameter of arch={arch}, which has {', '.join(own[2:])}"
    # An address that was copied out of HTML has &amp; between its pairs.
    word = key.removeprefix("amp;")
    known = own if nearest(word, own) or not nearest(word, page_keys) else page_keys
    return f"is not a key of a link ({advice(word, known)})"

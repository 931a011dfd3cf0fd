"""Which keys a link may have. A typing error must not run another experiment."""

import re
from collections.abc import Collection, Iterable

from ..spelling import advice, nearest
from .model import Model
from .parameters import PARAMETERS, ParameterError

# They say how a model is looked at, so Python and the commands pass over them.
# fmt: off
PAGE_KEYS = frozenset([
    "mode", "signal", "unit", "panels", "pin", "display", "view", "delay", "overlay", "axis",
    "tau", "tie", "trial", "exponents", "across", "up", "colour", "hide", "lesson", "step", "tried",
])
# fmt: on
# What mail programs, course sites and social networks add to an address.
TRACKING = re.compile(
    r"(utm|mc|pk|mtm|hsa)_\w+|(fb|g|d|ms|y|tw|tt)clid|[gw]braid|gad_source|igsh(id)?|mkt_tok"
    r"|_(ga|gl|hsenc|hsmi)|ref(_src)?|authuser|usp|si|trk"
)
MOST_NAMED = 5


def stray_keys(
    keys: Iterable[str], architecture: type[Model], page_keys: Collection[str] = PAGE_KEYS
) -> list[ParameterError]:
    """An error for each key that would have no effect."""
    own = ["v", "arch", *architecture.link_keys()]
    strays = [key for key in keys if key not in (*own, *page_keys) and not TRACKING.fullmatch(key)]
    return [
        ParameterError(key[:40] or "''", _problem(key, architecture.arch, own, page_keys))
        for key in strays[:MOST_NAMED]
    ]


def _problem(key: str, arch: str, own: list[str], page_keys: Collection[str]) -> str:
    if key in PARAMETERS:
        return f"is not a parameter of arch={arch}, which has {', '.join(own[2:])}"
    # An address that was copied out of HTML has &amp; between its pairs.
    word = key.removeprefix("amp;")
    known = own if nearest(word, own) or not nearest(word, page_keys) else page_keys
    return f"is not a key of a link ({advice(word, known)})"

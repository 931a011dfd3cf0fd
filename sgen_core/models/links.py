"""Links: a model as readable key=value pairs."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from .architectures import ARCH, ARCHITECTURES
from .model import Model
from .parameters import PARAMETERS, ParameterError

VERSION = "1"
MAX_LINK_LENGTH = 60_000


def from_link(link: str) -> Model:
    """The model of a query string or a whole address. Keys that are not the model's are ignored.

    A link that names at most the architecture is that architecture's example. Any other has no
    noise unless it says so, and without K it takes the example's weights and gain, resized to N.
    """
    return from_pairs(read_query(link))


def to_link(model: Model) -> str:
    """A query string with every parameter, which `from_link` turns back into this very model."""
    return write_query(to_pairs(model))


def read_query(link: str) -> dict[str, str]:
    if not isinstance(link, str) or len(link) > MAX_LINK_LENGTH:
        raise ParameterError("link", f"must be text of at most {MAX_LINK_LENGTH:,} characters")
    query = re.sub(r"^[^=?]*\?", "", link.strip().partition("#")[0])
    if query and "=" not in query and not re.match("https?://|/", query):
        raise ParameterError("link", f"must hold key=value pairs, not {query[:40]!r}")
    # A plus stays a plus, as in 1e+06: no value has spaces in it.
    return dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))


def write_query(pairs: Mapping[str, str]) -> str:
    return urlencode(pairs, safe=",/")


def from_pairs(pairs: Mapping[str, str]) -> Model:
    if pairs.get("v", VERSION) != VERSION:
        raise ParameterError("v", f"must be {VERSION}; a newer SGen Lab may have written this link")
    architecture = ARCHITECTURES[ARCH.parse(pairs.get("arch", ARCH.default))]
    values = _parse(architecture, pairs)
    if "K" in values:
        return architecture(**values)
    example = architecture(**_parse(architecture, read_query(architecture.example)))
    if values.get("N", example.N) != example.N:
        example = example.resized(values["N"])
    held = {} if "beta" in values else {"gain": example.gain}
    return example.replace(**{"sigma": 0} | held | values) if values else example


def to_pairs(model: Model) -> dict[str, str]:
    if not hasattr(model, "arch"):
        raise ParameterError("model", "has weights given as numbers, which a link cannot hold")
    pairs = {key: PARAMETERS[key].format(getattr(model, key)) for key in model.link_keys()}
    # Write whichever of the two is shorter, so long as it gives back the same β to the last bit.
    gain = float(f"{model.gain:.9g}")
    pairs["gain"] = PARAMETERS["gain"].format(gain)
    exact = gain * model.beta_c == model.beta and gain <= PARAMETERS["gain"].high
    del pairs["beta" if exact and len(pairs["gain"]) < len(pairs["beta"]) else "gain"]
    return {"v": VERSION, "arch": model.arch} | pairs


def _parse(architecture: type[Model], pairs: Mapping[str, str]) -> dict[str, Any]:
    keys = [key for key in architecture.link_keys() if key in pairs]
    return {key: PARAMETERS[key].parse(pairs[key]) for key in keys}

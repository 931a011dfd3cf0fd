"""Links: a model as readable key=value pairs."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from .architectures import ARCH, ARCHITECTURES
from .dense_network import CustomNetwork
from .link_keys import FIRST_KEYS, own_parameters, stray_keys
from .model import Model, require_model
from .parameters import PARAMETERS, ParameterError
from .perceptron import CustomPerceptron

VERSIONS = ("1", "2")  # a link has the first, unless it uses a key that came later
MAX_LINK_LENGTH = 60_000
UNLINKED: dict[str, type[Model]] = {
    kind.__name__: kind for kind in (CustomPerceptron, CustomNetwork)
}


def from_link(link: str) -> Model:
    """The model of a query string or a whole address.

    A link that names at most the architecture is that architecture's example. Any other has no
    noise unless it says so, and without K it takes the example's weights and gain, resized to N.

    Parameters
    ----------
    link : such as "N=50&K=17&gain=1.5". The page's own keys and tracking keys are passed over. Any
        other that the architecture does not have is refused.

    Returns
    -------
    The Model.

    Examples
    --------
    >>> sg.from_link("N=80&K=9&sigma=0.1&panels=portrait")
    Perceptron(N=80, K=(9,), gain=1.5, sigma=0.1)
    """
    pairs = read_query(link)
    if strays := stray_keys(pairs, architecture_of(pairs)):
        raise strays[0]
    return from_pairs(pairs)


def to_link(model: Model) -> str:
    """A query string with every parameter, which `from_link` turns back into this very model.

    Parameters
    ----------
    model : any but a CustomNetwork. A link has at most 60,000 characters, which is room for
        about 3,000 weights of full precision; a longer one is refused.

    Returns
    -------
    Text to put after "?" in the page's address, or to give to a command.

    Examples
    --------
    >>> sg.to_link(sg.Perceptron(N=80, K=9))[:51]
    'v=1&arch=perceptron&N=80&K=9&phi=0&R=1&gain=1.5&sig'
    """
    return short_enough(write_query(to_pairs(model)))


def short_enough(link: str) -> str:
    if len(link) > MAX_LINK_LENGTH:
        problem = f"would have {len(link):,} characters, and may have {MAX_LINK_LENGTH:,}"
        raise ParameterError("link", f"{problem}; use fewer weights, or round them")
    return link


def to_data(model: Model) -> str | dict[str, Any]:
    """Plain data for any model: its link or, where no link can hold it, its fields."""
    with suppress(ParameterError):
        return to_link(model)
    values = {key: np.asarray(value).tolist() for key, value in model.__getstate__().items()}
    del values["gain"]
    return {"class": type(model).__name__} | values


def from_data(data: Any) -> Model:
    if not isinstance(data, Mapping):
        return from_link(data)
    values = dict(data)
    kind = UNLINKED.get(str(values.pop("class", "")))
    if kind is None or not set(values) <= {"J", *kind.link_keys()}:
        raise ParameterError("model", f"must be a link, or the fields of {' or '.join(UNLINKED)}")
    return kind(**values)


def read_query(link: str) -> dict[str, str]:
    if not isinstance(link, str) or len(link) > MAX_LINK_LENGTH:
        raise ParameterError("link", f"must be text of at most {MAX_LINK_LENGTH:,} characters")
    query = re.sub(r"^[^=?]*\?", "", link.strip().partition("#")[0])
    if query and "=" not in query and not re.match("https?://|/", query):
        raise ParameterError("link", f"must hold key=value pairs, not {query[:40]!r}")
    # A plus is a space, as in a title, except in a number such as 1e+06.
    query = re.sub(r"(?<=[\d.][eE])\+(?=\d)", "%2B", query)
    return dict(parse_qsl(query, keep_blank_values=True))


def write_query(pairs: Mapping[str, str]) -> str:
    return urlencode(pairs, safe=",/")


def architecture_of(pairs: Mapping[str, str]) -> type[Model]:
    if pairs.get("v", VERSIONS[0]) not in VERSIONS:
        problem = f"must be {' or '.join(VERSIONS)}; a newer SGen Lab may have written this link"
        raise ParameterError("v", problem)
    return ARCHITECTURES[ARCH.parse(pairs.get("arch", ARCH.default))]


def from_pairs(pairs: Mapping[str, str]) -> Model:
    """Keys that are not the model's are left to the caller."""
    architecture = architecture_of(pairs)
    values = _parse(architecture, pairs)
    if "K" in values or "J" in values:
        return architecture(**values)
    example = architecture(**_parse(architecture, read_query(architecture.example)))
    if values.get("N", example.N) != example.N:
        example = example.resized(values["N"])
    held = {} if "beta" in values else {"gain": example.gain}
    return example.replace(**{"sigma": 0} | held | values) if values else example


def to_pairs(model: Model) -> dict[str, str]:
    if not hasattr(require_model(model), "arch"):
        raise ParameterError("model", "has a matrix of weights, which a link cannot hold")
    pairs = {
        key: parameter.format(getattr(model, key))
        for key, parameter in own_parameters(type(model)).items()
        if key in FIRST_KEYS or getattr(model, key) != parameter.default
    }
    # Write whichever of the two is shorter, so long as it gives back the same β to the last bit.
    gain = float(f"{model.gain:.9g}")
    pairs["gain"] = PARAMETERS["gain"].format(gain)
    exact = gain * model.beta_c == model.beta and gain <= PARAMETERS["gain"].high
    del pairs["beta" if exact and len(pairs["gain"]) < len(pairs["beta"]) else "gain"]
    return versioned({"arch": model.arch} | pairs)


def versioned(pairs: Mapping[str, str]) -> dict[str, str]:
    """With `v` first, and as low as their keys allow."""
    rest = {key: text for key, text in pairs.items() if key != "v"}
    return {"v": VERSIONS[0] if rest.keys() <= FIRST_KEYS else VERSIONS[1]} | rest


def _parse(architecture: type[Model], pairs: Mapping[str, str]) -> dict[str, Any]:
    own = own_parameters(architecture)
    return {key: own[key].parse(pairs[key]) for key in own if key in pairs}

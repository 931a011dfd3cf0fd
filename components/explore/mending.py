"""A model and options from a link that may be wrong."""

import math
from contextlib import suppress
from dataclasses import replace

from sgen_core.models.links import from_pairs, to_link
from sgen_core.models.model import Model
from sgen_core.models.parameters import Parameter, ParameterError
from sgen_core.service.budget import LARGEST_MATRIX, PAGE_PARAMETERS, for_the_page


def mended_text(parameter: Parameter, text: str, errors: list[ParameterError]) -> str | None:
    """A number moves to the nearest that is allowed, and a list of names loses the wrong ones.

    None if nothing can be made of it.
    """
    try:
        parameter.parse(text)
        return text
    except ParameterError as error:
        errors.append(error)
    listed = [part for part in text.split(",") if part.strip()][: parameter.longest]
    parts = listed if parameter.many else [text]
    with suppress(ParameterError):
        if parameter.number:
            return ",".join(_nearest(parameter, part) for part in parts)
    return ",".join(part for part in parts if part.strip() in parameter.words) or None


def _nearest(parameter: Parameter, text: str) -> str:
    value = parameter.read(text)
    single = replace(parameter, many=False)
    if isinstance(value, float) and not math.isnan(value):
        value = min(max(value, parameter.low), parameter.high)
        value = round(value) if parameter.number is int else value
    return single.format(single.check(value))


def mended_model(pairs: dict[str, str], errors: list[ParameterError]) -> Model:
    """Each value is mended alone, and then those that do not fit together."""
    mended = {
        key: mended_text(PAGE_PARAMETERS[key], text, errors) if key in PAGE_PARAMETERS else text
        for key, text in pairs.items()
    }
    pairs = {key: text for key, text in mended.items() if text is not None}
    while True:
        try:
            return _within_limits(from_pairs(pairs))
        except ParameterError as error:
            errors.append(error)
            pairs = _without_fault(pairs, error.key)


def _without_fault(pairs: dict[str, str], key: str) -> dict[str, str]:
    rest = {other: text for other, text in pairs.items() if other != key}
    if key == "gain" and "beta" not in pairs:  # these weights have no onset
        return rest | {"beta": "0.05"}
    if key not in pairs:
        return {}
    if key == "N" and PAGE_PARAMETERS[key].parse(pairs[key]) > LARGEST_MATRIX:
        return pairs | {key: str(LARGEST_MATRIX)}
    if key == "start":
        with suppress(ParameterError):
            if modes := len(from_pairs(rest).resonances):
                return pairs | {key: str(modes)} if pairs[key] != str(modes) else rest
    return rest


def _within_limits(model: Model) -> Model:
    """Weights given as numbers bring their own N, and can make a link too long."""
    if hasattr(model, "J"):
        PAGE_PARAMETERS["N"].check(model.N)
        to_link(model)
    return for_the_page(model)

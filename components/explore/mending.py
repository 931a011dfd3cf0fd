"""A model from a link that may be wrong."""

from dataclasses import replace

from sgen_core.models.links import from_pairs, to_link
from sgen_core.models.model import Model
from sgen_core.models.parameters import Parameter, ParameterError
from sgen_core.service.budget import PAGE_PARAMETERS, for_the_page


def mended_model(pairs: dict[str, str], errors: list[ParameterError]) -> Model:
    """A number out of range moves to the nearest limit, and any other bad value is dropped."""
    pairs = dict(pairs)
    for key in [key for key in pairs if key in PAGE_PARAMETERS]:
        try:
            PAGE_PARAMETERS[key].parse(pairs[key])
        except ParameterError as error:
            errors.append(error)
            if nearest := _nearest_allowed(PAGE_PARAMETERS[key], pairs.pop(key)):
                pairs[key] = nearest
    while True:
        try:
            return _within_limits(from_pairs(pairs))
        except ParameterError as error:
            errors.append(error)
            if error.key == "gain" and "beta" not in pairs:  # these weights have no onset
                pairs.pop("gain", None)
                pairs["beta"] = "0.05"
            elif pairs.pop(error.key, None) is None:
                pairs = {}


def _within_limits(model: Model) -> Model:
    """Weights given as numbers bring their own N, and can make a link too long."""
    if hasattr(model, "J"):
        PAGE_PARAMETERS["N"].check(model.N)
        to_link(model)
    return for_the_page(model)


def _nearest_allowed(parameter: Parameter, text: str) -> str:
    unlimited = replace(parameter, low=-1e300, high=1e300, many=True, number=float, words=())
    try:
        values = unlimited.parse(text)
        values = [min(max(value, parameter.low), parameter.high) for value in values]
        return parameter.format(parameter.parse(",".join(map(str, values))))
    except ParameterError:
        return ""

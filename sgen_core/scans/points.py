"""The points of a scan: a model, and the values to give some of its parameters."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from ..errors import RefusalError
from ..models.links import to_link
from ..models.model import Model
from ..models.parameters import PARAMETERS, ParameterError
from ..spelling import require_known

MOST_POINTS = 100_000
# Those that hold the gain are set before the gain itself.
FIRST, LAST = ("N", "alpha", "gamma", "seed"), ("beta", "gain")

Axes = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Point:
    base: Model
    place: dict[str, Any]

    def model(self) -> Model:
        """Built on request, since a model can be large. It holds what the page's sliders hold."""
        model = self.base
        for key in sorted(self.place, key=lambda key: (key in LAST) - (key in FIRST)):
            value = self.place[key]
            if PARAMETERS[key].many and not isinstance(value, tuple):
                value = (value, *getattr(model, key)[1:])  # one number edits the first mode
            model = model.changed(key, value)
        return model


def link_of(model: Model) -> str:
    """Empty for weights that no link can hold."""
    try:
        return to_link(model)
    except ParameterError:
        return ""


def checked_axes(model: Model, axes: Mapping[str, Any]) -> dict[str, tuple[Any, ...]]:
    require_known(axes, [key for key in model.link_keys() if key != "J"], "a parameter to scan")
    if {"beta", "gain"} <= set(axes):
        raise RefusalError("a scan needs independent parameters, and gain is β in other units")
    checked = {key: _checked_values(key, values) for key, values in axes.items()}
    if (size := math.prod(map(len, checked.values()))) > MOST_POINTS:
        raise RefusalError(f"a scan may have at most {MOST_POINTS:,} points, not {size:,}")
    return checked


def _checked_values(key: str, values: Any) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ParameterError(key, "needs a list of values to scan")
    parameter, checked = PARAMETERS[key], []
    for value in islice(values, MOST_POINTS + 1):
        is_one_of_many = parameter.many and not isinstance(value, Iterable)
        checked.append(parameter.check(value)[0] if is_one_of_many else parameter.check(value))
    if not checked or len(set(checked)) < len(checked):
        raise ParameterError(key, "needs one or more values to scan, none of them twice")
    return tuple(checked)


def coarse_to_fine(shape: Sequence[int]) -> list[tuple[int, ...]]:
    """Every place of a grid, in an order in which the first few already cover it."""
    return sorted(product(*map(range, shape)), key=lambda place: -reach(place))


def reach(place: Sequence[int]) -> int:
    """The side of the square that a place stands for until finer ones arrive."""
    return math.gcd(*place, 1 << 20)

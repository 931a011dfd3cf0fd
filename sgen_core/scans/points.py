"""The points of a scan: a model, and the values to give some of its parameters."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from numbers import Real
from typing import Any

from ..errors import RefusalError
from ..measures import Reading
from ..models.links import to_link
from ..models.model import Model, require_model
from ..models.parameters import PARAMETERS, Parameter, ParameterError
from ..notation import as_sentence
from ..spelling import require_known
from ..theory.escape_law import depth

MOST_POINTS = 100_000
# Those that hold the gain are set before the gain itself.
FIRST, STRENGTHS = ("N", "alpha", "gamma", "seed"), ("beta", "gain", "tau")
TAU = Parameter("tau", "Distance from onset τ", "The gain less 1.", None, float, -1, 1e6 - 1)
SCANNED = PARAMETERS | {TAU.key: TAU}

Axes = Mapping[str, Sequence[Any]]
Check = Callable[[Model], object]  # refuses a model that must not be run


@dataclass(frozen=True)
class Found:
    """At one point."""

    place: Mapping[str, Any]
    link: str  # empty where there is no such model, or no link can hold it
    reading: Reading


@dataclass(frozen=True)
class Point:
    base: Model
    place: dict[str, Any]
    mode: int = 1  # whose entry of a list one number edits
    check: Check = require_model

    def model(self) -> Model:
        """Built on request, since a model can be large. It holds what the page's sliders hold."""
        model = self.base
        for key in sorted(self.place, key=lambda key: (key in STRENGTHS) - (key in FIRST)):
            model = model.changed(*as_setting(model, key, self.place[key], self.mode))
        self.check(model)
        return model

    def found(self, model: Model, reading: Reading) -> Found:
        """Without the run behind the reading, which is large."""
        return Found(self.place, link_of(model), replace(reading, details=None, measure=None))

    def refused(self, error: RefusalError) -> Found:
        return Found(self.place, "", Reading(reason=as_sentence(str(error))))


def as_setting(model: Model, key: str, value: Any, mode: int) -> tuple[str, Any]:
    """The model's own parameter, and its whole new value."""
    if key == TAU.key:
        return "gain", round(1 + value, 14)
    if PARAMETERS[key].many and not isinstance(value, tuple):
        old = getattr(model, key)
        return key, (*old[: mode - 1], value, *old[mode:])
    return key, value


def value_of(model: Model, key: str, mode: int = 1) -> Any:
    if key == TAU.key:
        return model.gain - 1
    return getattr(model, key)[mode - 1] if PARAMETERS[key].many else getattr(model, key)


def places_of(model: Model, keys: Iterable[str], mode: int = 1) -> dict[str, Any]:
    """Where a model lies on these axes, and on that of Kramers' law."""
    places = {key: value_of(model, key, mode) for key in keys}
    return places | ({"depth": depth(model.N, model.gain - 1, model.sigma)} if model.sigma else {})


def link_of(model: Model) -> str:
    """Empty for weights that no link can hold."""
    try:
        return to_link(model)
    except ParameterError:
        return ""


def checked_axes(model: Model, axes: Mapping[str, Any]) -> dict[str, tuple[Any, ...]]:
    require_known(axes, [*model.link_keys(), TAU.key], "a parameter to scan")
    if len(set(STRENGTHS) & set(axes)) > 1:
        raise RefusalError(
            "a scan needs independent parameters, and the gain and τ are β in other units"
        )
    checked = {key: _checked_values(key, values) for key, values in axes.items()}
    if (size := math.prod(map(len, checked.values()))) > MOST_POINTS:
        raise RefusalError(f"a scan may have at most {MOST_POINTS:,} points, not {size:,}")
    return checked


def _checked_values(key: str, values: Any) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ParameterError(key, "needs a list of values to scan")
    parameter, checked = SCANNED[key], []
    for value in islice(values, MOST_POINTS + 1):
        is_one_of_many = parameter.many and not isinstance(value, Iterable)
        checked.append(parameter.check(value)[0] if is_one_of_many else parameter.check(value))
    if not checked or len(set(checked)) < len(checked):
        raise ParameterError(key, "needs one or more values to scan, none of them twice")
    return tuple(checked)


def are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, Real) for value in values)


def coarse_to_fine(shape: Sequence[int]) -> list[tuple[int, ...]]:
    """Every place of a grid, in an order in which the first few already cover it."""
    return sorted(product(*map(range, shape)), key=lambda place: -reach(place))


def reach(place: Sequence[int]) -> int:
    """The side of the square that a place stands for until finer ones arrive."""
    return math.gcd(*place, 1 << 20)

"""A study file, read and checked."""

import hashlib
import math
import os
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from ..errors import RefusalError
from ..measures import Quantity, find, measures
from ..measures.kinds import Job, Measure
from ..measures.registry import MOST_TRIALS
from ..models.link_keys import own_parameters, stray_keys
from ..models.links import architecture_of, from_pairs, read_query, to_data, write_query
from ..models.model import Model
from ..models.parameters import PARAMETERS, Parameter, ParameterError, whole_number
from ..scans.points import MOST_POINTS, Point, link_of
from ..spelling import require_known

FORMAT = 1  # of the study file, the folder and results.csv
KEYS = ("format", "study", "link", "model", "trials", "scale_K", "sliders", "grid")
DRIFTING = (
    "this study varies N while its link fixes β, so the points would lie at different distances "
    "from onset. Add scale_K = true to hold the gain and K/N, as the scaling laws need; or "
    "scale_K = false to hold β and K"
)

Source = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class SweepPoint:
    place: dict[str, str]  # its value of each of the grid's keys
    model: Model
    job: Job

    @property
    def link(self) -> str:
        return link_of(self.model)


def identity_of(model: Model) -> str:
    """Its link; or, for weights that no link holds, a digest of them."""
    if link := link_of(model):
        return link
    return (
        f"{type(model).__name__} {hashlib.sha256(repr(to_data(model)).encode()).hexdigest()[:24]}"
    )


@dataclass(frozen=True)
class Definition:
    """Values are held as the text that a link has for them."""

    quantity: Quantity
    measure: Measure
    base: dict[str, str] | Model  # the link's pairs, or a model that has no link
    options: dict[str, Any]
    scale_K: bool
    sliders: bool  # whether each key of the grid holds what its slider holds, as in a scan
    trials: int
    grid: dict[str, list[str]]
    # Faults that stop a new sweep. A folder that was begun with them goes on.
    objections: tuple[str, ...] = field(default=(), compare=False)

    @property
    def identity(self) -> dict[str, Any]:
        """What must stay the same for as long as a folder is added to."""
        base = self.base
        link = identity_of(base) if isinstance(base, Model) else write_query(base)
        holding = {"sliders": True} if self.sliders else {"scale_K": self.scale_K}
        return {"study": self.measure.name, "link": link, **holding, **self.options}

    @property
    def size(self) -> int:
        return math.prod(map(len, self.grid.values()))

    def points(self) -> Iterator[SweepPoint]:
        """The last key changes fastest. They are made one at a time, since a model can be large."""
        for values in product(*self.grid.values()):
            place = dict(zip(self.grid, values, strict=True))
            try:
                model = self._model(place)
                point = SweepPoint(place, model, self.measure.job(model, **self.options))
            except RefusalError as error:
                where = ", ".join(f"{key} = {value}" for key, value in place.items())
                raise RefusalError(f"at {where}: {error}" if place else str(error)) from error
            yield point

    def _model(self, place: dict[str, str]) -> Model:
        values = {key: PARAMETERS[key].parse(text) for key, text in place.items()}
        if self.sliders:
            base = self.base if isinstance(self.base, Model) else from_pairs(self.base)
            single = {key: value[0] for key, value in values.items() if _is_single(value)}
            return Point(base, values | single).model()
        if isinstance(self.base, Model):
            return self.base.replace(**values)
        replaced = {"beta", "gain"} if {"beta", "gain"} & set(place) else set()
        pairs = {key: value for key, value in self.base.items() if key not in replaced} | place
        if not (self.scale_K and "N" in place):
            return from_pairs(pairs)
        size = {"N": self.base.get("N", str(PARAMETERS["N"].default))}
        model = from_pairs(pairs | size).resized(int(place["N"]))
        return model.replace(beta=values["beta"]) if "beta" in place else model


def _is_single(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 1


def define(source: Source) -> Definition:
    """From a TOML file, or from a mapping with the same keys."""
    given = dict(source) if isinstance(source, Mapping) else _read(Path(source))
    require_format(given.get("format", FORMAT), "this study")
    if "study" not in given:
        options = [key for one in measures().values() for key in one.all_options]
        require_known(given, [*KEYS, *options], "a key of this study")
        raise ParameterError("study", "is missing from the study")
    measure = find(given["study"], "study")
    require_known(given, [*KEYS, *measure.all_options], "a key of this study")
    for key in ("scale_K", "sliders"):
        if not isinstance(given.get(key, False), bool):
            raise ParameterError(key, "must be true or false")
    if (sliders := given.get("sliders", False)) and "scale_K" in given:
        raise ParameterError("scale_K", "cannot be given together with sliders, which holds K/N")
    base, objections = _base(given)
    kind = type(base) if isinstance(base, Model) else architecture_of(base)
    grid = _grid(given.get("grid", {}), kind.link_keys())
    holds_beta = not isinstance(base, Model) and "beta" in base and not {"beta", "gain"} & set(grid)
    if "N" in grid and holds_beta and "scale_K" not in given and not sliders:
        objections.append(DRIFTING)
    return Definition(
        given["study"] if isinstance(given["study"], str) else measure,
        measure,
        base,
        measure.checked({key: given[key] for key in measure.all_options if key in given}),
        given.get("scale_K", False),
        sliders,
        whole_number("trials", given.get("trials", measure.sweep_trials), 1, MOST_TRIALS),
        grid,
        tuple(objections),
    )


def require_format(found: Any, holder: str) -> None:
    if str(found) != str(FORMAT):
        problem = f"must be {FORMAT}, not {str(found)[:20]!r}; a newer SGen Lab may have written"
        raise ParameterError("format", f"{problem} {holder}")


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"{path} is not TOML: {error}") from error


def _base(given: Mapping[str, Any]) -> tuple[dict[str, str] | Model, list[str]]:
    """The model's own pairs, and a complaint for each key of the link that would have no effect."""
    if "link" in given and "model" in given:
        raise ParameterError("model", "cannot be given together with link")
    if (source := given.get("link", given.get("model"))) is None:
        raise ParameterError("link", "is missing from the study")
    if isinstance(source, Model):
        if not hasattr(source, "arch") or hasattr(source, "J"):
            return source, []
        source = link_of(source)
    pairs = read_query(source)
    architecture = architecture_of(pairs)
    own = own_parameters(architecture)
    values = {key: _text(own[key], pairs[key]) for key in own if key in pairs}
    strays = [f"in the link, {error}" for error in stray_keys(pairs, architecture)]
    return {"v": pairs.get("v", "1"), "arch": architecture.arch} | values, strays


def _grid(given: Any, keys: list[str]) -> dict[str, list[str]]:
    if not isinstance(given, Mapping):
        raise ParameterError("grid", "must be a table of lists, such as N = [200, 400]")
    require_known(given, keys, "a parameter that the grid can vary")
    grid = {}
    for key, values in given.items():
        is_list = isinstance(values, Collection) and not isinstance(values, str | Mapping)
        if not is_list or not len(values):
            raise ParameterError(key, "must have a list of values in the grid")
        grid[key] = [_text(PARAMETERS[key], value) for value in values]
        if len(set(grid[key])) < len(values):
            raise ParameterError(key, "has the same value twice in the grid")
    if (size := math.prod(map(len, grid.values()))) > MOST_POINTS:
        raise ParameterError("grid", f"may have at most {MOST_POINTS:,} points, not {size:,}")
    return grid


def _text(parameter: Parameter, value: Any) -> str:
    checked = parameter.parse(value) if isinstance(value, str) else parameter.check(value)
    return parameter.format(checked)

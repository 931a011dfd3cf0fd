"""A study file, read and checked."""

import difflib
import math
import os
import tomllib
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from ..errors import RefusalError
from ..models.architectures import ARCH, ARCHITECTURES
from ..models.links import from_pairs, read_query, to_link, write_query
from ..models.parameters import PARAMETERS, Parameter, ParameterError, whole_number
from .measures import MEASURES, Job

FORMAT = 1  # of the study file, the folder and results.csv
MOST_POINTS, MOST_TRIALS = 100_000, 10**6
STUDY = Parameter("study", "Study", "What is measured.", words=tuple(MEASURES))
KEYS = ("format", "study", "link", "trials", "scale_K", "grid")

Source = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Point:
    place: dict[str, str]  # its value of each of the grid's keys
    link: str
    job: Job


@dataclass(frozen=True)
class Definition:
    """Values are held as the text that a link has for them."""

    study: str
    link: dict[str, str]
    options: dict[str, Any]
    scale_K: bool
    trials: int
    grid: dict[str, list[str]]

    @property
    def identity(self) -> dict[str, Any]:
        """What must stay the same for as long as a folder is added to."""
        link = write_query(self.link)
        return {"study": self.study, "link": link, "scale_K": self.scale_K, **self.options}

    @property
    def size(self) -> int:
        return math.prod(map(len, self.grid.values()))

    def points(self) -> Iterator[Point]:
        """The last key changes fastest. They are made one at a time, since a model can be large."""
        for values in product(*self.grid.values()):
            place = dict(zip(self.grid, values, strict=True))
            try:
                point = self._point(place)
            except RefusalError as error:
                where = ", ".join(f"{key} = {value}" for key, value in place.items())
                raise RefusalError(f"at {where}: {error}" if place else str(error)) from error
            yield point

    def _point(self, place: dict[str, str]) -> Point:
        replaced = {"beta", "gain"} if {"beta", "gain"} & set(place) else set()
        pairs = {key: value for key, value in self.link.items() if key not in replaced} | place
        if self.scale_K and "N" in place:
            size = {"N": self.link.get("N", str(PARAMETERS["N"].default))}
            model = from_pairs(pairs | size).resized(int(place["N"]))
            if "beta" in place:
                model = model.replace(beta=PARAMETERS["beta"].parse(place["beta"]))
        else:
            model = from_pairs(pairs)
        return Point(place, to_link(model), MEASURES[self.study].job(model, **self.options))


def define(source: Source) -> Definition:
    """From a TOML file, or from a mapping with the same keys."""
    given = dict(source) if isinstance(source, Mapping) else _read(Path(source))
    require_format(given.get("format", FORMAT), "this study")
    study = given.get("study")
    measure = MEASURES.get(study) if isinstance(study, str) else None
    options = (
        measure.options
        if measure
        else {k: p for m in MEASURES.values() for k, p in m.options.items()}
    )
    _require_known(given, [*KEYS, *options], "a key of this study")
    if missing := [key for key in ("study", "link") if key not in given]:
        raise ParameterError(missing[0], "is missing from the study")
    if not isinstance(scale_K := given.get("scale_K", False), bool):
        raise ParameterError("scale_K", "must be true or false")
    link = _link(given["link"])
    return Definition(
        study := STUDY.check(study),
        link,
        {
            key: one.check(given[key]) if key in given else one.default
            for key, one in options.items()
        },
        scale_K,
        whole_number("trials", given.get("trials", MEASURES[study].trials), 2, MOST_TRIALS),
        _grid(given.get("grid", {}), ARCHITECTURES[link["arch"]].link_keys()),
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


def _nearest(key: Any, known: Iterable[str]) -> str | None:
    spellings = {name.lower(): name for name in known}
    close = difflib.get_close_matches(str(key).lower(), spellings, 1, 0.75)
    return spellings[close[0]] if close else None


def _require_known(keys: Iterable[Any], known: Collection[str], kind: str) -> None:
    problems = []
    for key in keys:
        if key not in known:
            near = _nearest(key, known)
            advice = f"did you mean {near}?" if near else f"choose from {', '.join(known)}"
            problems.append(f"{str(key)[:40]!r} is not {kind} ({advice})")
    if problems:
        raise RefusalError("; ".join(problems))


def _link(text: Any) -> dict[str, str]:
    """A link from the page also has the view's keys, so only a likely slip is refused."""
    pairs = read_query(text)
    arch = ARCH.parse(pairs.get("arch", ARCH.default))
    keys = ARCHITECTURES[arch].link_keys()
    known = ["v", "arch", *keys]
    others = [key for key in pairs if key not in known]
    _require_known([key for key in others if _nearest(key, known)], known, "a key of the link")
    if others:
        warnings.warn(f"the link's {', '.join(others)} will have no effect", stacklevel=2)
    values = {key: _text(key, pairs[key]) for key in keys if key in pairs}
    return {"v": pairs.get("v", "1"), "arch": arch} | values


def _grid(given: Any, keys: list[str]) -> dict[str, list[str]]:
    if not isinstance(given, Mapping):
        raise ParameterError("grid", "must be a table of lists, such as N = [200, 400]")
    _require_known(given, keys, "a parameter that the grid can vary")
    grid = {}
    for key, values in given.items():
        if (
            isinstance(values, str | Mapping)
            or not isinstance(values, Collection)
            or not len(values)
        ):
            raise ParameterError(key, "must have a list of values in the grid")
        grid[key] = [_text(key, value) for value in values]
        if len(set(grid[key])) < len(values):
            raise ParameterError(key, "has the same value twice in the grid")
    if (size := math.prod(map(len, grid.values()))) > MOST_POINTS:
        raise ParameterError("grid", f"may have at most {MOST_POINTS:,} points, not {size:,}")
    return grid


def _text(key: str, value: Any) -> str:
    parameter = PARAMETERS[key]
    return parameter.format(
        parameter.parse(value) if isinstance(value, str) else parameter.check(value)
    )

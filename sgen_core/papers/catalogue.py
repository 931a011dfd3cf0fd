"""Finding the figures."""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from ..models.parameters import ParameterError
from .figure import Figure, Outcome


@dataclass(frozen=True)
class Collection:
    name: str
    title: str
    source: str
    figures: tuple[Figure, ...]


@cache
def collections() -> tuple[Collection, ...]:
    packages = _children(importlib.import_module(__package__), packages=True)
    return tuple(map(_collect, sorted(packages, key=lambda package: package.ORDER)))


def figures() -> dict[str, Figure]:
    """Every figure by its id, in reading order."""
    return {figure.id: figure for collection in collections() for figure in collection.figures}


def find(id: str) -> Figure:
    known = figures()
    if id not in known:
        raise ParameterError("figure", f"must be one of {', '.join(known)}; not {str(id)[:40]!r}")
    return known[id]


def reproduce(id: str, seed: int = 1, full: bool = False, workers: int | None = None) -> Outcome:
    """Recompute one of the papers' figures, and judge its claim.

    Parameters
    ----------
    id : such as "noisy-4". `sgen reproduce --list` gives them all.
    seed : fixes every random number.
    full : larger samples and wider ranges.
    workers : threads; by default one for each core.

    Returns
    -------
    An Outcome, with its `measurements`, the `headline` among them, and the `verdict`.

    Examples
    --------
    >>> print(sg.reproduce("noisy-2").verdict)
    holds
    """
    return find(id).plan(seed, full).run(workers)


def _children(package: ModuleType, packages: bool) -> list[ModuleType]:
    found = [child for child in pkgutil.iter_modules(package.__path__) if child.ispkg == packages]
    return [importlib.import_module(f"{package.__name__}.{child.name}") for child in found]


def _collect(package: ModuleType) -> Collection:
    values = [value for module in _children(package, False) for value in vars(module).values()]
    found = {value.id: value for value in values if isinstance(value, Figure)}
    ordered = tuple(found[id] for id in sorted(found, key=_reading_order))
    return Collection(package.__name__.rpartition(".")[2], package.TITLE, package.SOURCE, ordered)


def _reading_order(id: str) -> str:
    """Numbered figures by their number, then the named ones."""
    return re.sub(r"\d+", lambda number: number[0].zfill(4), id)

"""A map of order and chaos over a plane of two parameters, coarse at first and then finer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from ..arrays import Floats
from ..dynamics.tangent import lap_samples
from ..errors import RefusalError
from ..models.links import to_link
from ..models.model import Model
from ..models.parameters import ParameterError
from .exponents import lap_cost, lyapunov
from .study import Study

SIDE = 16
LAPS = (64, 512)  # the fewest and the most that a cell measures, after as many of transient
CELL_BUDGET = 8e6  # nominal nanoseconds, for those laps of the trajectory alone
DEAREST_LAP = 1.5e6
# In the order in which a cell's values are set: those that hold β/β_c come before the gain.
RANGES = {
    "N": (16, 512),
    "alpha": (1, 40),
    "gamma": (1, 128),
    "phi": (-0.9, 0.9),
    "R_spread": (0, 1),
    "phi_spread": (0, 1),
    "sigma": (0.003, 1),
    "gain": (0.6, 12),
    "beta": (0.6, 12),  # times the model's β_c
}


@dataclass(frozen=True)
class Side:
    key: str
    values: tuple[float, ...]
    log: bool


@dataclass(frozen=True)
class Cell:
    link: str
    exponent: float  # per lap of N + 1 updates
    concentration: float


@dataclass(frozen=True)
class RegimeMap:
    """Rows go up and columns across. A cell still to come shows the coarser one that covers it."""

    across: Side
    up: Side
    cells: list[list[Cell | None]]  # None where there is no such model, or it is too large

    def values(self, name: str) -> Floats:
        return np.array([[getattr(cell, name, math.nan) for cell in row] for row in self.cells])


def possible_sides(model: Model) -> list[str]:
    return [key for key in RANGES if key in model.link_keys()]


def side(model: Model, key: str) -> Side:
    low, high = RANGES[key]
    values = np.geomspace(low, high, SIDE) if low > 0 else np.linspace(low, high, SIDE)
    if key == "beta":
        values *= model.beta_c if math.isfinite(model.beta_c) else 2 / model.N
    if key in ("N", "alpha", "gamma"):
        return Side(key, tuple(sorted({round(value) for value in values.tolist()})), True)
    return Side(key, tuple(float(f"{value:.3g}") for value in values), low > 0)


def regime_study(model: Model, across: str, up: str) -> Study[RegimeMap]:
    allowed = possible_sides(model)
    if not {across, up} <= set(allowed) or across == up or {across, up} == {"beta", "gain"}:
        raise RefusalError(f"A map needs two independent parameters among {', '.join(allowed)}.")
    if "N" not in (across, up) and lap_cost(model) > DEAREST_LAP:
        raise RefusalError(
            "This network is too large to map. Make it smaller, or put N on an axis."
        )
    x, y = side(model, across), side(model, up)
    places = sorted(product(range(len(y.values)), range(len(x.values))), key=_reach, reverse=True)
    tasks = [partial(cell, model, {across: x.values[j], up: y.values[i]}) for i, j in places]
    return Study(tasks, partial(_paint, x, y, places))


def cell(model: Model, values: dict[str, float]) -> Cell | None:
    try:
        for key in filter(values.__contains__, RANGES):
            rest = getattr(model, key)[1:] if key == "phi" else None
            model = model.changed(key, values[key] if rest is None else (values[key], *rest))
    except ParameterError:
        return None
    if lap_cost(model) > DEAREST_LAP:
        return None
    lap = lap_samples(model)
    samples = lap * int(np.clip(CELL_BUDGET / lap_cost(model), *LAPS))
    found = lyapunov(model, samples, transient=samples)
    return Cell(to_link(model), found.value * lap, found.concentration)


def _reach(place: tuple[int, int]) -> int:
    """The side of the square that a cell stands for until finer ones arrive."""
    return math.gcd(*place, SIDE)


def _paint(
    x: Side, y: Side, places: Sequence[tuple[int, int]], done: list[Cell | None]
) -> RegimeMap:
    cells = np.full((len(y.values), len(x.values)), None)
    for (i, j), found in zip(places, done, strict=False):
        cells[i : i + _reach((i, j)), j : j + _reach((i, j))] = found
    return RegimeMap(x, y, cells.tolist())

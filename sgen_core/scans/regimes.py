"""The regime map: a scan of the largest exponent over a plane of two parameters."""

import math

import numpy as np

from ..charts import Chart, Image, View
from ..errors import RefusalError
from ..measures.lyapunov import MEASURE
from ..models.model import Model
from ..studies.exponents import lap_cost
from ..studies.study import Study
from .engine import grid_study
from .points import Point
from .result import Scan, map_axis

SIDE = 16
DEAREST_LAP = 1.5e6  # nominal nanoseconds
EXPONENT_RANGE = (-0.5, 0.5)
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


def possible_sides(model: Model) -> list[str]:
    return [key for key in RANGES if key in model.link_keys()]


def side(model: Model, key: str) -> list[float]:
    low, high = RANGES[key]
    values = np.geomspace(low, high, SIDE) if low > 0 else np.linspace(low, high, SIDE)
    if key == "beta":
        values *= model.beta_c if math.isfinite(model.beta_c) else 2 / model.N
    if key in ("N", "alpha", "gamma"):
        return sorted({round(value) for value in values.tolist()})
    return [float(f"{value:.3g}") for value in values]


def plane(model: Model, across: str, up: str) -> dict[str, list[float]]:
    """Each side's values, short of those at which the network would be too large to map."""
    allowed = possible_sides(model)
    if not {across, up} <= set(allowed) or across == up or {across, up} == {"beta", "gain"}:
        raise RefusalError(f"A map needs two independent parameters among {', '.join(allowed)}.")
    axes = {key: side(model, key) for key in (across, up)}
    sizes = [key for key in ("N", "alpha", "gamma") if key in axes]
    while _is_too_large(Point(model, {key: axes[key][-1] for key in sizes})):
        longest = max(sizes, key=lambda key: len(axes[key]), default=None)
        if longest is None or len(axes[longest]) <= 2:
            raise RefusalError(
                "This network is too large to map. Make it smaller, or put N on an axis."
            )
        axes[longest].pop()
    return axes


def _is_too_large(corner: Point) -> bool:
    try:
        return lap_cost(corner.model()) > DEAREST_LAP
    except RefusalError:
        return bool(corner.place)


def regime_study(model: Model, axes: dict[str, list[float]]) -> Study[Scan]:
    return grid_study(model, axes, MEASURE.name, None, {"effort": "quick"}, brief=True)


def regime_view(model: Model, found: Scan, colour: str) -> View:
    x, y = found.axes.values()
    if colour == "exponent":
        name = "λ per sweep" if model.is_ring else "λ per N + 1 steps"
        z, links = found.grid("lyapunov_per_lap")
        z = np.maximum(z, -99)  # −∞ would be left blank
        image = Image(x, y, z, name, range=EXPONENT_RANGE, diverging=True, links=links)
        note = "Orange is chaos, pale a loop or torus, and blue rest or a locked cycle."
    else:
        z, links = found.grid("concentration")
        image = Image(x, y, z, "share in one line", range=(0, 1), links=links)
        note = "Bright is one sharp line, dark a broad spectrum, and blank rest."
    across, up = (map_axis(key, values) for key, values in found.axes.items())
    return View(
        [Chart(across, up, [image])], note=f"{note} Each cell is one short run at this seed."
    )

"""The regime map: a scan of the largest exponent over a plane of two parameters."""

from dataclasses import replace

import numpy as np

from ..charts import View
from ..errors import RefusalError
from ..measures.lyapunov import MEASURE
from ..models.model import Model
from ..studies.exponents import lap_cost
from .engine import Design
from .points import Point, places_of
from .ranges import RING_SIZES, Span, usual_span
from .result import Scan

SIDE = 16
DEAREST_LAP = 1.5e6  # nominal nanoseconds
EXPONENT_RANGE = (-0.5, 0.5)
SIDES = ("N", "alpha", "gamma", "phi", "R_spread", "phi_spread", "sigma", "gain", "beta")
OWN_SPANS = {"N": RING_SIZES, "sigma": Span(0.003, 1, SIDE, log=True)}


def possible_sides(model: Model) -> list[str]:
    return [key for key in SIDES if key in model.link_keys()]


def side(model: Model, key: str) -> list[float]:
    span = OWN_SPANS.get(key) or usual_span(model, key, MEASURE.name)
    return replace(span, points=SIDE).values(key)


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


def design(model: Model, across: str, up: str) -> Design:
    return Design(model, plane(model, across, up), MEASURE.name, options={"effort": "quick"})


def regime_view(model: Model, found: Scan, colour: str) -> View:
    if colour == "exponent":
        name = "λ per sweep" if model.is_ring else "λ per N + 1 steps"
        z, links = found.grid("lyapunov_per_lap")
        grid = np.maximum(z, -99), links  # −∞ would be left blank
        chart = found.map_of(grid, name, range=EXPONENT_RANGE, diverging=True)
        note = "Orange is chaos, pale a loop or torus, and blue rest or a locked cycle."
    else:
        chart = found.map_of(found.grid("concentration"), "share in one line", range=(0, 1))
        note = "Bright is one sharp line, dark a broad spectrum, and blank rest."
    chart = found.marked(chart, places_of(model, found.axes))
    note += " Each cell is one short run at this seed; click it to open that network."
    return View([chart], note=note, plain_note=note)

"""What stands still in the picture of a running system: its wiring, its modes, their landscape."""

import base64
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..charts import Colour
from ..models.model import Model
from ..models.portrayal import transfer_sketch, weights_by_distance
from ..models.wiring import DenseLayer
from ..studies.mode_meter import SILENT, ModeMeter
from ..theory.wells import potential
from .looks import Look

LINE_CELLS, RING_CELLS, HIDDEN_UNITS = 100, 301, 4  # the most that are drawn
LANDSCAPE_POINTS = 21
SMOOTH = 0.13  # cycles a sample; below it, lines between a portrait's points follow the loop
COLOURS = {
    "positive": Colour.THEORY,
    "negative": Colour.MEASURED,
    "twin": Colour.SECOND,
    "mode": Colour.THIRD,
}


def packed(values: ArrayLike, dtype: str) -> dict[str, str]:
    """An array in the form that the page unpacks."""
    data = np.ascontiguousarray(values, f"<{dtype}")
    return {"dtype": dtype, "bdata": base64.b64encode(data.tobytes()).decode()}


def cell_places(look: Look) -> np.ndarray:
    """Where in the state the drawn values lie: the newest first, or on from the shown unit."""
    model = look.model
    if model.is_ring:
        return (look.unit + np.arange(min(model.state_size, RING_CELLS))) % model.state_size
    return model.N - 1 - np.arange(min(model.N, LINE_CELLS))


def edge_of(model: Model) -> float:
    """The size that values are drawn up to. It ignores the gain, so that growth and decay show."""
    # A trained layer's output weights are large and cancel, and its series is scaled to ±1.
    readout = 1 if isinstance(model.wiring, DenseLayer) else getattr(model, "readout", 1)
    return 1.15 * (float(np.abs(readout).sum()) or 1) + 2 * model.sigma


def scenery(look: Look, meter: ModeMeter, has_twin: bool) -> dict[str, Any]:
    model, cells = look.model, len(cell_places(look))
    J = weights_by_distance(model, look.unit)
    drawn = J[:HIDDEN_UNITS, : cells - model.is_ring] / max(abs(J).max(), 1e-300)
    modes = [
        {"name": f"{round(mode.wave_number, 1):g}", "start": mode.index + 1, "expected": expected}
        for mode, expected in zip(meter.modes, meter.expected, strict=True)
    ]
    return {
        "size": model.state_size,
        "ring": model.is_ring,
        "unit": look.unit + 1,
        "sample": model.sample_name,
        "neurons": len(J),
        "curve": transfer_sketch(model.f),
        "noisy": model.sigma > 0,
        "edge": edge_of(model),
        "weights": drawn.round(2).tolist(),
        "modes": modes,
        "smooth": bool(modes) and max(meter.modes, key=lambda m: m.response).frequency < SMOOTH,
        "twin": has_twin,
        "rivals": meter.has_rivals and (len(modes) == 2 or sum(map(bool, meter.expected)) > 1),
        "silent": SILENT,
        "start": model.start,
        "landscape": landscape(model, meter),
        "colours": COLOURS,
    }


def landscape(model: Model, meter: ModeMeter) -> dict[str, Any] | None:
    """Over two rival modes' amplitudes, up to `reach`: 0 in the deepest well, and 1 at rest."""
    if len(meter.modes) != 2 or not meter.has_rivals or model.rule != "sequential":
        return None
    if not model.is_classic:  # the landscape is that of tanh
        return None
    if not max(meter.expected) or any(mode.gain <= 0 or mode.is_steady for mode in meter.modes):
        return None
    first, second = (mode.gain for mode in meter.modes)
    reach = 1.35 * max(meter.expected)
    across, up = np.meshgrid(*2 * [np.linspace(0, reach, LANDSCAPE_POINTS)])
    heights = potential(first * across, second * up, (first, second))
    return {"reach": reach, "heights": packed(1 + heights / max(-heights.min(), 1e-30), "f4")}

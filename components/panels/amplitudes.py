"""Each unit's field amplitude against its row's, with the self-consistent theory."""

import numpy as np

from sgen_core.arrays import Floats
from sgen_core.charts import Axis, Chart, Colour, Curve, Points, Row, Trace, View
from sgen_core.models.network import ModeNetwork
from sgen_core.notation import format_number
from sgen_core.service import network

from ..explore.panel import Panel
from ..explore.scene import Scene

SPREAD = 0.5


def draw(scene: Scene) -> View:
    found = network.amplitudes(scene.look)
    read = np.isfinite(found.measured) & (found.R > 0)
    if not read.any():
        return View(note="No amplitude can be read: the units are saturated, or have no weights.")
    R, A, predicted = found.R[read], found.measured[read].round(9), found.predicted[read]
    traces: list[Trace] = [
        Points(R, A, "measured", hollow=True),
        Curve(*_rays(R, predicted), "eq 11, without its 1/2", Colour.THEORY, dashed=True),
    ]
    top = 1.1 * max(A.max(), predicted.max(), 0.1)
    axes = Axis("row amplitude R(j)", (0, 1.1 * R.max())), Axis("field amplitude A(j)", (0, top))
    ratios = (format_number(float(np.mean(values / R)), 3) for values in (A, predicted))
    note = "" if read.all() else "Saturated units, whose field cannot be read, are left out."
    offer = None
    if not getattr(scene.model, "R_spread", 1):
        spread = scene.model.replace(R_spread=SPREAD)
        offer = scene.with_model(spread).offer("Spread the amplitudes")
    return View([Chart(*axes, traces)], [Row("Mean A/R", *ratios)], note, offer)


def _rays(R: Floats, A: Floats) -> tuple[Floats, Floats]:
    """A line from the origin for each prototype."""
    ends = np.array([0, 1.1 * R.max(), np.nan])
    slopes = np.unique((A / R).round(6))
    return np.tile(ends, len(slopes)), np.outer(slopes, ends).ravel()


PANEL = Panel(
    "amplitudes",
    "Amplitudes by row",
    "In order a unit's amplitude is in proportion to its row's, by a factor that all rows set.",
    draw,
    order=24,
    applies=lambda model: isinstance(model, ModeNetwork),
)

"""Several units' portraits in one plane, and one number for whether the motion is chaotic."""

from dataclasses import replace

import numpy as np

from sgen_core.charts import Axis, Chart, Colour, Row, View
from sgen_core.charts.series import dots, lag_title
from sgen_core.models.network import is_network
from sgen_core.service import network

from ..explore.panel import Panel
from ..explore.remarks import span_of
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    units, columns = network.loops(scene.look)
    extent = span_of(scene, 1)
    axes = Axis(lag_title("S", 0), extent), Axis(lag_title("S", 1), extent)
    clouds = [
        dots(np.array([x[1:], x[:-1]]), f"unit {unit + 1}", Colour.nth(index))
        for index, (unit, x) in enumerate(zip(units, columns.T, strict=True))
    ]
    found = None if scene.preview else network.quick_exponent(scene.model)
    cells = (str(found.exponents[0]), found.reading) if found else ("…", "…")
    shown = scene.options["panels"]
    more = replace(scene, chosen={**scene.chosen, "panels": ",".join([*shown, "lyapunov"])})
    return View(
        [Chart(*axes, clouds, square=True)],
        [Row("Exponent λ", *cells)],
        offer=None if "lyapunov" in shown else more.offer("Watch λ converge"),
        columns=("Per sweep", "Motion"),
    )


PANEL = Panel(
    "units",
    "Several units",
    "In order each unit keeps to a loop. Raise α or γ, and the loops dissolve.",
    draw,
    order=1.5,
    live=True,
    default=True,
    applies=is_network,
)

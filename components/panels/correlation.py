import numpy as np

from sgen_core.charts import Axis, Chart, Colour, Curve, Row, View
from sgen_core.service import looks, network

from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    own, mean = network.correlations(scene.look)
    if looks.condition(scene.look).at_rest and not scene.model.sigma:
        return View(note="The unit has come to rest, so it has no autocorrelation.")
    charts, readings, lags = [], [], np.arange(len(own))
    cases = (f"unit {scene.look.unit + 1}", own / own[0]), ("mean over units", mean / mean[0])
    for index, (name, C) in enumerate(cases):
        curve = Curve(lags, C, name, Colour.nth(index), width=1)
        across = Axis("lag τ (sweeps)", (0, lags[-1]))
        charts.append(Chart(across, Axis("C(τ)/C(0)", (-1.1, 1.1)), [curve]))
        early, _, late = (f"{np.sqrt(np.mean(part**2)):.2f}" for part in np.array_split(C[1:], 3))
        readings.append(Row(name.capitalize(), early, late))
    return View(charts, readings, arrangement="row", columns=("RMS, first third", "Last third"))


PANEL = Panel(
    "correlation",
    "Autocorrelation",
    "In order it returns for ever, even when averaged over the units. Only chaos makes it decay.",
    draw,
    order=23,
    applies=lambda model: model.is_ring,
    wide=True,
)

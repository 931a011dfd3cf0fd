"""One trial of the escape histogram, followed from one well into the other."""

import math

import numpy as np

from sgen_core.charts import Axis, Band, Chart, Colour, Curve, Image, Points, Row, Trace, View
from sgen_core.models.parameters import Parameter
from sgen_core.notation import format_number
from sgen_core.service import noisy
from sgen_core.service import rivalry as escape

from ..explore.controls import Option, Slider
from ..explore.panel import Panel
from ..explore.scene import Scene
from .escape import complete, obstacle, tau_of, working_setting

TRIAL = Parameter("trial", "Trial", "Which run of the noise to follow.", 1, int, 1, 400)
REACH = 3.0  # of the axes, in the potential's units; a well is at 2


def draw(scene: Scene) -> View:
    if blocked := obstacle(scene):
        return blocked
    tau = tau_of(scene)
    rivals = escape.plan(scene.model, tau).rivals
    crossing = noisy.crossing(rivals, scene[TRIAL] - 1)
    well = f"{format_number(noisy.amplitude(rivals.gain), 3)} without noise"
    readings = [Row("Amplitude in the first well", format_number(crossing.resting, 3), well)]
    note = (
        f"The escape histogram's perceptron, at its τ = {format_number(tau)}. "
        "The contours are the potential of the amplitude map, eq 32."
    )
    offer = None
    if crossing.left is None or crossing.arrived is None:
        note += f" It was still in its well after {format_number(noisy.CROSSING_STEPS)} steps."
        offer = working_setting(scene)
    else:
        readings += [
            Row("Wait (steps)", f"{crossing.left:,}"),
            Row("Passage between the wells (steps)", f"{crossing.arrived - crossing.left:,}"),
        ]
    charts = [in_time(crossing, rivals.K), over_the_potential(crossing, tau)]
    return View(charts, readings, note, offer, arrangement="row")


def in_time(crossing: noisy.Crossing, K: tuple[int, ...]) -> Chart:
    traces: list[Trace] = [
        Curve(crossing.time, amplitudes, f"K = {K[mode]}", Colour.nth(mode), width=1)
        for mode, amplitudes in enumerate(crossing.amplitudes)
    ]
    if crossing.left is not None and crossing.arrived is not None:
        traces.insert(0, Band(crossing.left, crossing.arrived, colour=Colour.THIRD))
    return Chart(Axis("time (steps)"), Axis("amplitude A"), traces)


def over_the_potential(crossing: noisy.Crossing, tau: float) -> Chart:
    unit = math.sqrt(tau)
    reach = max(REACH, 1.05 * crossing.amplitudes.max() / unit)
    grid = np.linspace(0, reach, 90)
    height = noisy.potential(*np.meshgrid(grid, grid))
    x, y = crossing.amplitudes / unit
    traces: list[Trace] = [
        Image(grid, grid, np.where(height < 0.1, height, np.nan), "", range=(-1, 0), contours=True),
        Curve(x, y, colour=Colour.MUTED, width=0.4),
    ]
    if crossing.passage is not None:
        x, y = crossing.passage / unit
        traces.append(Curve(x, y, "passage", Colour.THIRD, width=2.4))
    traces += [
        Points([noisy.WELL, 0], [0, noisy.WELL], "wells", Colour.THEORY),
        Points([noisy.SADDLE], [noisy.SADDLE], "saddle", Colour.FOURTH),
    ]
    first, second = (Axis(f"A_{mode}/√τ", (-0.08, reach)) for mode in (1, 2))
    return Chart(first, second, traces, square=True, size=1.25)


PANEL = Panel(
    "crossing",
    "An escape as it happens",
    "After a long wait in one well, the two amplitudes meet near the saddle and change places.",
    draw,
    order=11,
    controls=(Slider(Option(TRIAL), range(1, 41)),),
    complete=complete,
    wide=True,
)

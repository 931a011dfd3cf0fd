"""The running system. The browser animates it; this view is its opening, for data and scripts."""

from dataclasses import replace
from typing import Any

from sgen_core.charts import View
from sgen_core.models.parameters import Parameter
from sgen_core.service import playback

from ..explore.answers import are_hidden
from ..explore.controls import Option, Slider, Switch, switch_parameter
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import call, scripted
from ..explore.weight_editor import EDITOR

SPEEDS = [*(digit * 10**power for power in range(6) for digit in (1, 2, 3, 5)), 1_000_000]
RING_SPEED = 5
LAPS_A_SECOND = (0.6, 2)  # of a short delay line, whose values can be followed; and of a long one
SHORT_LINE = 100
TWIN = switch_parameter("twin", "Twin", "Run a copy beside it, started a hair apart.")


class Speed(Option):
    """Until one is chosen it follows N, so that an orbit takes a few seconds to grow."""

    def get(self, scene: Scene) -> Any:
        N = scene.model.N
        usual = RING_SPEED if scene.model.is_ring else LAPS_A_SECOND[N > SHORT_LINE] * N
        return super().get(scene) or min(SPEEDS, key=lambda speed: abs(speed - usual))


SPEED = Speed(
    Parameter(
        "speed", "Speed", "Steps a second, or sweeps. By default it suits N.", None, int, 1, 10**6
    )
)


def draw(scene: Scene) -> View:
    look, view = scene.look, playback.opening(scene.look)
    if are_hidden(scene):  # the rows are named by where theory puts each line
        numbered = enumerate(view.readings, 1)
        view = replace(view, readings=[(f"Amplitude of mode {n}", *row[1:]) for n, row in numbered])
    units = {"units": [look.unit]} if look.model.is_ring else {}
    advance = call("simulation.advance", str(view.charts[0].point_count), **units)
    return scripted(
        view,
        look.model,
        "simulation = sg.Simulation(model)",
        f"run = {advance}",
        f"print(run.{'output' if look.before_noise else 'series'})",
        "# To go on: simulation.kick(0.5), and advance again.",
    )


PANEL = Panel(
    "playback",
    "The running system",
    "Each new value is made from those before it. Move a slider, or kick it.",
    draw,
    order=-1,
    default=True,
    controls=(Slider(SPEED, SPEEDS), Switch(Option(TWIN)), EDITOR),
    wide=True,
)

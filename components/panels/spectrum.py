from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.parameters import Parameter

from ..explore.controls import Choice, Option
from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene

AXIS = Parameter(
    "axis",
    "Axis",
    "Wave number is frequency times N.",
    "wave-number",
    words=("wave-number", "frequency"),
)
AS_WAVE_NUMBER = 'print(f"As a wave number: {reading.value * model.N:.2f}")\n'


def draw(scene: Scene) -> View:
    by_wave_number = scene[AXIS] == "wave-number"
    view = measured(scene, "frequency", signal=scene.look.signal, by_wave_number=by_wave_number)
    if not (by_wave_number and view.script and view.readings):
        return view
    return replace(view, script=view.script + AS_WAVE_NUMBER)


PANEL = Panel(
    "spectrum",
    "Power spectrum",
    "How much of each rhythm the series holds, from slow ones to fast.",
    draw,
    promise="The marked line is the rhythm, and the others are its overtones.",
    order=3,
    live=True,
    default=True,
    controls=(Choice(Option(AXIS)),),
)

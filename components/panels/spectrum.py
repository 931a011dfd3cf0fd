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


def draw(scene: Scene) -> View:
    by_wave_number = scene[AXIS] == "wave-number"
    return measured(scene, "frequency", signal=scene.look.signal, by_wave_number=by_wave_number)


PANEL = Panel(
    "spectrum",
    "Power spectrum",
    "A sharp line and its odd harmonics, over a floor of noise. φ slides the line off K.",
    draw,
    order=3,
    live=True,
    default=True,
    controls=(Choice(Option(AXIS)),),
)

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.parameters import Parameter

from ..explore.answers import are_hidden
from ..explore.controls import Box, Choice, Option, Switch, switch_parameter
from ..explore.measuring import measured, way_to_an_orbit
from ..explore.panel import Panel
from ..explore.scene import Scene

DELAY = Parameter("delay", "Delay", "The steps between the portrait's axes.", 1, int, 1, 100)
VIEW = Parameter("view", "View", "A third axis unfolds a torus.", "2D", words=("2D", "3D"))
OVERLAY = switch_parameter("overlay", "Theory", "Draw the predicted orbit.", "on")


def draw(scene: Scene) -> View:
    delay, overlay = scene[DELAY], scene[OVERLAY] == "on"
    lags = (0, delay, 2 * delay) if scene[VIEW] == "3D" else (0, delay)
    view = measured(scene, "amplitude", signal=scene.look.signal, lags=lags, overlay=overlay)
    return replace(view, offer=way_to_an_orbit(scene))


PANEL = Panel(
    "portrait",
    "Phase portrait",
    "Each value against the one before. A dot is rest, and a closed loop is one rhythm.",
    draw,
    order=1,
    live=True,
    default=True,
    controls=(
        Choice(Option(VIEW)),
        Box(Option(DELAY)),
        Switch(Option(OVERLAY, lambda scene: not are_hidden(scene))),
    ),
)

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.parameters import Parameter
from sgen_core.service import network

from ..explore.controls import Box, Option
from ..explore.panel import Panel
from ..explore.scene import Scene

COUNT = Parameter("exponents", "Exponents", "How many of the largest to measure.", 1, int, 1, 5)


def draw(scene: Scene) -> View:
    model = scene.model
    progress = network.exponents(model, min(scene[COUNT], model.N))
    return replace(progress.result.view(), progress=progress.fraction)


PANEL = Panel(
    "lyapunov",
    "Lyapunov exponent",
    "The rate at which two nearby states part. If it settles above zero, the motion is chaotic.",
    draw,
    order=25,
    controls=(Box(Option(COUNT)),),
)

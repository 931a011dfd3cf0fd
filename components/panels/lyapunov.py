from sgen_core.charts import View
from sgen_core.models.parameters import Parameter
from sgen_core.service import studies

from ..explore.controls import Box, Option
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import measuring, scripted

COUNT = Parameter("exponents", "Exponents", "How many of the largest to measure.", 1, int, 1, 5)


def draw(scene: Scene) -> View:
    view = studies.exponents(scene.look, scene[COUNT])
    return scripted(view, scene.model, *measuring("lyapunov", count=scene[COUNT]))


PANEL = Panel(
    "lyapunov",
    "Lyapunov exponent",
    "The rate at which two nearby states part. If it settles above zero, the motion is chaotic.",
    draw,
    order=25,
    controls=(Box(Option(COUNT)),),
)

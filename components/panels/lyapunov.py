from dataclasses import replace

from sgen_core.charts import View
from sgen_core.measures.kaplan_yorke import FLAT
from sgen_core.models.parameters import Parameter
from sgen_core.service import looks, studies
from sgen_core.service.looks import Look
from sgen_core.studies.motion import Motion

from ..explore.controls import Box, Option
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import measuring, scripted

# fmt: off
COUNT = Parameter("exponents", "Exponents", "How many of the largest to measure, or all.",
                  1, int, 1, 10_001, ("all",))
# fmt: on
MOST_FOLLOWED = 5  # as they converge; more are drawn as a spectrum


def draw(scene: Scene) -> View:
    count = scene[COUNT]
    if scene.model.f.jumps:
        return View(note=FLAT, plain_note=FLAT)
    if count == "all" or count > MOST_FOLLOWED:
        view = looks.measured(Look(scene.model), "kaplan_yorke", {"count": count}, {})
        return scripted(view, scene.model, *measuring("kaplan_yorke", count=count))
    view = studies.exponents(scene.look, count)
    if view.readings and Motion.CHAOTIC in view.readings[0]:
        view = replace(view, offer=scene.with_option(COUNT, "all").offer("Show every exponent"))
    return scripted(view, scene.model, *measuring("lyapunov", count=count))


PANEL = Panel(
    "lyapunov",
    "Lyapunov exponent",
    "The rate at which two nearby states part. If it settles above zero, the motion is chaotic.",
    draw,
    order=25,
    controls=(Box(Option(COUNT)),),
)

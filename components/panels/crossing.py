"""One trial of the escape histogram, followed from one well into the other."""

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.parameters import Parameter
from sgen_core.notation import format_number
from sgen_core.service import looks
from sgen_core.service.looks import Look
from sgen_core.service.rivalry import Rivalry

from ..explore.controls import Option, Slider
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import measuring, scripted
from .escape import complete, obstacle, tau_of, with_stand_in, working_setting

TRIAL = Parameter("trial", "Trial", "Which run of the noise to follow.", 1, int, 1, 400)


def draw(scene: Scene) -> View:
    if blocked := obstacle(scene):
        return blocked
    tau, options = tau_of(scene), {"trial": scene[TRIAL] - 1}
    rivals = Rivalry.of(scene.model, tau).rivals
    view = looks.measured(Look(rivals), "passage", options, {})
    note = f"The escape histogram's perceptron, at its τ = {format_number(tau)}. {view.note}"
    offer = None if len(view.readings) > 1 else working_setting(scene)
    lines = measuring("passage", **(options if scene[TRIAL] > 1 else {}))
    return scripted(with_stand_in(scene, replace(view, note=note, offer=offer)), rivals, *lines)


PANEL = Panel(
    "crossing",
    "An escape as it happens",
    "Two rival rhythms, as a ball in a landscape with two wells.",
    draw,
    order=11,
    controls=(Slider(Option(TRIAL), range(1, 41)),),
    complete=complete,
    wide=True,
)

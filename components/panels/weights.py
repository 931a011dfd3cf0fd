"""The strip above the panels: the equation at its present values, and the weights."""

from sgen_core.charts import View
from sgen_core.models.portrayal import portrayal

from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import scripted, shown


def draw(scene: Scene) -> View:
    view = portrayal(scene.model, scene.look.unit)
    if scene.preview:
        return view
    return scripted(view, scene.model, *shown("model"), "print(sg.weights(model))")


PANEL = Panel(
    "weights",
    "Equation and weights",
    "Each new value is made from the last N, through these weights.",
    draw,
    order=0,
    live=True,
    default=True,
)

"""The strip above the panels: the equation at its present values, and the weights."""

from sgen_core.charts import View
from sgen_core.models.portrayal import portrayal

from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    return portrayal(scene.model, scene.look.unit)


PANEL = Panel(
    "weights",
    "Equation and weights",
    "Each new value is made from the last N, through these weights.",
    draw,
    order=0,
    live=True,
    default=True,
)

from sgen_core.charts import View

from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    return measured(scene, "cycle")


PANEL = Panel(
    "cycle",
    "The cycle",
    "How long the motion takes to repeat itself exactly.",
    draw,
    order=1.7,
    default=True,
    applies=lambda model: model.f.jumps,
)

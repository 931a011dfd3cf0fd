from sgen_core.charts import View

from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    return measured(scene, "persistence")


PANEL = Panel(
    "correlation",
    "Autocorrelation",
    "In order it returns for ever, even when averaged over the units. Only chaos makes it decay.",
    draw,
    order=23,
    applies=lambda model: model.is_ring,
    wide=True,
)

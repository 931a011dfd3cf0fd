from sgen_core.charts import View

from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    return measured(scene, "persistence")


PANEL = Panel(
    "correlation",
    "Autocorrelation",
    "How like its own past the series is. A rhythm returns for ever, and chaos forgets.",
    draw,
    order=23,
    applies=lambda model: model.is_ring,
    wide=True,
)

from sgen_core.charts import View
from sgen_core.models.dense_network import RandomNetwork

from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    return measured(scene, "variance")


PANEL = Panel(
    "variance",
    "Spread of the values",
    "The values of all the units together, and their variance.",
    draw,
    promise="The variance is that of mean-field theory, which takes each field to be Gaussian.",
    order=24.5,
    applies=lambda model: isinstance(model, RandomNetwork),
)

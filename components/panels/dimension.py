from dataclasses import replace

from sgen_core.charts import View

from ..explore.measuring import measured, way_to_an_orbit
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    view = measured(
        scene, "dimension", {"signal": "before-noise"} if scene.look.before_noise else {}
    )
    return replace(view, offer=way_to_an_orbit(scene))


PANEL = Panel(
    "dimension",
    "Correlation integral",
    "Counts the pairs of points closer than r, in search of a dimension.",
    draw,
    promise="The slopes level off together at the number of independent rhythms.",
    order=4,
    default=True,
    wide=True,
)

from dataclasses import replace

from sgen_core.charts import View

from ..explore.measuring import measured, way_to_an_orbit
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    view = measured(scene, "width")
    if scene.model.sigma:
        return replace(view, offer=way_to_an_orbit(scene))
    return replace(view, offer=scene.with_model(scene.model.replace(sigma=0.05)).offer("Add noise"))


PANEL = Panel(
    "broadening",
    "Broadened attractor",
    "The motion with noise and without it, to show how much noise blurs it.",
    draw,
    promise="Raise N: the output hugs its orbit ever closer, while the stored series stays σ wide.",
    order=2,
    live=True,
    default=True,
)

"""An ensemble's phases spreading out along the orbit."""

from sgen_core.charts import View
from sgen_core.models.generator import SequenceGenerator
from sgen_core.service import studies

from ..explore.measuring import is_still, way_to_an_orbit
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import measuring, scripted


def draw(scene: Scene) -> View:
    model = scene.model
    if not model.sigma:
        offer = scene.with_model(model.replace(sigma=0.05)).offer("Use σ = 0.05")
        return View(note="With σ = 0 every run keeps the same phase for ever.", offer=offer)
    if is_still(model):
        note = "Below onset there is no oscillation of its own, and so no phase to lose."
        return View(note=note, offer=way_to_an_orbit(scene, "Use β = 1.5 β_c"))
    return scripted(studies.coherence(model), model, *measuring("diffusion"))


PANEL = Panel(
    "coherence",
    "Phase coherence",
    "How long noisy copies that start together stay in step.",
    draw,
    promise="Copies drift out of step. Raise N, and they keep time far longer.",
    order=10,
    applies=lambda model: isinstance(model, SequenceGenerator),
    wide=True,
)

"""Each unit's field amplitude against its row's, with the self-consistent theory."""

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.network import ModeNetwork

from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene

SPREAD = 0.5


def draw(scene: Scene) -> View:
    view = measured(scene, "amplitude_ratio")
    if getattr(scene.model, "R_spread", 1):
        return view
    spread = scene.with_model(scene.model.replace(R_spread=SPREAD))
    return replace(view, offer=spread.offer("Spread the amplitudes"))


PANEL = Panel(
    "amplitudes",
    "Amplitudes by row",
    "How widely each unit swings, against the strength of its weights.",
    draw,
    promise="A unit swings in proportion to the strength of its weights.",
    order=24,
    applies=lambda model: isinstance(model, ModeNetwork),
)

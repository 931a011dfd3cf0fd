"""The Hopf diagram of the present weights, with the present β on it."""

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.generator import SequenceGenerator
from sgen_core.models.links import from_link
from sgen_core.scans.onset import design
from sgen_core.service import scans

from ..explore.panel import Panel
from ..explore.scanning import exported, opening_here
from ..explore.scene import Scene

CLICK = "Click a point to go there."


def draw(scene: Scene) -> View:
    model = scene.model

    def with_its_gain(link: str) -> str:
        return scene.with_model(from_link(link).replace(sigma=model.sigma)).link

    view = opening_here(scans.way_to_onset(model), scene, design(model), with_its_gain)
    view = replace(view, note=f"{view.note} {CLICK}", plain_note=f"Without noise. {CLICK}")
    return exported(view, design(model))


PANEL = Panel(
    "onset",
    "The way to onset",
    "The output's size at every gain. Under plain tanh an orbit grows from β_c, as a square root.",
    draw,
    order=12,
    applies=lambda model: isinstance(model, SequenceGenerator),
    wide=True,
)

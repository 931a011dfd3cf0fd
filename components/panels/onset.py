"""The Hopf diagram of the present weights, with the present β on it."""

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.generator import SequenceGenerator
from sgen_core.models.links import from_link
from sgen_core.scans.onset import diagram_gains
from sgen_core.service import studies

from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import scripted, shown


def draw(scene: Scene) -> View:
    model = scene.model

    def with_its_gain(link: str) -> str:
        return scene.with_model(from_link(link).replace(sigma=model.sigma)).link

    view = studies.way_to_onset(model)
    charts = [chart.relinked(with_its_gain) for chart in view.charts]
    view = replace(view, charts=charts, note=f"{view.note} Click a point to go there.")
    return scripted(
        view,
        model,
        f"gains = {sorted({model.gain, *diagram_gains(model)})}",
        'found = sg.scan(model.replace(sigma=0), "gain", gains, "peak", effort="quick")',
        *shown("found"),
    )


PANEL = Panel(
    "onset",
    "The way to onset",
    "Below β_c the output dies away; above it an orbit grows, at first as a square root.",
    draw,
    order=12,
    applies=lambda model: isinstance(model, SequenceGenerator),
    wide=True,
)

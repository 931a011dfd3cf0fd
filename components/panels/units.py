"""Several units' portraits in one plane, and one number for whether the motion is chaotic."""

from dataclasses import replace

from sgen_core.charts import Row, View
from sgen_core.measures import ring_pictures
from sgen_core.models.network import is_network
from sgen_core.service import looks, studies
from sgen_core.service.looks import Look

from ..explore.measuring import also_showing
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import measuring, scripted


def draw(scene: Scene) -> View:
    look, panels = scene.look, scene.options["panels"]
    view = replace(
        looks.pictured(look, ring_pictures.loops, look.signal), columns=("Per sweep", "Motion")
    )
    if "lyapunov" not in panels:
        view = replace(view, offer=also_showing(scene, "lyapunov").offer("Watch λ converge"))
    if scene.preview:
        return replace(view, readings=[Row("Exponent λ", "…", "…")])
    steps = studies.exponent_steps(look.model, 1)[:2][-1]
    exponent = looks.measured(Look(look.model), "lyapunov", {"count": 1, "steps": steps}, {})
    units, sweeps = list(ring_pictures.loop_units(look.seen)), ring_pictures.loop_sweeps(look.seen)
    return scripted(
        replace(
            view,
            readings=[Row("Exponent λ", *exponent.readings[0][1:3])],
            quantities=["lyapunov"],
            numbers=exponent.numbers,
        ),
        look.model,
        f"run = sg.simulate(model, {sweeps}, units={units})  # run.series has a column for each",
        *measuring("lyapunov", steps=steps),
    )


PANEL = Panel(
    "units",
    "Several units",
    "The portraits of a few units. A rhythm draws loops, and chaos dissolves them.",
    draw,
    order=1.5,
    live=True,
    default=True,
    applies=is_network,
)

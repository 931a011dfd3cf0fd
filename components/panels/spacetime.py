from sgen_core.charts import View
from sgen_core.measures import ring_pictures
from sgen_core.models.network import is_network
from sgen_core.service import looks

from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import scripted


def draw(scene: Scene) -> View:
    look = scene.look
    units = ring_pictures.window(look.model, look.unit)
    return scripted(
        looks.pictured(look, ring_pictures.spacetime, look.signal),
        look.model,
        f"units = range({units[0]}, {units[-1] + 1})",
        f"run = sg.simulate(model, {ring_pictures.WINDOW_SWEEPS}, units=units)",
        f"print(run.{'output' if look.before_noise else 'series'})  # a row for each sweep",
    )


PANEL = Panel(
    "spacetime",
    "Space and time",
    "Order is a wave that travels round the ring; in chaos the stripes break up.",
    draw,
    order=3.6,
    default=True,
    applies=is_network,
)

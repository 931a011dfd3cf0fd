import numpy as np

from sgen_core.charts import Axis, Chart, Image, View
from sgen_core.models.network import is_network
from sgen_core.service import network

from ..explore.panel import Panel
from ..explore.remarks import window_of
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    units, states = network.window(scene.look) + 1, network.history(scene.look)
    image = Image(units, np.arange(len(states)), states, "S", range=(-1, 1), diverging=True)
    across = Axis("unit", (units[0] - 0.5, units[-1] + 0.5))
    chart = Chart(across, Axis("time t (sweeps)", (-0.5, len(states) - 0.5)), [image])
    return View([chart], note=window_of(scene, units))


PANEL = Panel(
    "spacetime",
    "Space and time",
    "Order is a wave that travels round the ring; in chaos the stripes break up.",
    draw,
    order=3.6,
    default=True,
    applies=is_network,
)

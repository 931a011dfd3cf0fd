import numpy as np

from sgen_core.charts import Axis, Chart, Image, View
from sgen_core.models.network import is_network
from sgen_core.service import network

from ..explore.panel import Panel
from ..explore.remarks import window_of
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    units = network.window(scene.look) + 1
    ends = units[0] - 0.5, units[-1] + 0.5
    J = network.matrix(scene.look)
    # Many modes add up next to the diagonal, which would leave the rest too pale to see.
    reach = float(np.quantile(abs(J), 0.98)) or 1.0
    image = Image(units, units, J, "J_ij", range=(-reach, reach), diverging=True)
    chart = Chart(Axis("from unit j", ends), Axis("to unit i", ends), [image], square=True)
    return View([chart], note=window_of(scene, units))


PANEL = Panel(
    "matrix",
    "Weight matrix",
    "Rows that are alike line up in diagonal stripes; each new prototype or mode blurs them.",
    draw,
    order=3.3,
    default=True,
    applies=is_network,
)

from sgen_core.charts import View
from sgen_core.measures import ring_pictures
from sgen_core.models.network import is_network
from sgen_core.service import looks

from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import scripted


def draw(scene: Scene) -> View:
    view = looks.pictured(scene.look, ring_pictures.matrix)
    return scripted(
        view, scene.model, "J = sg.weights(model)  # J[i, j] leads from j to i", "print(J)"
    )


PANEL = Panel(
    "matrix",
    "Weight matrix",
    "Rows that are alike line up in diagonal stripes; each new prototype or mode blurs them.",
    draw,
    order=3.3,
    default=True,
    applies=is_network,
)

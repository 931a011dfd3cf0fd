"""Order and chaos over a plane of two parameters. A click on a cell opens its network."""

from sgen_core.charts import View
from sgen_core.models.parameters import PARAMETERS, Parameter
from sgen_core.scans.regimes import SIDES, possible_sides
from sgen_core.service import scans

from ..explore.controls import Choice, Menu, Option
from ..explore.panel import Panel
from ..explore.scanning import exported, opening_here
from ..explore.scene import Scene

ACROSS = Parameter("across", "Across", "The map's horizontal parameter.", words=SIDES)
UP = Parameter("up", "Up", "The map's vertical parameter.", words=SIDES)
COLOUR = Parameter(
    "colour",
    "Colour",
    "The largest exponent, or the share of a unit's power that lies in one line.",
    "exponent",
    words=("exponent", "concentration"),
)
USUAL_PLANES = (("alpha", "N"), ("gamma", "gain"), ("phi", "beta"), ("gain", "N"))


def complete(scene: Scene) -> Scene:
    possible = set(possible_sides(scene.model))
    usual = next(plane for plane in USUAL_PLANES if set(plane) <= possible)
    for parameter, other, order in ((ACROSS, UP, usual), (UP, ACROSS, usual[::-1])):
        if scene[parameter] not in possible:
            scene = scene.with_option(parameter, next(k for k in order if k != scene[other]))
    return scene


def _choices(scene: Scene) -> dict[str, str]:
    keys = possible_sides(scene.model)
    return {key: PARAMETERS[key].label.replace("_", "") for key in keys}  # a menu has no subscripts


def draw(scene: Scene) -> View:
    design = scans.map_design(scene.model, scene[ACROSS], scene[UP])
    view = opening_here(scans.regime_map(design, scene[COLOUR]), scene, design)
    return exported(view, design, "print(found.table)")


PANEL = Panel(
    "regimes",
    "Regime map",
    "Where order ends and chaos begins, with everything else held as the sliders hold it.",
    draw,
    order=26,
    controls=(Menu(Option(ACROSS), _choices), Menu(Option(UP), _choices), Choice(Option(COLOUR))),
    complete=complete,
    wide=True,
)

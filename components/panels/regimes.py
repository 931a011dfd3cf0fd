"""Order and chaos over a plane of two parameters. A click on a cell opens its network."""

import numpy as np

from sgen_core.charts import Axis, Chart, Image, View
from sgen_core.models.links import write_query
from sgen_core.models.parameters import PARAMETERS, Parameter
from sgen_core.service import network

from ..explore.controls import Choice, Menu, Option
from ..explore.panel import Panel
from ..explore.scene import Scene

SIDES = tuple(network.RANGES)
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
EXPONENT_RANGE = (-0.5, 0.5)


def complete(scene: Scene) -> Scene:
    possible = set(network.possible_sides(scene.model))
    usual = next(plane for plane in USUAL_PLANES if set(plane) <= possible)
    for parameter, other, order in ((ACROSS, UP, usual), (UP, ACROSS, usual[::-1])):
        if scene[parameter] not in possible:
            scene = scene.with_option(parameter, next(k for k in order if k != scene[other]))
    return scene


def _choices(scene: Scene) -> dict[str, str]:
    keys = network.possible_sides(scene.model)
    return {key: PARAMETERS[key].label.replace("_", "") for key in keys}  # a menu has no subscripts


def _axis(side: network.Side) -> Axis:
    """Wide enough for the whole of the first and the last cell."""
    places = np.log(side.values) if side.log else np.array(side.values)
    ends = 1.5 * places[[0, -1]] - 0.5 * places[[1, -2]]
    label = PARAMETERS[side.key].label
    low, high = np.exp(ends) if side.log else ends
    return Axis(label[0].lower() + label[1:], (low, high), side.log)


def draw(scene: Scene) -> View:
    progress = network.regimes(scene.model, scene[ACROSS], scene[UP])
    found, looking = progress.result, write_query(scene.chosen)
    links = [[f"{c.link}&{looking}" if c else scene.link for c in row] for row in found.cells]
    x, y, z = found.across.values, found.up.values, found.values(scene[COLOUR])
    if scene[COLOUR] == "exponent":
        name = "λ per sweep" if scene.model.is_ring else "λ per N + 1 steps"
        z = np.maximum(z, -99)  # −∞ would be left blank
        image = Image(x, y, z, name, range=EXPONENT_RANGE, diverging=True, links=links)
        note = "Orange is chaos, pale a loop or torus, and blue rest or a locked cycle."
    else:
        image = Image(x, y, z, "share in one line", range=(0, 1), links=links)
        note = "Bright is one sharp line, dark a broad spectrum, and blank rest."
    note += " Each cell is one short run at this seed; click it to open that network."
    chart = Chart(_axis(found.across), _axis(found.up), [image])
    return View([chart], note=note, progress=progress.fraction)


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

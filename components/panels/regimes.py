"""Order and chaos over a plane of two parameters. A click on a cell opens its network."""

from dataclasses import replace

from sgen_core.charts import View
from sgen_core.models.links import write_query
from sgen_core.models.parameters import PARAMETERS, Parameter
from sgen_core.scans.regimes import RANGES, possible_sides
from sgen_core.service import studies

from ..explore.controls import Choice, Menu, Option
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..explore.scripts import scripted, shown

SIDES = tuple(RANGES)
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
    model, across, up, looking = scene.model, scene[ACROSS], scene[UP], write_query(scene.chosen)
    view = studies.regime_map(model, across, up, scene[COLOUR])
    chart = view.charts[0].relinked(lambda link: f"{link}&{looking}" if link else scene.link)
    view = replace(view, charts=[chart], note=f"{view.note} Click it to open that network.")
    axes = studies.plane(model, across, up)
    return scripted(
        view,
        model,
        f"across = {axes[across]}",
        f"up = {axes[up]}",
        f'found = sg.scan(model, ("{across}", "{up}"), (across, up), "lyapunov", effort="quick")',
        *shown("found"),
        "print(found.table)",
    )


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

"""All the panels, controls and options that Explore has."""

from sgen_core.errors import RefusalError
from sgen_core.models.architectures import ARCH
from sgen_core.models.parameters import Parameter
from sgen_core.service.budget import PAGE_PARAMETERS

from .. import panels
from ..discovery import declared
from .answers import REVEAL
from .controls import Choice, Control, Option, Patch
from .heading import CAPTION, TITLE
from .lesson_link import PLACE
from .panel import Panel
from .prediction import PREDICTION
from .rail import DETAILS, SLIDERS, VIEWING
from .scene import Scene
from .toolbar import PIN_BUTTON, PROJECTOR, RESEED

PANELS: dict[str, Panel] = {panel.name: panel for panel in declared(panels.__name__, "PANEL")}
SHOWN = Parameter(
    "panels",
    "Panels",
    "The panels to show. A hidden one costs nothing.",
    tuple(name for name, panel in PANELS.items() if panel.default),
    words=tuple(PANELS),
    many=True,
)


class PanelChooser(Choice):
    def show(self, scene: Scene) -> Patch:
        choices = [(name, p.title) for name, p in PANELS.items() if p.applies(scene.model)]
        return {self.key: {"value": list(scene[SHOWN]), "choices": choices}}

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        shown = set(scene[SHOWN]) ^ set(SHOWN.parse(text))
        scene = scene.with_option(SHOWN, [name for name in PANELS if name in shown])
        if not shown_panels(scene):
            raise RefusalError("At least one panel must stay")
        return scene


CHOOSER = PanelChooser(Option(SHOWN))
CONTROLS: dict[str, Control] = {
    control.key: control
    for control in [
        *SLIDERS,
        *DETAILS,
        *VIEWING,
        *(RESEED, CHOOSER, PIN_BUTTON, PROJECTOR, REVEAL, PREDICTION),
        *(control for panel in PANELS.values() for control in panel.controls),
    ]
}
HIDE = Parameter(
    "hide",
    "Hidden controls",
    "Controls to leave out.",
    (),
    words=tuple(key for key in CONTROLS if key != PREDICTION.key),
    many=True,
)
OPTIONS = {
    parameter.key: parameter
    for parameter in [
        *(control.parameter for control in CONTROLS.values()),
        *(HIDE, TITLE, CAPTION, *PLACE),
    ]
    if parameter.key not in (*PAGE_PARAMETERS, ARCH.key, RESEED.key)
}


def shown_panels(scene: Scene) -> list[Panel]:
    return [p for name, p in PANELS.items() if name in scene[SHOWN] and p.applies(scene.model)]


def hideable_controls(scene: Scene) -> list[Control]:
    own = [control for panel in shown_panels(scene) for control in panel.controls]
    controls = [*SLIDERS, *DETAILS, RESEED, *VIEWING, CHOOSER, *own]
    return [control for control in controls if control.binding.applies(scene)]


def control_of(element: str) -> Control | None:
    """An element's id is its control's key, with a suffix if the control has several."""
    return CONTROLS.get(element) or CONTROLS.get(element.rpartition("-")[0])

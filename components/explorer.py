"""From a link to a scene, and from an edit to the next one. Neither can fail: they explain."""

from collections import ChainMap
from dataclasses import replace

from sgen_core.models.architectures import ARCH
from sgen_core.models.links import from_pairs, read_query, to_pairs
from sgen_core.models.model import Model
from sgen_core.models.parameters import Parameter, ParameterError
from sgen_core.service.budget import PAGE_PARAMETERS

from .controls import Choice, Control, Option, Patch
from .discovery import declared
from .rail import DETAILS, SLIDERS, VIEWING
from .scene import UNIT, Panel, Scene

PANELS: dict[str, Panel] = {
    panel.name: panel for panel in declared(f"{__package__}.panels", "PANEL")
}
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
        return scene.with_option(SHOWN, [name for name in PANELS if name in shown])


CHOOSER = PanelChooser(Option(SHOWN))
CONTROLS: dict[str, Control] = {
    control.key: control
    for control in [
        *SLIDERS,
        *DETAILS,
        *VIEWING,
        CHOOSER,
        *(control for panel in PANELS.values() for control in panel.controls),
    ]
}
OPTIONS = {
    key: control.parameter
    for key, control in CONTROLS.items()
    if key not in PAGE_PARAMETERS and key != ARCH.key
}
_DEFAULTS = {key: parameter.default for key, parameter in OPTIONS.items()}


def shown_panels(scene: Scene) -> list[Panel]:
    return [p for name, p in PANELS.items() if name in scene[SHOWN] and p.applies(scene.model)]


def open_link(link: str) -> tuple[Scene, list[str]]:
    """The scene of any text, and an alert for each value that had to be replaced."""
    try:
        pairs = read_query(link)
    except ParameterError as error:
        return open_link("")[0], [f"The {error}. Showing the default instead."]
    errors: list[ParameterError] = []
    model = _mended_model(pairs, errors)
    scene = Scene(model, _DEFAULTS)
    for key in filter(pairs.__contains__, OPTIONS):
        try:
            scene = scene.with_option(OPTIONS[key], OPTIONS[key].parse(pairs[key]))
        except ParameterError as error:
            errors.append(error)
    if model.is_ring and scene[UNIT] > model.N + 1:
        errors.append(ParameterError(UNIT.key, f"must be at most N + 1 = {model.N + 1}"))
    scene = _completed(scene)
    return scene, [f"In the link, {error}. Using {_used(scene, error.key)}." for error in errors]


def apply_edit(scene: Scene, element: str, text: str) -> tuple[Scene, list[str]]:
    """An element's id is its control's key, with a suffix if the control has several."""
    control = CONTROLS.get(element) or CONTROLS.get(element.rpartition("-")[0])
    if control is None or not control.binding.applies(scene):
        return scene, []  # made before an earlier edit took the control away
    try:
        return _completed(control.edit(scene, element, text)), []
    except ValueError as error:
        return scene, [f"{error}. Keeping {_used(scene, control.key)}."]


def patch(scene: Scene) -> Patch:
    """What every control and panel frame must show for this scene."""
    shown = shown_panels(scene)
    hidden = [panel for panel in PANELS.values() if panel not in shown]
    idle = {control.key for panel in hidden for control in panel.controls}
    patches = [control.patch(scene) for key, control in CONTROLS.items() if key not in idle]
    frames = {f"panel-{panel.name}": {"hidden": panel in hidden} for panel in PANELS.values()}
    return dict(ChainMap(frames, *patches))


def _completed(scene: Scene) -> Scene:
    scene = replace(scene, options={**_DEFAULTS, **scene.options})
    if scene[UNIT] > scene.model.N + 1:
        scene = scene.with_option(UNIT, scene.model.N + 1)
    for panel in shown_panels(scene):
        scene = panel.complete(scene)
    return scene


def _mended_model(pairs: dict[str, str], errors: list[ParameterError]) -> Model:
    """A number out of range moves to the nearest limit, and any other bad value is dropped."""
    pairs = dict(pairs)
    for key in [key for key in pairs if key in PAGE_PARAMETERS]:
        try:
            PAGE_PARAMETERS[key].parse(pairs[key])
        except ParameterError as error:
            errors.append(error)
            if nearest := _nearest_allowed(PAGE_PARAMETERS[key], pairs.pop(key)):
                pairs[key] = nearest
    while True:
        try:
            return from_pairs(pairs)
        except ParameterError as error:
            errors.append(error)
            if error.key == "gain" and "beta" not in pairs:  # these weights have no onset
                pairs.pop("gain", None)
                pairs["beta"] = "0.05"
            elif pairs.pop(error.key, None) is None:
                pairs = {}


def _nearest_allowed(parameter: Parameter, text: str) -> str:
    unlimited = replace(parameter, low=-1e300, high=1e300, many=True, number=float, words=())
    try:
        values = unlimited.parse(text)
        values = [min(max(value, parameter.low), parameter.high) for value in values]
        return parameter.format(parameter.parse(",".join(map(str, values))))
    except ParameterError:
        return ""


def _used(scene: Scene, key: str) -> str:
    if key in OPTIONS:
        value = scene.options[key]
        return "the default" if value is None else f"{key} = {OPTIONS[key].format(value)}"
    pairs = to_pairs(scene.model)
    if key in ("beta", "gain") and key not in pairs:
        key = "gain" if key == "beta" else "beta"
    return f"{key} = {pairs[key][:60] or 'none'}" if key in pairs else "the default"

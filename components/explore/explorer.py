"""From a link to a scene, and from an edit to the next one. Neither can fail: they explain."""

from dataclasses import replace
from functools import lru_cache

from sgen_core.charts import View
from sgen_core.charts.figure import markup
from sgen_core.charts.overlay import together
from sgen_core.errors import RefusalError
from sgen_core.models.architectures import ARCH
from sgen_core.models.link_keys import TRACKING, stray_keys
from sgen_core.models.links import read_query, short_enough, to_pairs, write_query
from sgen_core.models.parameters import Parameter, ParameterError
from sgen_core.service.budget import PAGE_PARAMETERS, for_the_page

from .. import panels
from ..api import explained
from ..discovery import declared
from ..lessons import Lesson
from . import lesson_card
from .compare import differences
from .controls import Choice, Control, Option, Patch
from .lesson_card import LESSON, STEP, TRIED, TWINS, find_lesson, step_link, step_of
from .mending import mended_model, mended_text
from .panel import Panel
from .rail import DETAILS, SLIDERS, VIEWING
from .scene import UNIT, Scene
from .toolbar import DISPLAY, PIN, PIN_BUTTON, PINNED_OPTIONS, PROJECTOR, RESEED, as_pin

# For an empty address. Its weights look like a wave, as those of the perceptron's example do not.
OPENING = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
NO_PANEL = "The link names no panel that this network has. Showing the usual ones."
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
        *(RESEED, CHOOSER, PIN_BUTTON, PROJECTOR),
        *(control for panel in PANELS.values() for control in panel.controls),
    ]
}
HIDE = Parameter(
    "hide", "Hidden controls", "Controls to leave out.", (), words=tuple(CONTROLS), many=True
)
OPTIONS = {
    parameter.key: parameter
    for parameter in [*(control.parameter for control in CONTROLS.values()), HIDE, LESSON, STEP]
    if parameter.key not in (*PAGE_PARAMETERS, ARCH.key, RESEED.key)
}
_DEFAULTS = {key: parameter.default for key, parameter in OPTIONS.items()}


def shown_panels(scene: Scene) -> list[Panel]:
    return [p for name, p in PANELS.items() if name in scene[SHOWN] and p.applies(scene.model)]


def hideable_controls(scene: Scene) -> list[Control]:
    own = [control for panel in shown_panels(scene) for control in panel.controls]
    controls = [*SLIDERS, *DETAILS, RESEED, *VIEWING, CHOOSER, *own]
    return [control for control in controls if control.binding.applies(scene)]


def open_link(link: str) -> tuple[Scene, list[str]]:
    """The scene of any text, and an alert for each value that had to be replaced."""
    try:
        pairs = read_query(link)
    except ParameterError as error:
        return open_link("")[0], [f"The {error}. Showing the default instead."]
    if all(map(TRACKING.fullmatch, pairs)):
        pairs = read_query(OPENING)
    errors: list[ParameterError] = []
    pairs, edits = _with_lesson(pairs, errors)
    model = mended_model(pairs, errors)
    scene = Scene(model, _DEFAULTS)
    for key in filter(pairs.__contains__, OPTIONS):
        if (text := mended_text(OPTIONS[key], pairs[key], errors)) is not None:
            scene = scene.with_option(OPTIONS[key], OPTIONS[key].parse(text))
    if model.is_ring and scene[UNIT] > model.N + 1:
        errors.append(ParameterError(UNIT.key, f"must be at most N + 1 = {model.N + 1}"))
    alerts = [] if shown_panels(scene) else [NO_PANEL]
    scene = _completed(scene)
    alerts += [f"In the link, {error}. Using {_used(scene, error.key)}." for error in errors]
    strays = stray_keys(pairs, type(model), {*OPTIONS, TRIED})
    alerts += [f"In the link, {stray}. It has no effect." for stray in strays]
    if scene[PIN]:
        pinned, faults = _open_pinned(scene[PIN], _looking(scene))
        alerts += [f"Pinned: {fault}" for fault in faults]
        scene = scene.with_option(PIN, as_pin(pinned)) if faults else scene
    for key, text in edits.items():
        scene, refusals = apply_edit(scene, key, text)
        alerts += refusals
    return scene, alerts


def _with_lesson(
    pairs: dict[str, str], errors: list[ParameterError]
) -> tuple[dict[str, str], dict[str, str]]:
    """A step's link stands for the state in the lesson's file, and maybe for its edits too."""
    if not pairs.get(LESSON.key):
        return pairs, {}
    place = {key: pairs.pop(key) for key in (LESSON.key, STEP.key) if key in pairs}
    try:
        lesson = find_lesson(place[LESSON.key])
    except ParameterError as error:
        errors.append(error)
        return pairs, {}
    steps = replace(STEP, high=len(lesson.steps))
    place[STEP.key] = mended_text(steps, place.get(STEP.key, "1"), errors) or "1"
    step = lesson.steps[steps.parse(place[STEP.key]) - 1]
    if "v" not in pairs:  # or else the student has moved on from it, and the link has everything
        pairs = {SHOWN.key: step.panel} | step.pairs | pairs
    return pairs | place, step.edits if TRIED in pairs else {}


def lesson_problems(name: str, lesson: Lesson) -> list[str]:
    """What a lesson's author should mend."""
    problems = []
    for number, step in enumerate(lesson.steps, 1):
        scene, alerts = open_link(step_link(name, number, tried="on"))
        alerts += [
            f"There is no control '{key}' to try." for key in step.edits if not _control_of(key)
        ]
        if step.panel not in [panel.name for panel in shown_panels(scene)]:
            alerts.append(f"Its link does not show a panel '{step.panel}'.")
        problems += [f"[{step.title}] {alert}" for alert in alerts]
    return problems


def pinned_scene(scene: Scene) -> Scene | None:
    """The pinned model, looked at in the same way as the present one."""
    if not scene[PIN]:
        return None
    return replace(_open_pinned(scene[PIN], _looking(scene))[0], preview=scene.preview)


def _looking(scene: Scene) -> str:
    shared = scene.chosen.keys() - {PIN.key, *PINNED_OPTIONS}
    return write_query({key: text for key, text in scene.chosen.items() if key in shared})


@lru_cache(maxsize=2)  # every panel of a frame asks
def _open_pinned(link: str, options: str) -> tuple[Scene, list[str]]:
    scene, alerts = open_link(f"{options}&{link}&pin=&lesson=")
    return scene, [alert for alert in alerts if alert != NO_PANEL]


def draw(panel: Panel, scene: Scene) -> View:
    view, pinned = explained(panel.draw, scene), pinned_scene(scene)
    view = replace(view, hint=panel.hint_over(view))
    if pinned is None:
        return view
    if not panel.applies(pinned.model):
        return together(view, View(note="Its network has no such panel."))
    return together(view, explained(panel.draw, pinned))


def _control_of(element: str) -> Control | None:
    """An element's id is its control's key, with a suffix if the control has several."""
    return CONTROLS.get(element) or CONTROLS.get(element.rpartition("-")[0])


def apply_edit(scene: Scene, element: str, text: str) -> tuple[Scene, list[str]]:
    control = _control_of(element)
    if control is None or not control.binding.applies(scene):
        return scene, []  # made before an earlier edit took the control away
    try:
        edited = control.edit(scene, element, text)
        for_the_page(edited.model)
        edited = _completed(edited)
        short_enough(edited.link)
        return edited, []
    except RefusalError as error:
        return scene, [f"{error}. Keeping {_used(scene, control.key)}."]


def patch(scene: Scene) -> Patch:
    """What every control, panel frame and notice must show for this scene."""
    shown, step, pinned = shown_panels(scene), step_of(scene), pinned_scene(scene)
    idle = {c.key for panel in PANELS.values() if panel not in shown for c in panel.controls}
    changes: Patch = {
        "page": {"data-display": scene[DISPLAY]},
        "pinned": {"html": markup(differences(scene, pinned)) if pinned else ""},
        "fixed": {"html": markup(_hidden_values(scene))},
        "explore": {"data-few": len(shown) <= 2},
        "welcome": {"hidden": bool(step)},
        **lesson_card.patch(scene),
    }
    tried = {*step.edits, *map(TWINS.get, step.edits)} if step else set()
    for key in [key for key in CONTROLS if key not in idle]:
        changes |= CONTROLS[key].patch(scene)
        frame = changes[f"{key}-control"]
        frame |= {"hidden": frame["hidden"] or key in scene[HIDE], "data-pointed": key in tried}
    for name, panel in PANELS.items():
        pointed = bool(step and step.panel == name)
        frame = changes.setdefault(f"panel-{name}", {})
        frame |= {"hidden": panel not in shown, "data-pointed": pointed}
    return changes


def _hidden_values(scene: Scene) -> str:
    """Hiding a control never hides what it is set to."""
    controls = hideable_controls(scene) if scene[HIDE] else []
    hidden = [c for c in controls if c.key in scene[HIDE] and c not in (RESEED, CHOOSER)]
    values = [
        f"{c.parameter.label}: {c.show(scene)[c.key].get('value') or scene[c.parameter]}"
        for c in hidden
    ]
    return f"Fixed by this link. {' · '.join(values)}" if values else ""


def _completed(scene: Scene) -> Scene:
    scene = replace(scene, options={**_DEFAULTS, **scene.options})
    if scene[UNIT] > scene.model.N + 1:
        scene = scene.with_option(UNIT, scene.model.N + 1)
    if not shown_panels(scene):
        scene = scene.with_option(SHOWN, SHOWN.default)
    for panel in shown_panels(scene):
        scene = panel.complete(scene)
    return scene


def _used(scene: Scene, key: str) -> str:
    if key in OPTIONS:
        value = scene.options[key]
        return "the default" if value in (None, "") else f"{key} = {OPTIONS[key].format(value)}"
    pairs = to_pairs(scene.model)
    if key in ("beta", "gain") and key not in pairs:
        key = "gain" if key == "beta" else "beta"
    return f"{key} = {pairs[key][:60] or 'none'}" if key in pairs else "the default"

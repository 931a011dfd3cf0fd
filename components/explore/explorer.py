"""From a link to a scene, and from an edit to the next one. Neither can fail: they explain."""

from dataclasses import replace
from functools import lru_cache

from sgen_core.charts import View
from sgen_core.charts.figure import markup
from sgen_core.charts.overlay import together
from sgen_core.errors import RefusalError
from sgen_core.models.link_keys import TRACKING, stray_keys
from sgen_core.models.links import read_query, short_enough, to_pairs, write_query
from sgen_core.models.parameters import ParameterError
from sgen_core.service.budget import for_the_page

from ..api import explained
from ..lessons import Step
from . import fixed, heading, lesson_card
from .answers import ANSWERS, are_hidden, state_of
from .catalogue import CONTROLS, HIDE, OPTIONS, PANELS, SHOWN, control_of, shown_panels
from .compare import differences
from .controls import Patch
from .lesson_link import ROOM, TRIED, is_asking, step_of, with_lesson
from .mending import mended_model, mended_text
from .panel import Panel
from .scene import UNIT, Scene
from .toolbar import DISPLAY, PIN, PINNED_OPTIONS, as_pin

# For an empty address. Its weights look like a wave, as those of the perceptron's example do not.
OPENING = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
NO_PANEL = "The link names no panel that this network has. Showing the usual ones."
_BESIDE_THE_STATE = (ROOM, heading.TITLE.key, heading.CAPTION.key)
_DEFAULTS = {key: parameter.default for key, parameter in OPTIONS.items()}


def open_link(link: str) -> tuple[Scene, list[str]]:
    """The scene of any text, and an alert for each value that had to be replaced."""
    try:
        pairs = read_query(link)
    except ParameterError as error:
        return open_link("")[0], [f"The {error}. Showing the default instead."]
    if all(TRACKING.fullmatch(key) or key in _BESIDE_THE_STATE for key in pairs):
        pairs = read_query(OPENING) | pairs
    errors: list[ParameterError] = []
    pairs, edits, alerts = with_lesson(pairs, errors)
    model = mended_model(pairs, errors)
    scene = Scene(model, _DEFAULTS)
    for key in filter(pairs.__contains__, OPTIONS):
        if (text := mended_text(OPTIONS[key], pairs[key], errors)) is not None:
            scene = scene.with_option(OPTIONS[key], OPTIONS[key].parse(text))
    if model.is_ring and scene[UNIT] > model.N + 1:
        errors.append(ParameterError(UNIT.key, f"must be at most N + 1 = {model.N + 1}"))
    alerts += [] if shown_panels(scene) else [NO_PANEL]
    scene = _completed(scene, errors)
    alerts += [f"In the link, {error}. Using {_used(scene, error.key)}." for error in errors]
    strays = stray_keys(pairs, type(model), {*OPTIONS, TRIED, ROOM})
    alerts += [f"In the link, {stray}. It has no effect." for stray in strays]
    if scene[PIN]:
        pinned, faults = _open_pinned(scene[PIN], _looking(scene))
        alerts += [f"Pinned: {fault}" for fault in faults]
        scene = scene.with_option(PIN, as_pin(pinned)) if faults else scene
    if edits:
        scene, refusals = _tried(scene, edits, may_pin=PIN.key not in pairs)
        alerts += refusals
    return scene, alerts


def _tried(scene: Scene, edits: dict[str, str], may_pin: bool) -> tuple[Scene, list[str]]:
    """After a lesson's edits, with the state before them pinned if a panel can show both."""
    before, alerts = as_pin(scene), []
    for key, text in edits.items():
        scene, refusals = applied(scene, key, text)
        alerts += refusals
    can_compare = any(panel.name != "playback" for panel in shown_panels(scene))
    if may_pin and can_compare and as_pin(scene) != before:
        scene = scene.with_option(PIN, before)
    return scene, alerts


def pinned_scene(scene: Scene) -> Scene | None:
    """The pinned model, looked at in the same way as the present one."""
    if not scene[PIN]:
        return None
    pinned = _open_pinned(scene[PIN], _looking(scene))[0]
    return replace(pinned.with_option(ANSWERS, scene[ANSWERS]), preview=scene.preview)


def _looking(scene: Scene) -> str:
    shared = scene.chosen.keys() - {PIN.key, *PINNED_OPTIONS}
    return write_query({key: text for key, text in scene.chosen.items() if key in shared})


@lru_cache(maxsize=2)  # every panel of a frame asks
def _open_pinned(link: str, options: str) -> tuple[Scene, list[str]]:
    scene, alerts = open_link(f"{options}&{link}&pin=&lesson=")
    return scene, [alert for alert in alerts if alert != NO_PANEL]


def draw(panel: Panel, scene: Scene) -> View:
    view, pinned = explained(panel.view, scene), pinned_scene(scene)
    view = replace(view, hint="" if are_hidden(scene) else panel.hint_over(view))
    if view.offer and not _may_offer(scene, view.offer.link):
        view = replace(view, offer=None)
    if pinned is None:
        return view
    if not panel.applies(pinned.model):
        return together(view, View(note="Its network has no such panel."))
    return together(view, explained(panel.view, pinned))


def _may_offer(scene: Scene, link: str) -> bool:
    """Not the experiment that a question asks about, and no change of what is fixed."""
    if is_asking(scene):
        return False
    return not (scene[HIDE] and fixed.first_changed(scene, open_link(link)[0].model))


def apply_edit(scene: Scene, element: str, text: str) -> tuple[Scene, list[str]]:
    """A visitor's edit, which must leave alone whatever the link fixes."""
    edited, alerts = applied(scene, element, text)
    try:
        held = fixed.held(scene, edited, element)
        return (edited if held is edited else _completed(held)), alerts
    except RefusalError as error:
        return scene, [f"{error}."]


def applied(scene: Scene, element: str, text: str) -> tuple[Scene, list[str]]:
    control = control_of(element)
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
        "page": {
            "data-display": scene[DISPLAY],
            "data-lesson": bool(step),
            "data-answers": state_of(scene),
        },
        "pinned": {"html": markup(differences(scene, pinned)) if pinned else ""},
        "fixed": {"html": markup(fixed.in_words(scene))},
        "explore": {"data-few": len(shown) <= 2, "data-kept": " ".join(_kept(step))},
        "welcome": {"hidden": bool(step or scene[heading.TITLE] or scene[heading.CAPTION])},
        **heading.patch(scene),
        **lesson_card.patch(scene),
    }
    hidden = {*scene[HIDE], *([ANSWERS.key] if is_asking(scene) else [])}
    tried = lesson_card.pointed_controls(step) if step else set()
    for key in [key for key in CONTROLS if key not in idle]:
        changes |= CONTROLS[key].patch(scene)
        frame = changes[f"{key}-control"]
        frame |= {"hidden": frame["hidden"] or key in hidden, "data-pointed": key in tried}
    for name, panel in PANELS.items():
        pointed = bool(step and step.panel == name)
        frame = changes.setdefault(f"panel-{name}", {})
        frame |= {"hidden": panel not in shown, "data-pointed": pointed}
    return changes


def _kept(step: Step | None) -> list[str]:
    """The keys that outlast any jump. Answers that a step hides are hidden for that step only."""
    is_steps_own = step and ANSWERS.key in step.pairs
    return [DISPLAY.key, HIDE.key, *([] if is_steps_own else [ANSWERS.key])]


def _completed(scene: Scene, errors: list[ParameterError] | None = None) -> Scene:
    scene = replace(scene, options={**_DEFAULTS, **scene.options})
    scene = _restricted(scene, [] if errors is None else errors)
    if scene[UNIT] > scene.model.N + 1:
        scene = scene.with_option(UNIT, scene.model.N + 1)
    if not shown_panels(scene):
        scene = scene.with_option(SHOWN, SHOWN.default)
    for panel in shown_panels(scene):
        scene = panel.complete(scene)
    return scene


def _restricted(scene: Scene, errors: list[ParameterError]) -> Scene:
    """With what a lesson's step hides. The link does not say so, for it ends with the step."""
    step = step_of(scene)
    by_step = mended_text(HIDE, step.pairs.get(HIDE.key, ""), errors) if step else None
    hidden = fixed.hidden_with(f"{scene.chosen.get(HIDE.key, '')},{by_step or ''}".split(","))
    answers = "hidden" if is_asking(scene) else scene.chosen.get(ANSWERS.key, ANSWERS.default)
    return replace(scene, options={**scene.options, HIDE.key: hidden, ANSWERS.key: answers})


def _used(scene: Scene, key: str) -> str:
    if key in OPTIONS:
        value = scene.options[key]
        return "the default" if value in (None, "") else f"{key} = {OPTIONS[key].format(value)}"
    pairs = to_pairs(scene.model)
    if key in ("beta", "gain") and key not in pairs:
        key = "gain" if key == "beta" else "beta"
    return f"{key} = {pairs[key][:60] or 'none'}" if key in pairs else "the default"

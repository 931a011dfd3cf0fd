"""What a saved page holds of each state. Each part is asked for alone, a slice of work at a time.

A part is plain text by key, as a query is, so that a browser can hold the list and the server none.
"""

import base64
from collections.abc import Callable, Mapping
from typing import Any

from sgen_core.charts.figure import markup
from sgen_core.errors import RefusalError
from sgen_core.models.architectures import ARCH
from sgen_core.models.links import to_pairs
from sgen_core.models.parameters import PARAMETERS
from sgen_core.notation import format_number
from sgen_core.scans.points import SCANNED
from sgen_core.service import packing, playback
from sgen_core.service.budget import Progress
from sgen_core.service.stretch import stretch

from ..api import explained
from ..explore import lesson_card
from ..explore.controls import Patch
from ..explore.explorer import patch
from ..explore.lesson_link import CHOICE, is_asking, step_of
from ..explore.prediction import PREDICTION
from ..explore.running_routes import scenery_of, setting_of
from ..explore.scene import Scene
from ..pages.explore import panel_in_full
from .sliders import from_text, slider
from .states import opened

Part = Mapping[str, str]  # its `id` in the file, its `kind`, and what that kind needs of the others
KEYS = ("id", "kind", "link", "name", "sliders", "origin")


def record(part: Part) -> Progress[list[str]]:
    """The part's elements once it is complete. Until then, ask again."""
    kind, id = part["kind"], part["id"]
    if kind == "panel":
        view = explained(panel_in_full, part)
        return Progress(packing.stored_view(id, view) if view.progress == 1 else [], view.progress)
    if kind not in _OTHER_KINDS:
        raise RefusalError(f"a saved page has no part of the kind {kind[:40]!r}")
    return Progress(packing.stored(id, _OTHER_KINDS[kind](part)), 1)


def _controls(part: Part) -> dict[str, Any]:
    scene = opened(part["link"])
    sliders = from_text(scene, part["sliders"])
    changes = patch(scene)
    for key in SCANNED:
        changes.setdefault(f"{key}-control", {})["hidden"] = key not in sliders
    for key, stops in sliders.items():
        changes |= slider(key, stops).show(scene)
    return {"patch": changes, "choices": _choices(scene), "settings": _settings(scene, sliders)}


def _settings(scene: Scene, sliders: Mapping[str, Any]) -> str:
    """All that has no slider, as a list of terms."""
    model = scene.model
    terms = {ARCH.label: model.title}
    linked = {
        "beta",
        "gain",
        *to_pairs(model),
    }  # which leaves out the rarer ones, until they are set
    for key in filter(linked.__contains__, model.link_keys()):
        values = getattr(model, key) if PARAMETERS[key].many else [getattr(model, key)]
        if values and key not in sliders:
            texts = [format_number(v, 4) if isinstance(v, float) else str(v) for v in values]
            terms[PARAMETERS[key].label] = ", ".join(texts)
    return "".join(
        f"<dt>{markup(term)}</dt><dd>{markup(text)}</dd>" for term, text in terms.items()
    )


def _choices(scene: Scene) -> dict[str, Patch]:
    """How the lesson's card differs after each prediction, which nothing else depends on."""
    step = step_of(scene)
    if not step or is_asking(scene):
        return {}
    chosen = [scene.with_option(CHOICE, number + 1) for number in range(len(step.choices))]
    return {str(one[CHOICE]): lesson_card.patch(one) | PREDICTION.show(one) for one in chosen}


def _running(part: Part) -> dict[str, Any]:
    setting = setting_of(part)
    origin = setting_of({"link": part["origin"]}) if part["origin"] else None
    return stretch(setting, origin) | {"scenery": scenery_of(setting)}


def _sound(part: Part) -> str:
    wave = playback.sound(opened(part["link"]).look)
    return f"data:audio/wav;base64,{base64.b64encode(wave).decode()}"


_OTHER_KINDS: dict[str, Callable[[Part], Any]] = {
    "controls": _controls,
    "running": _running,
    "sound": _sound,
}

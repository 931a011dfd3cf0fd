"""A control that a link hides is fixed: no other control may change its value."""

import math
from collections.abc import Collection

from sgen_core.errors import RefusalError
from sgen_core.models.architectures import ARCH
from sgen_core.models.model import Model
from sgen_core.models.parameters import ParameterError
from sgen_core.service.budget import for_the_page

from .catalogue import CHOOSER, CONTROLS, HIDE, OPTIONS, hideable_controls
from .controls import Control
from .scene import Scene
from .toolbar import RESEED

# Controls that set the same value as another, and are hidden with it.
SECOND_CONTROLS = {"beta": "gain", "seed": RESEED.key}
HOLDING_THE_GAIN = ("N", "alpha", "gamma")  # β follows them, as in Model.changed


def hidden_with(keys: Collection[str]) -> tuple[str, ...]:
    hidden = {*keys, *(["beta"] if "gain" in keys else [])}
    hidden |= {second for first, second in SECOND_CONTROLS.items() if first in hidden}
    return tuple(key for key in CONTROLS if key in hidden)


def offered_controls(scene: Scene) -> list[Control]:
    """Those that a sender chooses among: one for each value."""
    return [c for c in hideable_controls(scene) if c.key not in SECOND_CONTROLS.values()]


def in_words(scene: Scene) -> str:
    """Hiding a control never hides what it is set to."""
    if not scene[HIDE]:
        return ""
    controls = {control.key: control for control in offered_controls(scene)}
    free = controls.keys() - scene[HIDE]
    leaders = {"beta": HOLDING_THE_GAIN, "K": ("N",)}
    values = []
    for key, control in controls.items():
        if key not in free and control is not CHOOSER:
            value = control.show(scene)[key].get("value") or scene[control.parameter]
            followed = [controls[k].parameter.label for k in leaders.get(key, ()) if k in free]
            remark = f" (it follows {' and '.join(followed)})" if followed else ""
            values.append(f"{control.parameter.label}: {value}{remark}")
    return f"Fixed by this link. {' · '.join(values)}" if values else ""


def held(before: Scene, after: Scene, element: str) -> Scene:
    """The scene after an edit, with the fixed values. Refused if it cannot have them."""
    if not before[HIDE]:
        return after
    if element == ARCH.key:
        return _carried_over(before, after)
    if key := first_changed(before, after.model):
        raise RefusalError(f"That would change {_label(key)}, which this link fixes")
    return after


def first_changed(scene: Scene, model: Model) -> str | None:
    """The first fixed parameter of the scene's model that this other one does not keep."""
    old = scene.model
    follows = {"beta": math.isclose(model.gain, old.gain, rel_tol=1e-5), "K": model.N != old.N}
    changed = (key for key in _fixed(scene) if getattr(model, key, None) != getattr(old, key))
    return next((key for key in changed if not follows.get(key)), None)


def _fixed(scene: Scene) -> list[str]:
    hidden = [c.key for c in offered_controls(scene) if c.key in scene[HIDE]]
    return [key for key in hidden if key in scene.model.link_keys()]


def _carried_over(before: Scene, after: Scene) -> Scene:
    values, model = {key: getattr(before.model, key) for key in _fixed(before)}, after.model
    if lacking := [key for key in values if key not in model.link_keys()]:
        raise RefusalError(f"That network has no {_label(lacking[0])}, which this link fixes")
    try:
        model = for_the_page(model.resized(values.get("N", model.N)).replace(**values))
    except ParameterError as error:
        raise RefusalError(f"That network cannot have what this link fixes: {error}") from error
    for key in filter(OPTIONS.__contains__, before[HIDE]):
        if key in before.chosen:
            after = after.with_option(OPTIONS[key], before[OPTIONS[key]])
    return after.with_model(model)


def _label(key: str) -> str:
    return CONTROLS[key].parameter.label

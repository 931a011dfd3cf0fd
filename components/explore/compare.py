"""How a pinned state differs from the present one."""

from sgen_core.models.architectures import ARCH
from sgen_core.models.parameters import PARAMETERS
from sgen_core.notation import format_number

from .scene import Scene


def differences(present: Scene, pinned: Scene) -> str:
    now, then = _settings(present), _settings(pinned)
    named = [
        f"{key} = {then[key]} (now {now[key]})"
        for key in then
        if now.get(key, then[key]) != then[key]
    ]
    if not named:
        return "This state is pinned. Change something, and the pinned one stays in grey."
    return f"Pinned, in grey: {'; '.join(named)}."


def _settings(scene: Scene) -> dict[str, str]:
    """By each parameter's symbol, or its label if it has none."""
    model, settings = scene.model, {ARCH.label.lower(): scene.model.title}
    for key in model.link_keys():
        *_, symbol = PARAMETERS[key].label.split()
        values = getattr(model, key) if PARAMETERS[key].many else [getattr(model, key)]
        texts = [format_number(v, 5) if isinstance(v, float) else str(v) for v in values[:8]]
        settings[key if symbol.isalpha() and len(symbol) > 2 else symbol] = (
            ", ".join(texts) or "none"
        )
    tau = scene.chosen.get("tau")
    return settings | ({"τ": tau} if tau else {})

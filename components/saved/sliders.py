"""A saved page's sliders: which values can have one, and where its stops lie."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isclose

from sgen_core.errors import RefusalError
from sgen_core.models.parameters import Parameter, ParameterError
from sgen_core.scans.ranges import Span, scannable, usual_span

from ..explore.catalogue import CONTROLS, HIDE, hideable_controls
from ..explore.controls import Control, Slider
from ..explore.explorer import apply_edit
from ..explore.scene import MODE, Scene

Stops = Mapping[str, Sequence[float]]  # by a control's key

STOPS = Parameter("stops", "Stops", "How many values each slider has.", None, int, 2, 50)
WIDE = 10  # the ratio of a range's ends, from which its stops rise by a factor and not by a step


def variable(scene: Scene) -> dict[str, Control]:
    """The controls that can have a slider: those of numbers, unless the link fixes them."""
    keys = set(scannable(scene.model)) - set(scene[HIDE])
    return {control.key: control for control in hideable_controls(scene) if control.key in keys}


def slider(key: str, stops: Sequence[float] = ()) -> Slider:
    """The live page's own, with fewer stops."""
    live = CONTROLS[key]
    if isinstance(live, Slider):
        return Slider(live.binding, stops, mark=live.mark, mark_name=live.mark_name)
    return Slider(live.binding, stops)


def value_of(scene: Scene, key: str) -> float:
    return CONTROLS[key].binding.get(scene)


def moved(scene: Scene, values: Mapping[str, float]) -> Scene:
    """With these values typed in. N goes first, since others follow it, and β last."""
    for key in sorted(values, key=lambda key: (key != "N", key in ("beta", "gain"))):
        if value_of(scene, key) != values[key]:
            scene, refusals = apply_edit(scene, key, CONTROLS[key].parameter.format(values[key]))
            if refusals:
                raise RefusalError(refusals[0].partition(". Keeping ")[0])
    if not all(isclose(value_of(scene, key), values[key], rel_tol=1e-5) for key in values):
        raise RefusalError(f"{' and '.join(values)} cannot both be varied: one sets the other")
    return scene


def chosen_stops(scene: Scene, wish: str, count: int) -> tuple[str, list[float]]:
    """The key and the stops of "sigma", "sigma=0.01:0.3" or "sigma=0,0.1,0.2"."""
    key, _, text = (part.strip() for part in wish.partition("="))
    controls = variable(scene)
    if key not in controls:
        raise ParameterError("vary", f"must be one of {', '.join(controls)}; not {key[:40]!r}")
    parameter, present = controls[key].parameter, value_of(scene, key)
    if ":" in text:
        low, high = sorted(map(parameter.parse, text.split(":", 1)))
        stops = between(key, low, high, count)
        stops = _including(stops, present) if low <= present <= high else stops
    elif "," in text:
        stops = sorted(set(replace(parameter, many=True, longest=int(STOPS.high)).parse(text)))
    elif text:
        stops = []  # one value, or a range that is written in another way
    else:
        stops = _including(_usual_stops(scene, key, count), present)
    if len(stops) < STOPS.low:
        raise ParameterError(key, "needs at least two different values, as in 1:2 or 1,2,5")
    return key, stops


def as_text(sliders: Stops) -> str:
    return " ".join(f"{key}={','.join(map(repr, stops))}" for key, stops in sliders.items())


def from_text(scene: Scene, text: str) -> Stops:
    return dict(chosen_stops(scene, wish, int(STOPS.low)) for wish in text.split())


def between(key: str, low: float, high: float, count: int) -> list[float]:
    return Span(low, high, count, log=0 < WIDE * low <= high).values(key)


def _usual_stops(scene: Scene, key: str, count: int) -> list[float]:
    """Over a scan's range, less any that this network refuses."""
    span = usual_span(scene.model, key, "escape" if key == "tau" else "", scene[MODE])
    stops = replace(span, points=count).values(key)
    return [stop for stop in stops if _is_allowed(scene, key, stop)]


def _is_allowed(scene: Scene, key: str, value: float) -> bool:
    return not apply_edit(scene, key, CONTROLS[key].parameter.format(value))[1]


def _including(stops: list[float], value: float) -> list[float]:
    """In place of the nearest, so that the page opens on the sender's very state."""
    if value in stops or len(stops) < 3:
        return sorted({*stops, value})
    nearest = min(stops[1:-1], key=lambda stop: abs(stop - value))
    return sorted({*stops, value} - {nearest})

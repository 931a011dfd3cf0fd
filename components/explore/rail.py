"""The model's controls. Any parameter in the table gets one; a few get more care."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from dash import html
from dash.development.base_component import Component

from sgen_core.models.architectures import ARCH, ARCHITECTURES
from sgen_core.models.links import from_pairs
from sgen_core.models.model import Model
from sgen_core.models.network import ModeNetwork, Network
from sgen_core.models.parameters import PARAMETERS, Parameter
from sgen_core.service.budget import PAGE_PARAMETERS

from ..view import attributes
from .controls import Box, Choice, Control, Menu, Option, Patch, Slider, geometric_stops
from .neuron_sliders import DriveSlider, GainSlider
from .scene import MODE, SIGNAL, UNIT, Scene

MOST_LISTED_MODES = 16


@dataclass(frozen=True)
class Field:
    """The binding of a model's parameter. Of a list, it binds the selected mode's entry."""

    key: str

    @property
    def parameter(self) -> Parameter:
        return replace(PAGE_PARAMETERS[self.key], many=False)

    def applies(self, scene: Scene) -> bool:
        model = scene.model
        if self.key == "rule":
            return len(model.rules) > 1
        if self.key == "phases" and isinstance(model, Network):
            return model.gamma > 1
        return self.key in model.link_keys() and getattr(model, self.key) != ()

    def get(self, scene: Scene) -> Any:
        value = getattr(scene.model, self.key)
        return value[self._place(scene, value)] if isinstance(value, tuple) else value

    def set(self, scene: Scene, value: Any) -> Scene:
        old = getattr(scene.model, self.key, None)
        if isinstance(old, tuple):
            at = self._place(scene, old)
            value = (*old[:at], value, *old[at + 1 :])
        model = scene.model.changed(self.key, value)
        if self.key != "beta" and model.beta != scene.model.beta and model.gain:
            model = model.replace(gain=float(f"{model.gain:.6g}"))  # for a readable link
        return scene.with_model(model)

    def _place(self, scene: Scene, values: tuple[Any, ...]) -> int:
        """An output weight is that of the selected mode's hidden unit."""
        if self.key == "out":
            return _selected(scene, _wave_numbers(scene.model)) // _group(scene.model)
        return _selected(scene, values)


def _group(model: Model) -> int:
    """How many modes come and go together: those of a hidden unit."""
    return getattr(model, "per_unit", 1)


def _selected(scene: Scene, values: tuple[Any, ...]) -> int:
    return min(scene[MODE], len(values)) - 1


class Gain(Field):
    """β as a multiple of the onset of a large network."""

    def applies(self, scene: Scene) -> bool:
        return math.isfinite(scene.model.beta_c)

    def get(self, scene: Scene) -> Any:
        return float(f"{scene.model.gain:.6g}")

    def set(self, scene: Scene, value: Any) -> Scene:
        return scene.with_model(scene.model.replace(gain=value))


class Architecture(Field):
    @property
    def parameter(self) -> Parameter:
        return ARCH

    def applies(self, scene: Scene) -> bool:
        return True

    def set(self, scene: Scene, value: Any) -> Scene:
        """Each architecture opens on its example, seen afresh but through the same panels."""
        kept = {key: text for key, text in scene.chosen.items() if key in scene.KEPT}
        options = {key: value for key, value in scene.options.items() if key in scene.KEPT}
        return replace(scene, model=from_pairs({"arch": value}), options=options, chosen=kept)


class ModeList(Choice):
    """The list of modes: choose the one to edit, add one, or remove the chosen one."""

    def parts(self) -> list[Any]:
        buttons = [
            html.Button(sign, id=f"mode-{verb}", **attributes(data_act=verb, aria_label=label))
            for sign, verb, label in (
                ("+", "add", "Add a mode"),
                ("−", "remove", "Remove this mode"),
            )
        ]
        return [*super().parts(), html.Div(buttons, className="pair")]

    def show(self, scene: Scene) -> Patch:
        K = _wave_numbers(scene.model)
        at = _selected(scene, K)
        listed = dict.fromkeys([*range(min(len(K), MOST_LISTED_MODES)), at])
        return {
            "mode": {"value": str(at + 1), "choices": [(str(m + 1), str(K[m])) for m in listed]},
            "mode-add": {"disabled": len(K) + _group(scene.model) > _most_modes(scene.model)},
            "mode-remove": {"disabled": len(K) == _group(scene.model)},
        }

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        if element == self.key:
            return super().edit(scene, element, text)
        model, K = scene.model, _wave_numbers(scene.model)
        size, is_added = _group(model), element == "mode-add"
        groups, at = len(K) // size, _selected(scene, K) // size
        lists = {key: getattr(model, key) for key in model.link_keys() if PARAMETERS[key].many}
        changes: dict[str, Any] = {}
        for key, values in lists.items():
            each = len(values) // groups
            first, end = at * each, (at + 1) * each
            changes[key] = values + values[first:end] if is_added else values[:first] + values[end:]
        if is_added:
            for _ in range(size):
                K = (*K, _free_wave_number(K, model.N))
            changes["K"], at = K, groups
        else:
            changes["start"], at = "random", max(at - 1, 0)
        return scene.with_model(model.replace(**changes)).with_option(MODE, at * size + 1)


def _wave_numbers(model: Model) -> tuple[int, ...]:
    return getattr(model, "K", ())


def _most_modes(model: Model) -> int:
    has_one = isinstance(model, ModeNetwork) and "alpha" not in model.link_keys()
    return 1 if has_one else MOST_LISTED_MODES


def _free_wave_number(K: tuple[int, ...], N: int) -> int:
    """In the widest gap below N/2, and off its centre so as not to be a harmonic."""
    taken = sorted({0, N / 2, *(min(k % N, -k % N) for k in K)})
    low, high = max(pairwise(taken), key=lambda gap: gap[1] - gap[0])
    return round(low + 0.42 * (high - low))


class WaveNumberSlider(Slider):
    """It ends at N/2, past which a wave is the mirror image of a slower one."""

    def stops_in(self, scene: Scene) -> Sequence[float]:
        return range(scene.model.N // 2 + 1)


class TransferChoice(Choice):
    """Its group unfolds whenever the neuron is not the usual one, so that no link hides that."""

    def show(self, scene: Scene) -> Patch:
        model = scene.model
        is_unusual = model.transfer != "tanh" or model.bias or model.drive
        return super().show(scene) | ({"the-neuron": {"open": True}} if is_unusual else {})


def _onset_in_phase(scene: Scene) -> float:
    """The unit of the β slider. It follows N but not φ, so that φ moves the mark, not the thumb."""
    model = scene.model
    if "phi" in model.link_keys():
        model = model.replace(phi=0)
    return model.beta_c if math.isfinite(model.beta_c) else 2 / model.N


def _starts(scene: Scene) -> dict[str, str]:
    count = min(len(scene.model.resonances), MOST_LISTED_MODES)
    starts = ["random", *range(1, count + 1), scene.model.start]
    return {str(start): f"on mode {start}" if start != "random" else "random" for start in starts}


def _plain_control(parameter: Parameter) -> Control:
    field = Field(parameter.key)
    if parameter.slider:
        low, high = parameter.slider
        if parameter.number is int:
            return Slider(field, range(int(low), int(high) + 1))
        return Slider(field, [round(low + (high - low) * step / 100, 6) for step in range(101)])
    return Box(field) if parameter.number else Choice(field)


SIZES = [*range(4, 100), *range(100, 500, 5), *geometric_stops(500, 10_000, 1.06)]
SLIDERS: list[Control] = [
    Menu(Architecture("arch"), lambda _: {key: arch.title for key, arch in ARCHITECTURES.items()}),
    Slider(Field("N"), SIZES),
    GainSlider(
        Field("beta"),
        geometric_stops(0.4, 12, 1.01, digits=4),
        scale=_onset_in_phase,
        mark=lambda scene: scene.model.onset,
        mark_name="onset β_c",
    ),
    WaveNumberSlider(Field("K"), ()),
    Slider(Field("phi"), [step / 100 for step in range(-100, 101)]),
    Slider(Field("sigma"), [0, *geometric_stops(0.001, 1, 1.06)]),
    *(_plain_control(parameter) for parameter in PARAMETERS.values() if parameter.slider),
]
_SPECIAL: dict[str, Control] = {
    "R": Slider(Field("R"), [step / 100 for step in range(201)]),
    "gain": Box(Gain("gain")),
    "start": Menu(Field("start"), _starts),
}
NEURON: list[Control] = [
    TransferChoice(Field("transfer")),
    Slider(Field("bias"), [step / 50 for step in range(-100, 101)]),
    Slider(Field("drive"), [0, *geometric_stops(0.01, 3, 1.06)]),
    DriveSlider(Field("drive_k"), ()),
]
MORE: list[Control] = [
    ModeList(
        Option(replace(MODE, label="Modes, by K"), lambda scene: bool(_wave_numbers(scene.model)))
    ),
    *(
        _SPECIAL.get(key) or _plain_control(parameter)
        for key, parameter in PARAMETERS.items()
        if key not in {control.key for control in (*SLIDERS, *NEURON)}
    ),
]
DETAILS = [*NEURON, *MORE]
VIEWING: list[Control] = [
    Choice(Option(SIGNAL)),
    Box(Option(UNIT, lambda scene: scene.model.is_ring)),
]


def group(title: str, controls: list[Control], *more: Component) -> Component:
    children = [*(control.layout() for control in controls), *more]
    name = title.lower().replace(" ", "-")
    return html.Details([html.Summary(title), html.Div(children)], id=name, className="group")

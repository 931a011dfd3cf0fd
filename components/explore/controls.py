"""Kinds of control. Each lays itself out once, shows any scene by a patch, and applies an edit.

A patch maps an element's id to its `value`, `choices`, inner `html` or attributes. The
browser reports an edit as the element's id and its value.
"""

import bisect
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Protocol

from dash import html
from dash.development.base_component import Component

from sgen_core.models.parameters import Parameter

from ..view import attributes, rich
from .scene import Scene

Patch = dict[str, dict[str, Any]]


class Text(Parameter):
    """An option that holds any text, which whoever uses it checks."""

    @property
    def allowed(self) -> str:
        return "text"

    def check(self, value: Any) -> str:
        return str(value)

    def parse(self, text: str) -> str:
        return text


class Binding(Protocol):
    """Where a control's value lives in a scene."""

    @property
    def parameter(self) -> Parameter: ...

    def applies(self, scene: Scene) -> bool: ...

    def get(self, scene: Scene) -> Any: ...

    def set(self, scene: Scene, value: Any) -> Scene: ...


@dataclass(frozen=True)
class Option:
    """The binding of a parameter that belongs to the page, not to the model."""

    parameter: Parameter
    applies: Callable[[Scene], bool] = lambda scene: True

    def get(self, scene: Scene) -> Any:
        return scene[self.parameter]

    def set(self, scene: Scene, value: Any) -> Scene:
        return scene.with_option(self.parameter, value)


@dataclass(frozen=True)
class Control:
    binding: Binding

    @cached_property
    def parameter(self) -> Parameter:
        return self.binding.parameter

    @cached_property
    def key(self) -> str:
        return self.parameter.key

    @property
    def look(self) -> str:
        """Its class in the styles."""
        return type(self).__name__.lower()

    def layout(self) -> Component:
        return html.Div(
            self.parts(),
            id=f"{self.key}-control",
            className=f"control {self.look}",
            title=self.parameter.help,
            hidden=True,
        )

    def patch(self, scene: Scene) -> Patch:
        applies = self.binding.applies(scene)
        return {f"{self.key}-control": {"hidden": not applies}} | (
            self.show(scene) if applies else {}
        )

    def parts(self) -> list[Any]:
        raise NotImplementedError

    def show(self, scene: Scene) -> Patch:
        return {self.key: {"value": self.parameter.format(self.binding.get(scene))}}

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        return self.binding.set(scene, self.parameter.parse(text))

    def label(self, target: str) -> Component:
        return html.Label(rich(self.parameter.label), htmlFor=target, id=f"{self.key}-label")


def native_input(**native: Any) -> Component:
    """A place for the browser's own input. Dash's costs React 7 ms in every frame of a drag."""
    return html.Span(className="field", **attributes(data_input=json.dumps(native)))


class Box(Control):
    """An exact value. Never of type number, which the mouse wheel would edit."""

    def parts(self) -> list[Any]:
        return [self.label(self.key), self.box()]

    def box(self) -> Component:
        return native_input(id=self.key, type="text", autocomplete="off", spellcheck="false")


@dataclass(frozen=True)
class Slider(Box):
    """Moves along `stops`, so that every arrow press changes the value; a box takes any other."""

    stops: Sequence[float]
    _: KW_ONLY
    scale: Callable[[Scene], float] | None = None  # the unit of the stops
    mark: Callable[[Scene], float] | None = None
    mark_name: str = ""

    @property
    def look(self) -> str:
        return "slider"

    def parts(self) -> list[Any]:
        slider = native_input(id=f"{self.key}-slider", type="range")
        mark = html.Span(rich(self.mark_name), id=f"{self.key}-mark", className="mark", hidden=True)
        return [
            self.label(f"{self.key}-slider"),
            self.box(),
            html.Div([slider, mark], className="track"),
        ]

    def show(self, scene: Scene) -> Patch:
        value, unit = self.binding.get(scene), self._unit(scene)
        text = self.parameter.format(value)
        text = text if len(text) <= 8 else f"{value:.4g}"
        stops = self.stops_in(scene)
        patch: Patch = {
            self.key: {"value": text, "aria-label": f"{self.parameter.label}, exact value"},
            f"{self.key}-slider": {
                "max": len(stops) - 1,
                "value": str(round(_place(value / unit, stops))),
                "role": "slider",
                "aria-valuemin": min(value, stops[0] * unit),
                "aria-valuemax": max(value, stops[-1] * unit),
                "aria-valuenow": value,
                "aria-valuetext": text,
            },
        }
        if self.mark:
            mark = self.mark(scene) / unit
            style = f"--at: {_place(mark, stops) / (len(stops) - 1):.4f}"
            beyond = "left" if mark < stops[0] else "right" if mark > stops[-1] else ""
            patch[f"{self.key}-mark"] = {
                "hidden": math.isinf(mark),
                "style": style,
                "data-beyond": beyond,
            }
        return patch

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        if element == self.key:
            return super().edit(scene, element, text)
        stops = self.stops_in(scene)
        value = stops[Parameter(self.key, "", "", number=int, high=len(stops) - 1).parse(text)]
        value = float(f"{value * self._unit(scene):.4g}") if self.scale else value
        return self.binding.set(scene, self.parameter.check(value))

    def stops_in(self, scene: Scene) -> Sequence[float]:
        return self.stops

    def _unit(self, scene: Scene) -> float:
        return self.scale(scene) if self.scale else 1


def _place(value: float, stops: Sequence[float]) -> float:
    upper = min(max(bisect.bisect(stops, value), 1), len(stops) - 1)
    low, high = stops[upper - 1 : upper + 1]
    return upper - 1 + min(max((value - low) / (high - low), 0), 1)


def geometric_stops(low: float, high: float, ratio: float, digits: int = 2) -> list[float]:
    """From low to high in steps of about this ratio, rounded to so many significant digits."""
    stops = {high}
    while low < high:
        stops.add(float(f"{low:.{digits}g}"))
        low *= ratio
    return sorted(stops)


@dataclass(frozen=True)
class Choice(Control):
    """A row of buttons, one of them pressed."""

    choices: Callable[[Scene], dict[str, str]] | None = None  # labels by value

    def parts(self) -> list[Any]:
        name = html.Span(rich(self.parameter.label), id=f"{self.key}-label")
        return [
            name,
            html.Div(id=self.key, role="group", **attributes(aria_labelledby=f"{self.key}-label")),
        ]

    def show(self, scene: Scene) -> Patch:
        words = {word: word.replace("-", " ") for word in self.parameter.words}
        choices = self.choices(scene) if self.choices else words
        return {self.key: super().show(scene)[self.key] | {"choices": list(choices.items())}}


class Menu(Choice):
    def parts(self) -> list[Any]:
        return [self.label(self.key), html.Select(id=self.key)]


class Switch(Control):
    """For a parameter whose words are "off" and "on"."""

    def parts(self) -> list[Any]:
        return [html.Button(rich(self.parameter.label), id=self.key, role="switch")]

    def show(self, scene: Scene) -> Patch:
        on = self.binding.get(scene) == "on"
        return {self.key: {"aria-checked": str(on).lower(), "data-edit": "off" if on else "on"}}


def switch_parameter(key: str, label: str, help: str, default: str = "off") -> Parameter:
    return Parameter(key, label, help, default, words=("off", "on"))

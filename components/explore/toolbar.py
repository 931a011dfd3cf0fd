"""Explore's buttons in the masthead."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from sgen_core.models.links import to_pairs, write_query
from sgen_core.models.parameters import PARAMETERS, Parameter

from ..view import attributes
from .controls import Control, Option, Patch, Text
from .rail import Field
from .scene import Scene

PIN = Text("pin", "Pin", "Keep this state, in grey, to compare others with. Holds its link.", "")
PINNED_OPTIONS = ("tau", "tie", "unit")  # the pinned model keeps these, and shares all others
DISPLAY = Parameter(
    "display",
    "Projector",
    "Large type and thick traces; or, embedded, no masthead.",
    "normal",
    words=("normal", "projector", "embed"),
)
NEW_SEED = Parameter(
    "reseed", "New seed", "Draw the noise, the start and any random weights anew.", number=int
)


def as_pin(scene: Scene) -> str:
    own = {key: value for key, value in scene.chosen.items() if key in PINNED_OPTIONS}
    return write_query(to_pairs(scene.model) | own)


class Button(Control):
    def parts(self) -> list[Any]:
        return [html.Button(self.parameter.label, id=self.key, **attributes(data_act=""))]


class Pin(Button):
    def show(self, scene: Scene) -> Patch:
        return {self.key: {"aria-pressed": str(bool(scene[PIN])).lower()}}

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        return scene.with_option(PIN, "" if scene[PIN] else as_pin(scene))


class Projector(Button):
    def show(self, scene: Scene) -> Patch:
        return {self.key: {"aria-pressed": str(scene[DISPLAY] == "projector").lower()}}

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        return scene.with_option(
            DISPLAY, "normal" if scene[DISPLAY] == "projector" else "projector"
        )


class NewSeed(Button):
    def show(self, scene: Scene) -> Patch:
        return {}

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        seed = (scene.model.seed + 1) % int(PARAMETERS["seed"].high)
        return Field("seed").set(scene, seed)


PIN_BUTTON, PROJECTOR, RESEED = (
    Pin(Option(PIN)),
    Projector(Option(DISPLAY)),
    NewSeed(Option(NEW_SEED)),
)


def actions() -> list[Component]:
    listen = html.Button(
        "Listen", id="listen", title="Hear the series", **attributes(aria_pressed="false")
    )
    presets = html.Button("Presets", **attributes(data_dialog="presets"))
    lead = html.Button(
        "Lead", id="lead", title="Let a class follow this page", **attributes(aria_pressed="false")
    )
    return [presets, PIN_BUTTON.layout(), listen, PROJECTOR.layout(), lead]

"""The switch that opens the weights for drawing, and the edits that drawing makes."""

import json
from dataclasses import replace

from dash.development.base_component import Component

from sgen_core.models.parameters import Parameter, ParameterError
from sgen_core.service import playback

from .controls import Option, Patch, Switch, switch_parameter
from .scene import MODE, Scene

DRAW = switch_parameter(
    "draw", "Draw the weights", "Open the weights, and their spectrum, to draw."
)
LARGEST_DRAWING = 400  # N: a pixel or so for each weight
HEIGHT = Parameter(DRAW.key, "", "", number=float, low=-1e6, high=1e6)


class WeightEditor(Switch):
    """A stroke is "place:height,…": of `draw-points`, delays j; of `draw-bars`, wave numbers K."""

    def layout(self) -> Component:
        return Switch(self.binding).layout()

    def show(self, scene: Scene) -> Patch:
        shown = ""
        if scene[DRAW] == "on" and scene.model.N > LARGEST_DRAWING:
            shown = json.dumps({"note": f"To draw the weights, make N {LARGEST_DRAWING} or less."})
        elif scene[DRAW] == "on":
            shown = json.dumps(playback.drawing(scene.look))
        return super().show(scene) | {
            "weight-editor": {"hidden": not shown, "data-shown": shown},
            "panel-playback": {"data-drawing": bool(shown)},
        }

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        if element == self.key:
            return super().edit(scene, element, text)
        N, are_bars = scene.model.N, element == "draw-bars"
        if N > LARGEST_DRAWING:
            raise ParameterError("N", f"must be at most {LARGEST_DRAWING} for drawing")
        place = replace(HEIGHT, number=int, low=int(not are_bars), high=N // 2 if are_bars else N)
        pairs = (part.partition(":") for part in text.split(","))
        stroke = {place.parse(at): HEIGHT.parse(height) for at, _, height in pairs}
        return scene.with_model(playback.drawn(scene.look, stroke, are_bars)).with_option(MODE, 1)


EDITOR = WeightEditor(Option(DRAW))

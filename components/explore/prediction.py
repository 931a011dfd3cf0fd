"""The choices of a lesson's question. The first that is pressed stands."""

from dash import html
from dash.development.base_component import Component

from ..view import attributes
from .controls import Control, Option, Patch
from .lesson_link import CHOICE, LESSON, STEP, find_lesson, is_asking, question_name, step_of
from .scene import Scene


class Prediction(Control):
    def layout(self) -> Component:
        named = attributes(aria_labelledby="lesson-question")
        return html.Div(html.Div(id=self.key, role="group", **named), id=f"{self.key}-control")

    def show(self, scene: Scene) -> Patch:
        lesson = find_lesson(scene[LESSON])
        buttons = [
            f'<button data-edit="{number}"><span>{lesson.prose.line(choice)}</span><b></b></button>'
            for number, choice in enumerate(lesson.steps[scene[STEP] - 1].choices, 1)
        ]
        return {
            self.key: {
                "html": "".join(buttons),
                "value": str(scene[CHOICE]),
                "data-question": question_name(scene[LESSON], scene[STEP]),
                "data-closed": not is_asking(scene),
            }
        }

    def edit(self, scene: Scene, element: str, text: str) -> Scene:
        return super().edit(scene, element, text) if is_asking(scene) else scene


def _has_choices(scene: Scene) -> bool:
    step = step_of(scene)
    return bool(step and step.choices)


PREDICTION = Prediction(Option(CHOICE, _has_choices))

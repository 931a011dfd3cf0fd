"""The card that leads a student through a lesson's step, above the panels."""

from dash import html
from dash.development.base_component import Component

from sgen_core.charts.figure import markup
from sgen_core.errors import RefusalError
from sgen_core.models.links import write_query
from sgen_core.models.parameters import Parameter, ParameterError

from ..lessons import Lesson, Step, lesson_files, read_lesson
from ..view import attributes
from .controls import Patch, Text
from .scene import Scene

LESSON = Text("lesson", "Lesson", "The lesson being followed: its file's name.", "")
STEP = Parameter("step", "Step", "The lesson's step.", 1, int, 1, 999)
# Controls that do the same job as one that a step asks for.
TWINS = {"gain": "beta", "seed": "reseed"}
TRIED = "tried"  # in a step's link: with the change that the student is asked to try


def find_lesson(name: str) -> Lesson:
    path = lesson_files().get(name)
    if path is None:
        raise ParameterError("lesson", f"must be one that this server has, not {name[:40]!r}")
    try:
        return read_lesson(path)
    except RefusalError as error:
        raise ParameterError("lesson", f"cannot be read ({error})") from error


def step_of(scene: Scene) -> Step | None:
    return find_lesson(scene[LESSON]).steps[scene[STEP] - 1] if scene[LESSON] else None


def step_link(name: str, number: int, **more: str) -> str:
    return write_query({"lesson": name, "step": str(number)} | more)


def layout() -> Component:
    def button(name: str, label: str) -> Component:
        return html.Button(label, id=f"lesson-{name}")

    return html.Section(
        [
            html.P(id="lesson-place"),
            html.Div(
                [html.H2(id="lesson-title"), html.P(id="lesson-text")],
                **attributes(aria_live="polite"),
            ),
            html.Div(
                [html.H3("Predict, then try it"), html.P(id="lesson-question")], id="lesson-task"
            ),
            html.Details(
                [html.Summary("What happens, and why"), html.P(id="lesson-answer")],
                id="lesson-reveal",
            ),
            html.Div(
                [
                    button("back", "Back"),
                    button("try", "Do it for me"),
                    button("next", "Next"),
                    button("leave", "Leave"),
                ],
                className="steps",
            ),
        ],
        id="lesson",
        hidden=True,
        **attributes(aria_label="Lesson"),
    )


def patch(scene: Scene) -> Patch:
    name, number = scene[LESSON], scene[STEP]
    if not name:
        return {"lesson": {"hidden": True}}
    lesson = find_lesson(name)
    step = lesson.steps[number - 1]
    later = [*lesson_files()][[*lesson_files()].index(name) + 1 :]
    following, label = step_link(name, number + 1), "Next"
    if number == len(lesson.steps):
        following, label = step_link(later[0], 1) if later else "", "Next lesson"
    outside = scene.with_option(LESSON, "").with_option(STEP, 1).link
    pin = {key: text for key, text in scene.chosen.items() if key == "pin"}
    tried = step_link(name, number, tried="on", **pin)
    return {
        "lesson": {"hidden": False},
        "lesson-place": {"html": markup(f"{lesson.title} · {number} of {len(lesson.steps)}")},
        "lesson-title": {"html": markup(step.title)},
        "lesson-text": {"html": markup(step.text)},
        "lesson-task": {"hidden": not step.question},
        "lesson-question": {"html": markup(step.question)},
        "lesson-reveal": {"hidden": not step.answer},
        "lesson-answer": {"html": markup(step.answer)},
        "lesson-back": {"disabled": number == 1, "data-open": step_link(name, number - 1)},
        "lesson-try": {"hidden": not step.edits, "data-open": tried},
        "lesson-next": {"hidden": not following, "data-open": following, "html": label},
        "lesson-leave": {"data-open": outside},
    }

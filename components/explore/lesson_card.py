"""The card that leads a student through a lesson's step, above the panels."""

from dash import html
from dash.development.base_component import Component

from sgen_core.charts.figure import markup

from ..lessons import Lesson, Step, lesson_files
from ..view import attributes
from .catalogue import SHOWN
from .controls import Patch
from .lesson_link import CHOICE, LESSON, STEP, find_lesson, is_asking, outside_lessons, step_link
from .prediction import PREDICTION
from .scene import Scene
from .toolbar import PIN

# Controls that do the same job as one that a step asks for.
TWINS = {"gain": "beta", "seed": "reseed"}


def layout() -> Component:
    def button(name: str, label: str) -> Component:
        return html.Button(label, id=f"lesson-{name}")

    def prose(name: str) -> Component:
        return html.Div(id=f"lesson-{name}", className="prose")

    closing = html.Button("Show the tally", id="poll-close")
    poll = html.Div([html.P(id="poll-state", role="status"), closing], id="poll", hidden=True)
    return html.Section(
        [
            html.P(id="lesson-place"),
            html.Div([html.H2(id="lesson-title"), prose("text")], **attributes(aria_live="polite")),
            html.Div(
                [html.H3("Predict, then try it"), prose("question"), PREDICTION.layout(), poll],
                id="lesson-task",
            ),
            html.Details(
                [html.Summary("What happens, and why"), html.P(id="lesson-right"), prose("answer")],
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


def pointed_controls(step: Step) -> set[str]:
    return set(step.controls or [*step.edits, *(TWINS.get(key, key) for key in step.edits)])


def patch(scene: Scene) -> Patch:
    name, number = scene[LESSON], scene[STEP]
    if not name:
        return {"lesson": {"hidden": True}}
    lesson = find_lesson(name)
    step, asks = lesson.steps[number - 1], is_asking(scene)
    return {
        "lesson": {"hidden": False},
        "lesson-place": {"html": markup(f"{lesson.title} · {number} of {len(lesson.steps)}")},
        "lesson-title": {"html": markup(step.title)},
        "lesson-text": {"html": lesson.prose.paragraphs(step.text)},
        "lesson-task": {"hidden": not step.question},
        "lesson-question": {"html": lesson.prose.paragraphs(step.question)},
        "lesson-reveal": {"hidden": asks or not (step.answer or step.right)},
        "lesson-right": {"html": "" if asks else _right_choice(lesson, step, scene[CHOICE])},
        "lesson-answer": {"html": "" if asks else lesson.prose.paragraphs(step.answer)},
        "lesson-back": {"disabled": number == 1, "data-open": step_link(name, number - 1)},
        "lesson-try": {"hidden": asks or not step.edits, "data-open": _tried(scene)},
        "lesson-next": _next(name, number, lesson),
        "lesson-leave": {"data-open": outside_lessons(scene).link},
    }


def _right_choice(lesson: Lesson, step: Step, chosen: int | None) -> str:
    if not step.right:
        return ""
    verdict = "As you predicted" if chosen == step.right else "The right choice"
    return f"{verdict}: {lesson.prose.line(step.choices[step.right - 1])}"


def _tried(scene: Scene) -> str:
    kept = {key: text for key, text in scene.chosen.items() if key in (PIN.key, CHOICE.key)}
    panels = SHOWN.format(scene[SHOWN])
    return step_link(scene[LESSON], scene[STEP], tried="on", panels=panels, **kept)


def _next(name: str, number: int, lesson: Lesson) -> dict[str, str | bool]:
    link, label = step_link(name, number + 1), "Next"
    if number == len(lesson.steps):
        names = list(lesson_files())
        later = names[names.index(name) + 1 :]
        link, label = step_link(later[0], 1) if later else "", "Next lesson"
    return {"hidden": not link, "data-open": link, "html": label}

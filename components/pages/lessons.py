"""The list of lessons, and the presets."""

from collections.abc import Mapping
from pathlib import Path

from dash import html
from dash.development.base_component import Component

from sgen_core.errors import RefusalError

from ..explore import presets
from ..explore.lesson_checks import lesson_problems
from ..explore.lesson_link import step_link
from ..lessons import lesson_files, read_lesson
from ..view import rich
from . import Page

PURPOSE = "Each takes a few minutes: predict what will happen, try it, and see why."


def layout(query: Mapping[str, str]) -> Component:
    cards = [_card(name, path) for name, path in lesson_files().items()]
    return html.Div(
        [
            html.H2("Lessons"),
            html.P(PURPOSE),
            html.Ol(cards, className="lessons"),
            html.H2("Presets"),
            presets.gallery(),
        ],
        className="shelf",
    )


def _card(name: str, path: Path) -> Component:
    try:
        lesson = read_lesson(path)
    except RefusalError as error:
        return html.Li(html.P(str(error), role="alert"))
    steps = [
        html.Li(html.A(rich(step.title), href=f"./?{step_link(name, number)}"))
        for number, step in enumerate(lesson.steps, 1)
    ]
    problems = [html.P(problem, role="alert") for problem in lesson_problems(name, lesson)]
    title = html.H3(html.A(lesson.title, href=f"./?{step_link(name, 1)}"))
    return html.Li([title, html.P(rich(lesson.summary)), html.Ol(steps), *problems])


PAGE = Page("lessons", "Lessons", layout, order=1, routes=presets.routes)

"""Explore as a saved page: one experiment with its sliders, or a whole lesson."""

from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query
from sgen_core.version import VERSION

from ..explore import heading, lesson_card
from ..explore.answers import REVEAL
from ..explore.catalogue import CONTROLS, PANELS
from ..explore.lesson_link import LESSON, find_lesson
from ..explore.panel import Panel
from ..pages.explore import WELCOME
from ..view import attributes, introduction, panel_frame
from .file import Page, saved_notice
from .lesson import whole_lesson
from .parts import Part
from .sliders import as_text, slider
from .states import State, opened, varied, with_revealed

PLAYBACK = "playback"
OF_A_LESSON = (
    "A saved lesson, of states computed beforehand. Once you have predicted, “Do it for me” "
    "stands in for any control that is missing here. There is no lab book."
)
RECORDED = "A recording that plays round and round. Kick jumps to a kick made at its end."


def experiment_page(link: str, vary: Sequence[str] = (), stops: int | None = None) -> Page:
    """Quick: nothing is simulated until the page's parts are recorded."""
    scene = opened(link)
    title, caption = (scene[words] for words in (heading.TITLE, heading.CAPTION))
    if scene[LESSON]:
        if vary:
            raise RefusalError("a lesson brings its own sliders, so nothing can be varied")
        lesson, states = find_lesson(scene[LESSON]), whole_lesson(scene, stops)
        title, caption = title or lesson.title, caption or lesson.summary
    else:
        states = varied(scene, vary, stops)
    layout = _layout(states, _about(states, bool(scene[LESSON])))
    states = with_revealed(states)
    numbers = {state: number for number, state in enumerate(states)}
    described, parts = zip(*(_described(state, numbers) for state in states), strict=True)
    listen = html.Button("Listen", id="listen", hidden=True, **attributes(aria_pressed="false"))
    return Page(title, caption, layout, described, parts, actions=[listen])


def _described(state: State, numbers: dict[State, int]) -> tuple[dict[str, Any], list[Part]]:
    """The state as the browser knows it, and the parts that this names."""
    parts: list[Part] = []

    def part(kind: str, **more: str) -> str:
        id = f"{numbers[state]}-{len(parts)}"
        parts.append({"id": id, "kind": kind, "link": state.link} | more)
        return id

    described = {
        "link": state.link,
        "place": state.place,
        "presses": {element: numbers[to] for element, to in state.presses.items()},
        "slides": {element: [numbers[to] for to in row] for element, row in state.slides.items()},
        "controls": part("controls", sliders=as_text(state.sliders)),
        "views": {name: part("panel", name=name) for name in state.panels if name != PLAYBACK},
        "running": part("running", origin=state.origin) if PLAYBACK in state.panels else None,
        "sound": part("sound") if _asks_to_listen(state) else None,
    }
    return described, parts


def _asks_to_listen(state: State) -> bool:
    """A sound is as large as all the panels, so it is saved only where the words mention it."""
    step, caption = state.step, read_query(state.link).get(heading.CAPTION.key, "")
    words = [step.text, step.question, step.answer] if step else [caption]
    return any("Listen" in text for text in words)


def _about(states: list[State], is_lesson: bool) -> str:
    if is_lesson:
        return OF_A_LESSON
    sliders = "slider steps" if len(states[0].sliders) == 1 else "sliders step"
    if len(states) > 1:
        return f"A saved page: its {sliders} through {len(states)} states computed beforehand."
    return "A saved page: this state was computed beforehand."


def _layout(states: list[State], about: str) -> Component:
    keys = {key for state in states for key in state.sliders}
    shown = {name for state in states for name in state.panels}
    settings = [
        html.Summary("Settings"),
        html.Dl(id="settings"),
        html.P(f"Computed by {heading.NAME} {VERSION}."),
    ]
    rail = html.Aside(
        [
            html.Div(
                [slider(key).layout() for key in CONTROLS if key in keys], className="sliders"
            ),
            html.Details(settings, className="group", id="all-settings"),
        ],
        className="rail",
        **attributes(aria_label="Controls"),
    )
    frames = [_frame(panel) for name, panel in PANELS.items() if name in shown]
    stage = [
        heading.layout(),
        introduction(WELCOME, id="welcome", hidden=True),
        saved_notice(about, html.A("Open this state live", id="live-state")),
        REVEAL.layout(),
        html.P(id="pinned"),
        html.Div([lesson_card.layout(), *frames], className="panels"),
    ]
    return html.Div([rail, html.Div(stage, className="stage")], id="explore")


def _frame(panel: Panel) -> Component:
    hint = RECORDED if panel.name == PLAYBACK else panel.hint
    width = "panel wide" if panel.wide else "panel"
    return panel_frame(panel.name, panel.title, hint, className=width, hidden=True)

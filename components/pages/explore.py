"""Explore: the controls, the panels, and the two kinds of request that keep them current."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html
from dash.development.base_component import Component
from flask import Blueprint, Response, request

from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query
from sgen_core.service import playback
from sgen_core.service.budget import OverBudgetError
from sgen_core.service.warmup import Stage, has_reached

from .. import leading
from ..api import at_once, compiling, in_turn, json_response, shared_response
from ..explore import heading, lab_book, lesson_card, running_routes
from ..explore.answers import REVEAL
from ..explore.catalogue import CHOOSER, PANELS
from ..explore.explorer import draw, open_link
from ..explore.frames import foreseen, shared_frame
from ..explore.lesson_link import CHOICE, EDITION, step_link
from ..explore.panel import Panel
from ..explore.presets import gallery
from ..explore.rail import MORE, NEURON, SLIDERS, VIEWING, group
from ..explore.toolbar import PIN, RESEED, actions
from ..lessons import lesson_files
from ..view import attributes, dialog, introduction, panel_frame, source
from . import Page

WELCOME = "A neural network hears its own output, and finds a rhythm, or chaos."
UNCAPTIONED = (heading.TITLE.key, heading.CAPTION.key, CHOICE.key, EDITION.key)

routes = Blueprint("explore", __name__)
routes.register_blueprint(running_routes.routes)
routes.register_blueprint(leading.routes)
routes.register_blueprint(lab_book.routes)


def layout(query: Mapping[str, str]) -> Component:
    rail = html.Aside(
        [
            html.Div([control.layout() for control in SLIDERS], className="sliders"),
            html.P(id="fixed"),
            lab_book.buttons(),
            group("The neuron", NEURON),
            group("More settings", [*MORE, RESEED]),
            group("Choose panels", [*VIEWING, CHOOSER]),
        ],
        className="rail",
        **attributes(aria_label="Controls"),
    )
    frames = [lesson_card.layout(), *map(_frame, PANELS.values())]
    notices = [
        leading.follower_bar(),
        html.Div(id="alerts"),
        heading.layout(),
        _welcome(),
        REVEAL.layout(),
        html.P(id="pinned"),
    ]
    stage = html.Div([*notices, html.Div(frames, className="panels")], className="stage")
    dialogs = [dialog("presets", "Presets", gallery()), leading.lead_dialog(), lab_book.layout()]
    return html.Div([rail, stage, *dialogs], id="explore")


def _welcome() -> Component:
    first = step_link(next(iter(lesson_files())), 1)
    way = html.A(
        "Start the first lesson",
        href=f"./?{first}",
        className="button",
        **attributes(data_open=first),
    )
    return introduction(WELCOME, way, id="welcome")


def _frame(panel: Panel) -> Component:
    tools = [control.layout() for control in panel.controls]
    width = "panel wide" if panel.wide else "panel"
    return panel_frame(panel.name, panel.title, panel.hint, tools, className=width, hidden=True)


@routes.get("/frame")
def frame() -> Any:
    if not has_reached(Stage.FRAMES, wait=1.5):
        return compiling()
    return shared_response(at_once, partial(shared_frame, request.args.to_dict()))


@source("panel")
def panel_in_full(query: Mapping[str, str]) -> View:
    panel, (scene, _) = PANELS.get(query.get("name", "")), open_link(query.get("link", ""))
    if panel is None or not panel.applies(scene.model):
        raise RefusalError("This network has no such panel.")
    foreseen(scene)
    pairs = {key: text for key, text in read_query(scene.link).items() if key not in UNCAPTIONED}
    caption = "  ".join(f"{k}=({v})" if k == PIN.key else f"{k}={v}" for k, v in pairs.items())
    return replace(draw(panel, panel.complete(scene)), caption=caption)


@routes.get("/sound")
def sound() -> Response:
    scene, _ = open_link(request.args.get("link", ""))
    try:
        return Response(in_turn(lambda: playback.sound(scene.look)), mimetype="audio/wav")
    except OverBudgetError as error:
        return json_response({"failed": str(error)})


PAGE = Page("", "Explore", layout, order=0, routes=routes, actions=actions)

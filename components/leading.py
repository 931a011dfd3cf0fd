"""Leading a class and following one: their parts of the page, and their requests."""

from typing import Any

from dash import html
from dash.development.base_component import Component
from flask import Blueprint, Response, request

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query, short_enough, write_query
from sgen_core.service.rooms import Room, Showing, name_of, rooms

from .addresses import qr_code, reach_of_this_server
from .api import json_response
from .explore.lesson_link import CHOICE, LESSON, ROOM, STEP, find_lesson, question_name
from .explore.toolbar import DISPLAY
from .posted import Posted, posted
from .view import attributes, dialog

SHORTEST_KEY = 32
ONLY_HERE = "For a class on the same network, start SGen Lab with “sgen serve --classroom”."

routes = Blueprint("leading", __name__, url_prefix="/room")


def lead_dialog() -> Component:
    return dialog(
        "leading",
        "Lead a class",
        html.P(id="leading-warning", className="warning", role="status"),
        html.Img(id="leading-code", alt="QR code of the class's address", hidden=True),
        html.Div(
            [
                html.Code(id="leading-link", tabIndex=0),
                html.Button("Copy", **attributes(data_copy="leading-link")),
            ],
            className="copyable",
        ),
        html.P("Whoever opens this follows your page, for the whole class. No names are asked."),
        html.Div(
            [
                html.Button("Go on", **attributes(data_close="")),
                html.Button("End the class", id="leading-end"),
            ],
            className="steps",
        ),
    )


def follower_bar() -> Component:
    buttons = [
        html.Button("Rejoin", id="following-rejoin"),
        html.Button("Leave the class", id="following-leave"),
    ]
    return html.Div(
        [html.P(id="following-state", role="status"), *buttons], id="following", hidden=True
    )


@routes.post("/invite")
@posted
def invite(sent: Posted) -> dict[str, str]:
    """A room is on this server, wherever its other links point."""
    reach = reach_of_this_server(sent.one("address", str))
    link = f"{reach.base}?{ROOM}={name_of(_key(sent, 'key'))}"
    warning = f"This works {reach.audience}. {ONLY_HERE}" if reach.is_only_here else ""
    return {"link": link, "code": qr_code(link), "warning": warning}


@routes.post("/lead")
@posted
def lead(sent: Posted) -> dict[str, Any]:
    showing = _showing(sent)
    tally = sent.many("tally", int) if "tally" in sent else []
    room = rooms.lead(_key(sent, "key"), showing, tally if len(tally) == showing.choices else None)
    return _poll(room) | {"votes": len(room.votes)}


@routes.post("/end")
@posted
def end(sent: Posted) -> dict[str, Any]:
    rooms.close(_key(sent, "key"))
    return {}


@routes.post("/vote")
@posted
def vote(sent: Posted) -> dict[str, Any]:
    question, choice = sent.one("question", str), sent.one("choice", int)
    rooms.vote(sent.one("room", str), _key(sent, "voter"), question, choice)
    return {}


@routes.get("/follow")
def follow() -> Response:
    """The link is sent only if it has changed `since`."""
    room = rooms.find(request.args.get("room", "")[:SHORTEST_KEY])
    if room is None:
        return json_response({"isAway": True})
    link, changed, jumped, *_ = room.showing
    is_news = changed > request.args.get("since", 0, int)
    news = {"link": link, "changed": changed, "jumped": jumped} if is_news else {}
    return json_response(_poll(room) | news)


def _poll(room: Room) -> dict[str, Any]:
    """Nobody learns how the votes lie until the question is closed."""
    return {"question": room.showing.question, "poll": room.poll, "tally": room.tally}


def _key(sent: Posted, name: str) -> str:
    if len(key := sent.one(name, str)) < SHORTEST_KEY:
        raise RefusalError(f"A {name} needs at least {SHORTEST_KEY} characters.")
    return key


def _showing(sent: Posted) -> Showing:
    """Followers keep their own display, and do not see a choice that the teacher made."""
    pairs = read_query(sent.one("link", str))
    pairs.pop(DISPLAY.key, None)
    is_closed = CHOICE.key in pairs
    link = short_enough(write_query(pairs | ({CHOICE.key: "0"} if is_closed else {})))
    showing = Showing(link, sent.one("changed", int), sent.one("jumped", int))
    if not pairs.get(LESSON.key):
        return showing
    name, number = pairs[LESSON.key], STEP.parse(pairs.get(STEP.key, "1"))
    steps = find_lesson(name).steps[number - 1 : number]
    if not (steps and steps[0].choices):
        return showing
    return showing._replace(
        question=question_name(name, number), choices=len(steps[0].choices), is_open=not is_closed
    )

"""The lab book on Explore. The browser keeps the rows, and sends them with every request."""

import base64
from collections.abc import Callable
from functools import wraps
from typing import Any

from dash import html
from dash.development.base_component import Component
from flask import Blueprint, Response, copy_current_request_context, request

from sgen_core.book.book import Book
from sgen_core.book.entries import FORMAT, LONGEST_NOTE, MOST_ROWS, values_of
from sgen_core.book.handout import handout
from sgen_core.book.spreadsheet import merged, to_csv
from sgen_core.charts.figure import markup
from sgen_core.models.links import to_pairs, versioned, write_query
from sgen_core.models.parameters import ParameterError
from sgen_core.service.warmup import Stage, has_reached

from ..addresses import ADDRESS, reach_of_links
from ..api import compiling, explained, in_turn, json_response
from ..panels.escape import TAU, tau_of
from ..posted import Posted, posted
from ..view import attributes, dialog
from .answers import are_hidden
from .catalogue import SHOWN, shown_panels
from .explorer import open_link
from .rail import VIEWING
from .scene import MODE, Scene

LARGEST_FILE = 4 << 20
LARGEST_BODY = 24 << 20  # all that a browser stores, and a file
MENUS = {"y": "Plot", "x": "Against", "fit": "Fit", "series": "Series"}

routes = Blueprint("book", __name__, url_prefix="/book")


def _button(label: str, action: str, **more: Any) -> Component:
    return html.Button(label, **attributes(data_book=action), **more)


def buttons() -> Component:
    record = _button("Record", "record", title="Add this state and its readings to your lab book")
    return html.Div(
        [
            record,
            _button("Lab book", "open"),
            html.P(id="book-status", **attributes(aria_live="polite")),
        ],
        id="book-buttons",
    )


def layout() -> Component:
    """`book.mjs` fills it, and is fetched only once a button of the book is pressed."""
    menus = [
        html.Label([label, html.Select(id=f"book-{key}", name=key, **attributes(aria_label=label))])
        for key, label in MENUS.items()
    ]
    chart = html.Section(
        [html.H2("The book's chart", hidden=True), html.Div(menus), html.Div(className="view")],
        id="book-chart",
        **attributes(data_frame="0"),
    )
    words = [
        html.Label(["Title, or your name", html.Textarea(name="title", rows=1, maxLength=200)]),
        html.Label(["What you found", html.Textarea(name="remarks", rows=2, maxLength=10_000)]),
    ]
    files = [
        _button("Download to hand in", "hand_in"),
        _button("Save as CSV", "save"),
        _button("Add from a CSV", "add"),
        _button("Remove all", "clear"),
    ]
    limits = attributes(
        data_format=FORMAT,
        data_most_rows=MOST_ROWS,
        data_longest_note=LONGEST_NOTE,
        data_largest_file=LARGEST_FILE,
    )
    return dialog(
        "book",
        "Lab book",
        html.Div(id="book-alerts"),
        html.P("Press Record, and the settings and readings become a row here.", id="book-empty"),
        html.Div(html.Table(), id="book-rows", **limits),
        html.P(id="book-common"),
        html.Div(
            [
                html.P(id="book-news", role="status"),
                _button("Undo", "undo", id="book-undo", hidden=True),
            ],
            id="book-change",
        ),
        chart,
        html.Div(words, id="book-words"),
        html.Div(files, id="book-files"),
    )


@routes.get("/readings")
def readings() -> Response:
    """The numbers of the views that the page shows, so the same cache serves both."""
    if not has_reached(Stage.PANELS, wait=1.5):
        return compiling()
    scene, _ = open_link(request.args.get("link", ""))
    views = in_turn(lambda: [explained(panel.view, scene) for panel in shown_panels(scene)])
    if any(view.numbers and view.progress < 1 for view in views):
        return json_response({})
    numbers = {name: pair for view in views for name, pair in view.numbers.items()}
    if numbers.keys() & {"escape", "passage"}:  # which are of a perceptron at its own τ
        numbers[TAU.key] = tau_of(scene), None
    return json_response({"link": _own_link(scene), "values": values_of(scene.model, numbers)})


def _own_link(scene: Scene) -> str:
    """The experiment, without the lesson, the pin or the display that it was met in."""
    controls = [*VIEWING, *(one for panel in shown_panels(scene) for one in panel.controls)]
    keys = {SHOWN.key, MODE.key, *(control.key for control in controls)}
    options = {key: text for key, text in scene.chosen.items() if key in keys}
    return write_query(versioned(to_pairs(scene.model) | options))


def _posted(answer: Callable[[Book, dict[str, str]], Any]) -> None:
    """Serves a function of the book, and of the texts that are sent with it, under its name."""

    @wraps(answer)
    def of_request(sent: Posted) -> Any:
        rows, texts = sent.named("rows", str), sent.named("texts", str)
        return in_turn(copy_current_request_context(lambda: answer(Book.read(rows), texts)))

    routes.post(f"/{answer.__name__}")(posted(of_request, LARGEST_BODY))


def _as_allowed(book: Book, texts: dict[str, str]) -> Book:
    """`texts["link"]` is the page's."""
    return book.without_answers() if are_hidden(open_link(texts.get("link", ""))[0]) else book


@_posted
def show(book: Book, texts: dict[str, str]) -> dict[str, Any]:
    book = _as_allowed(book, texts)
    columns = book.listing()
    rows = [
        {"id": id, "link": entry.link, "isWaiting": entry.values is None}
        | {"cells": [markup(cells[row]) for cells in columns.values()]}
        for row, (id, entry) in enumerate(book.entries.items())
    ]
    menus = {
        f"book-{key}": {"choices": [*menu.titles.items()], "value": menu.chosen}
        for key, menu in book.menus(texts).items()
    }
    return {
        "heads": list(map(markup, columns)),
        "rows": rows,
        "unread": [{"id": id, "problem": one.problem} for id, one in book.unread.items()],
        "common": markup(book.common()),
        "menus": menus,
        "view": explained(book.view, texts).to_json(),
    }


@_posted
def hand_in(book: Book, texts: dict[str, str]) -> dict[str, str]:
    if not ADDRESS.fullmatch(site := texts.get("site", "")):
        raise ParameterError("site", "must be the address of Explore")
    return {"text": handout(_as_allowed(book, texts), texts, reach_of_links(site).base)}


@_posted
def save(book: Book, texts: dict[str, str]) -> dict[str, str]:
    # The mark tells spreadsheets that the Greek letters are UTF-8.
    return {"text": "\ufeff" + to_csv(_as_allowed(book, texts), texts.get("decimal") == ",")}


@_posted
def add(book: Book, texts: dict[str, str]) -> dict[str, Any]:
    try:
        data = base64.b64decode(texts.get("file", ""))
    except ValueError:
        raise ParameterError("file", "must be given, in base 64") from None
    changed, message = merged(book, data)
    return {"rows": {id: entry.written() for id, entry in changed.items()}, "message": message}

"""Analyze: a visitor's own series, or an example."""

import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from dash import Input, Output, State, callback, clientside_callback, ctx, dcc, html, no_update
from dash.development.base_component import Component
from flask import Blueprint, Response, request

from sgen_core.analysis.limits import MAX_BYTES, MAX_SAMPLES, check_size
from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.models.parameters import Parameter
from sgen_core.reading.options import Options, UnclearError
from sgen_core.service import shelf, uploads
from sgen_core.service.queue import BusyError
from sgen_core.studies.specimens import SPECIMENS

from ..analyze_form import BOXES, FORM, OVERRIDES, overrides_of, subject_of
from ..analyze_training import training_panels
from ..api import in_turn, json_response
from ..findings import FINDINGS, READING
from ..view import attributes, introduction, panel_frame, panel_outputs, source, source_address
from . import Page

routes = Blueprint("analyze", __name__)

PURPOSE = "Bring a series of your own, and find out if it holds a few rhythms, chaos or only noise."
COOKIE = "sgen-visitor"
FIRST_EXAMPLE = "torus"
CHOOSE = "Several columns could be the series. Choose it from the list."
BUSY = "The server is busy. Reload the page in a moment."

Data = dict[str, Any]


def layout(query: Mapping[str, str]) -> Component:
    example = query["example"] if query.get("example") in SPECIMENS else FIRST_EXAMPLE
    examples = {key: specimen.title for key, specimen in SPECIMENS.items()}
    kinds = "CSV, text, .xlsx, .npy, .npz or .wav"
    limits = f"{kinds}, up to {MAX_BYTES >> 20} MB and {MAX_SAMPLES:,} samples"
    privacy = (
        "Only this browser sees an upload. It enters no link, and expires after "
        f"{shelf.MINUTES} minutes."
    )
    drop = [html.Strong("Drop a file, or choose one"), html.Span(limits)]
    given = {key: query[key] for key in OVERRIDES if key in query}
    rail = [
        html.Label(drop, id="analyze-drop", **attributes(data_limit=MAX_BYTES)),
        html.Div(id="analyze-alerts"),
        html.P(id="analyze-status", role="status"),
        html.Button(id="analyze-back", hidden=True),
        _choice("column", "The series, likeliest first", {}, None, hidden=True),
        _group("form", "How the file is written", FORM, {}, hidden=True),
        html.Details([html.Summary("Paste numbers")], id="analyze-paste", className="group"),
        html.P(privacy, className="aside"),
        _choice("example", "Or try an example", examples, example),
        _group("overrides", "Override a choice", OVERRIDES, given),
        dcc.Store(id="analyze-opened"),
        dcc.Store(id="analyze-state"),
    ]
    panels = [
        panel_frame(name, one.title, one.hint, hidden=name == READING)
        for name, one in FINDINGS.items()
    ]
    panels += training_panels()
    shown = html.Div(panels, className="panels", id="analyze-panels")
    stage = html.Div([introduction(PURPOSE), shown], className="stage")
    aside = html.Aside(rail, className="rail", **attributes(aria_label="Series and settings"))
    return html.Div([aside, stage], id="analyze")


def _choice(
    name: str, title: str, options: Any, value: str | None, hidden: bool = False
) -> Component:
    items = dcc.RadioItems(options, value, id=f"analyze-{name}")
    return html.Fieldset([html.Legend(title), items], id=f"analyze-{name}s", hidden=hidden)


def _group(
    name: str, title: str, boxes: Mapping[str, Parameter], texts: Data, hidden: bool = False
) -> Component:
    rows = [_box(parameter, texts.get(key, "")) for key, parameter in boxes.items()]
    parts = [html.Summary(title), html.Div(rows)]
    return html.Details(
        parts, id=f"analyze-{name}", className="group", open=bool(texts), hidden=hidden
    )


def _box(parameter: Parameter, text: str) -> Component:
    name = f"analyze-{parameter.key}"
    box = dcc.Input(id=name, type="text", debounce=True, placeholder="automatic", value=text)
    return html.Div(
        [html.Label(parameter.label, htmlFor=name), box], className="control", title=parameter.help
    )


clientside_callback(
    "() => window.sgenAnalyze.start()",
    Output("analyze-opened", "data"),
    Input("analyze-drop", "id"),
)
clientside_callback(
    "(state) => window.sgenAnalyze.remember(state)",
    Input("analyze-state", "data"),
    prevent_initial_call=True,
)


@callback(
    output={
        "state": Output("analyze-state", "data"),
        "example": Output("analyze-example", "value"),
        "column": Output("analyze-column", "value"),
        "columns": Output("analyze-column", "options"),
        "no_columns": Output("analyze-columns", "hidden"),
        "no_form": Output("analyze-form", "hidden"),
        "texts": {key: Output(f"analyze-{key}", "value") for key in BOXES},
        "alert": Output("analyze-alerts", "children"),
        "no_panels": Output("analyze-panels", "hidden"),
        **panel_outputs(FINDINGS),
    },
    inputs={
        "opened": Input("analyze-opened", "data"),
        "example": Input("analyze-example", "value"),
        "column": Input("analyze-column", "value"),
        "texts": {key: Input(f"analyze-{key}", "value") for key in BOXES},
        "state": State("analyze-state", "data"),
    },
    prevent_initial_call=True,
)
def show(
    opened: Data | None, example: str | None, column: str | None, texts: Data, state: Data | None
) -> Data:
    """An example or the upload is shown, never both. The upload keeps its column and settings."""
    opened, state = opened or {}, state or {}
    upload = opened.get("upload")
    typed = {key: text.strip() for key, text in texts.items() if text and text.strip()}
    if upload and opened["show"] and opened["at"] != state.get("at"):
        example, column, typed = None, upload.get("column"), upload.get("typed", {})
    elif example:
        upload, column = state.get("upload", upload), None
        typed = typed if example == state.get("example", example) else {}
    elif ctx.triggered_id == "analyze-column":  # another series, whose scales are its own
        typed = {key: typed[key] for key in FORM if key in typed}

    columns: dict[int, str] = {}
    query, panels, problem, lines = dict(typed), [], "", ""
    try:
        if example or not upload:
            query["example"] = example = example or FIRST_EXAMPLE
            wanted = [name for name in FINDINGS if name != READING]
        else:
            menu = _menu(upload["ticket"], typed)
            columns = menu.columns
            if column not in [str(k) for k in columns]:
                column = None if menu.obvious is None else str(menu.obvious)
            query |= {"upload": upload["ticket"], "file": upload["file"][:100]}
            query |= {"column": column} if column else {}
            wanted, problem = (list(FINDINGS), "") if column else ([READING], CHOOSE)
        overrides_of(typed)
        panels = wanted
    except (RefusalError, BusyError) as error:
        problem = str(error) or BUSY
        lines = "\n".join(error.lines) if isinstance(error, UnclearError) else ""
    if upload and not example:
        upload = upload | {"column": column, "typed": typed}

    series = {key: query[key] for key in query if key not in OVERRIDES}
    search = "?" + urlencode({"example": example, **typed}, quote_via=quote) if example else ""
    return {
        "state": {"at": opened.get("at"), "upload": upload, "example": example, "search": search}
        | {"is_unread": not (example or columns), "series": "portrait" in panels and series},
        "example": example,
        "column": column,
        "columns": [{"value": str(k), "label": label} for k, label in columns.items()],
        "no_columns": len(columns) < 2,
        "no_form": bool(example),
        "texts": {key: _changed(texts[key], typed.get(key, "")) for key in BOXES},
        "alert": [html.P(problem, role="alert"), lines and html.Pre(lines)] if problem else None,
        "no_panels": not panels,
        "hidden": {name: name not in panels for name in FINDINGS},
        "sources": {
            name: source_address("analysis", panel=name, **query) if name in panels else ""
            for name in FINDINGS
        },
    }


def _changed(old: str, new: str) -> Any:
    """So that a reply does not undo what is being typed."""
    return no_update if old == new else new


def _menu(ticket: str, typed: Data) -> uploads.Menu:
    if not _is_own(ticket):
        raise RefusalError(shelf.EXPIRED)
    file = uploads.upload(ticket, Options.of(*map(typed.get, FORM)))
    return in_turn(lambda: uploads.menu(file))


def _is_own(ticket: str) -> bool:
    return uploads.is_owner(request.cookies.get(COOKIE, ""), ticket)


@source("analysis")
def finding(query: Mapping[str, str]) -> View:
    if query.get("panel") not in FINDINGS:
        raise RefusalError("There is no such panel.")
    return FINDINGS[query["panel"]].view(subject_of(query))


@routes.post("/upload")
def receive() -> Response:
    visitor, body = request.cookies.get(COOKIE) or secrets.token_urlsafe(24), request.get_data
    earlier = request.headers.get("Sgen-Replaces", "")
    try:
        check_size(request.content_length or 0)
        # Read when its turn comes, so that the files that wait are not all in memory.
        ticket = in_turn(lambda: uploads.receive(visitor, body(cache=False), earlier))
    except RefusalError as error:
        return json_response({"error": str(error)})
    response = json_response({"ticket": ticket})
    response.set_cookie(COOKIE, visitor, httponly=True, samesite="Strict")
    return response


@routes.before_app_request
def keep_uploads_private() -> Response | None:
    ticket = request.args.get("upload")
    if ticket is None or request.blueprint is None or _is_own(ticket):
        return None
    return json_response(View(note=shelf.EXPIRED).to_json() | {"failed": shelf.EXPIRED})


PAGE = Page("analyze", "Analyze", layout, order=3, routes=routes)

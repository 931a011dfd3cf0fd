"""Analyze: a visitor's own series, or an example."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dash import Input, Output, callback, clientside_callback, ctx, dcc, html, no_update
from dash.development.base_component import Component
from flask import Blueprint, Response, request

from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.models.parameters import Parameter, table
from sgen_core.service import uploads
from sgen_core.service.uploads import MAX_BYTES, MAX_SAMPLES, SPECIMENS, Origin, Settings

from ..api import in_turn, json_response
from ..findings import FINDINGS, Subject
from ..view import attributes, panel_frame, source, source_address
from . import Page

routes = Blueprint("analyze", __name__)

COOKIE = "sgen-visitor"
FIRST_EXAMPLE = "torus"
COLUMN = Parameter("column", "Column", "", number=int, low=1)
OVERRIDES = table(
    Parameter("delay", "Delay", "Samples between a vector's coordinates.", number=int, low=1),
    Parameter("theiler", "Theiler window", "Pairs this close in time are left out.", number=int),
    Parameter("embedding", "Embedding m", "Read at this m and the next.", number=int, low=1),
    Parameter("region", "Scaling region", "Two radii, as in 0.01, 0.1.", number=float, many=True),
    Parameter("N", "Generator's size N", "It cannot be read from a series.", number=int),
)


def layout(query: Mapping[str, str]) -> Component:
    example = query["example"] if query.get("example") in SPECIMENS else FIRST_EXAMPLE
    limits = f"CSV, text, .xlsx or .npy, up to {MAX_BYTES >> 20} MB and {MAX_SAMPLES:,} samples"
    examples = {key: specimen.title for key, specimen in SPECIMENS.items()}
    privacy = (
        "Only this browser sees an upload. It enters no link, and expires after "
        f"{uploads.UPLOAD_MINUTES} minutes."
    )
    drop = [html.Strong("Drop a file, or choose one"), html.Span(limits)]
    boxes = list(map(_box, OVERRIDES.values()))
    rail = [
        html.Label(drop, id="analyze-drop", **attributes(data_limit=MAX_BYTES)),
        html.P(id="analyze-status", role="status"),
        _choice("column", "The series, likeliest first", {}, None, hidden=True),
        html.P(privacy, className="aside"),
        _choice("example", "Or try an example", examples, example),
        html.Details([html.Summary("Override a choice"), html.Div(boxes)], className="group"),
        dcc.Store(id="analyze-upload"),
    ]
    panels = [panel_frame(name, one.title, one.hint) for name, one in FINDINGS.items()]
    stage = [
        html.Div(id="analyze-alerts"),
        html.Div(panels, className="panels", id="analyze-panels"),
    ]
    aside = html.Aside(rail, className="rail", **attributes(aria_label="Series and settings"))
    return html.Div([aside, html.Div(stage, className="stage")], id="analyze")


def _choice(
    name: str, title: str, options: Any, value: str | None, hidden: bool = False
) -> Component:
    items = dcc.RadioItems(options, value, id=f"analyze-{name}")
    return html.Fieldset([html.Legend(title), items], id=f"analyze-{name}s", hidden=hidden)


def _box(parameter: Parameter) -> Component:
    name = f"analyze-{parameter.key}"
    box = dcc.Input(id=name, type="text", debounce=True, placeholder="automatic", value="")
    return html.Div(
        [html.Label(parameter.label, htmlFor=name), box], className="control", title=parameter.help
    )


clientside_callback(
    "(id) => { window.sgenReceiveFiles(id); return 'false'; }",
    Output("analyze-drop", "aria-busy"),
    Input("analyze-drop", "id"),
)
clientside_callback(
    "(key) => history.replaceState(null, '', key ? `?example=${key}` : location.pathname)",
    Input("analyze-example", "value"),
)


@callback(
    Output("analyze-example", "value"),
    Output("analyze-column", "value"),
    Output("analyze-column", "options"),
    Output("analyze-columns", "hidden"),
    *(Output(f"analyze-{key}", "value") for key in OVERRIDES),
    Input("analyze-upload", "data"),
    Input("analyze-example", "value"),
    Input("analyze-column", "value"),
    prevent_initial_call=True,
)
def choose(
    upload: dict[str, Any] | None, example: str | None, column: str | None
) -> tuple[Any, ...]:
    """An example or a column is chosen, never both; and a new series starts with no overrides."""
    cleared = [""] * len(OVERRIDES)
    if "analyze-upload.data" not in ctx.triggered_prop_ids:
        is_example = ctx.triggered_id == "analyze-example"
        return *((example, None) if is_example else (None, column)), no_update, no_update, *cleared
    columns, likely = (upload or {}).get("columns", {}), (upload or {}).get("likely", [])
    options = [
        {"value": k, "label": f"Column {k}: {name[:60]}"}
        for k, name in sorted(columns.items(), key=lambda item: int(item[0]) not in likely)
    ]
    return None, str(likely[0]) if len(likely) == 1 else None, options, len(options) < 2, *cleared


@callback(
    Output("analyze-alerts", "children"),
    Output("analyze-panels", "hidden"),
    *(Output(f"panel-{name}", "data-source") for name in FINDINGS),
    Input("analyze-upload", "data"),
    Input("analyze-example", "value"),
    Input("analyze-column", "value"),
    *(Input(f"analyze-{key}", "value") for key in OVERRIDES),
)
def show(
    upload: dict[str, Any] | None, example: str | None, column: str | None, *texts: str
) -> tuple[Any, ...]:
    upload = upload or {}
    query = {key: text for key, text in zip(OVERRIDES, texts, strict=True) if text and text.strip()}
    try:
        _overrides(query)
        if example:
            query["example"] = example
        elif column and "ticket" in upload:
            query |= {"upload": upload["ticket"], "column": column, "file": upload["file"][:100]}
        else:
            raise RefusalError("Several columns could be the series. Choose it from the list.")
    except RefusalError as error:
        return html.P(str(error), role="alert"), True, *[""] * len(FINDINGS)
    return None, False, *(source_address("analysis", panel=name, **query) for name in FINDINGS)


def _overrides(query: Mapping[str, str]) -> dict[str, Any]:
    return {
        key: parameter.parse(query[key]) for key, parameter in OVERRIDES.items() if key in query
    }


@source("analysis")
def finding(query: Mapping[str, str]) -> View:
    if query.get("panel") not in FINDINGS:
        raise RefusalError("There is no such panel.")
    if "upload" in query:
        origin = uploads.upload(query["upload"], COLUMN.parse(query.get("column", "")))
        title = query.get("file", "series.csv")
        data = f"sg.read_series({title!r}, {origin.column})"
    elif (example := query.get("example")) in SPECIMENS:
        origin, title = Origin(str(example)), SPECIMENS[str(example)].title
        data = f"sg.example_series({example!r})"
    else:
        raise RefusalError("There is no such example.")
    given = _overrides(query)
    settings = Settings(**{key: value for key, value in given.items() if key != "N"})
    view = FINDINGS[query["panel"]].draw(Subject(origin, settings, given.get("N")))
    arguments = "".join(f", {key}={value!r}" for key, value in given.items())
    script = (
        f"import sgen_core as sg\n\nfound = sg.analyze({data}{arguments})\nprint(found.to_dict())\n"
    )
    return replace(view, caption=title + arguments, script=script)


@routes.post("/upload")
def upload() -> Response:
    visitor, body = request.cookies.get(COOKIE) or secrets.token_urlsafe(24), request.get_data
    try:
        uploads.check_size(request.content_length or 0)
        # Read when its turn comes, so that the files that wait are not all in memory.
        received = in_turn(lambda: uploads.receive(visitor, body(cache=False)))
    except RefusalError as error:
        return json_response({"error": str(error)})
    columns = {str(k): name for k, name in received.columns.items()}
    response = json_response(vars(received) | {"columns": columns})
    response.set_cookie(COOKIE, visitor, httponly=True, samesite="Strict")
    return response


@routes.before_app_request
def keep_uploads_private() -> Response | None:
    ticket = request.args.get("upload")
    if ticket is None or request.blueprint is None:
        return None
    is_own = uploads.is_owner(request.cookies.get(COOKIE, ""), ticket)
    return None if is_own else json_response(View(note=uploads.EXPIRED).to_json())


PAGE = Page("analyze", "Analyze", layout, order=3, routes=routes)

"""Sweeps: the results of `sgen sweep`, or any table of x and y, plotted and fitted."""

import base64
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dash import Input, Output, State, callback, clientside_callback, dcc, html, no_update
from dash.development.base_component import Component

from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.scans.laws import LAWS
from sgen_core.service import sweeps
from sgen_core.service.sweeps import EXAMPLE, EXAMPLE_STUDY, MAX_BYTES
from sgen_core.sweeps.plotting import explore_link, listing, plot, titled
from sgen_core.sweeps.results import Results
from sgen_core.sweeps.tables import PlainTable

from ..explore.scripts import HEADING
from ..view import attributes, introduction, panel_frame, source, source_address
from . import Page

LISTED = 500
USUAL_LAW = {"escape": "exponential", "width": "power", "diffusion": "power"}
FITS = {name: law.title for name, law in LAWS.items()} | {"none": "No fit"}
GROUPINGS = {"apart": "A series for each setting", "together": "All points as one"}
COLUMNS = ("x", "y", "error")
CHOICES = (*COLUMNS, "fit", "series")
FOUND, NO_ERRORS = "(found)", "(none)"
STORED = "sgen-sweep"  # in the tab's storage
AN_EXAMPLE = {"results": EXAMPLE, "file": "An example"}

PURPOSE = "A sweep repeats one measurement over many settings. Plot its results, and fit a law."
CLICK = "Click a point to open its model in Explore."
NO_MODELS = "Choose the columns to plot, and a law to fit."


def layout(query: Mapping[str, str]) -> Component:
    prompt = [
        html.Strong("Open a results.csv"),
        html.Span(f"or any table of x and y. Or drop it here; up to {MAX_BYTES >> 20} MB"),
    ]
    recipe = [
        html.P("The example is computed from this file:"),
        html.Pre(EXAMPLE_STUDY),
        html.P("Save one like it, and run:"),
        html.Pre("sgen sweep study.toml -o results"),
    ]
    rail = [
        dcc.Upload(html.Button(prompt), id="sweeps-upload"),
        html.P(id="sweeps-status", role="status"),
        _choice("y", "Plot", {}),
        _choice("x", "Against", {}),
        _choice("error", "Errors", {}, FOUND, hidden=True),
        _choice("fit", "Fit", FITS),
        _choice("series", "Series", GROUPINGS, "apart"),
        html.Details([html.Summary("Make your own"), *recipe]),
        dcc.Store(id="sweeps-chosen"),
        dcc.Store(id="sweeps-file"),
        dcc.Store(id="sweeps-kept"),
    ]
    points = html.Section(
        [html.H2("Points"), html.Div(id="sweeps-points")], className="panel", id="sweeps-listing"
    )
    chart = panel_frame("sweep", "Sweep", CLICK)
    panels = html.Div([chart, points], className="panels")
    stage = [introduction(PURPOSE), html.Div(id="sweeps-alerts"), panels]
    aside = html.Aside(rail, className="rail", **attributes(aria_label="File and plot"))
    return html.Div([aside, html.Div(stage, className="stage")], id="sweeps")


def _choice(
    name: str, title: str, options: Any, value: str | None = None, hidden: bool = False
) -> Component:
    choices = dcc.RadioItems(options, value, id=f"sweeps-{name}")
    return html.Fieldset([html.Legend(title), choices], id=f"sweeps-{name}-choice", hidden=hidden)


# Dash drops a file past `max_size` without a word, and reports a body that the server refuses only
# to the console. So a large file stops here. Emptying the upload lets a file be chosen again.
clientside_callback(
    f"""(contents, name) => {{
        const text = contents.slice(contents.indexOf(",") + 1);
        const fits = text.length <= {4 * MAX_BYTES // 3};
        return [{{name, text: fits ? text : null, at: Date.now()}}, null];
    }}""",
    Output("sweeps-chosen", "data"),
    Output("sweeps-upload", "contents"),
    Input("sweeps-upload", "contents"),
    State("sweeps-upload", "filename"),
    prevent_initial_call=True,
)
# The tab keeps the file's ticket and the choices. A page in another site may have no storage.
clientside_callback(
    f"""() => {{
        try {{ return JSON.parse(sessionStorage.getItem("{STORED}")) || {{}}; }}
        catch {{ return {{}}; }}
    }}""",
    Output("sweeps-kept", "data"),
    Input("sweeps-upload", "id"),
)
# The chart's address is made here too, so that the panel is busy from the moment of a click.
clientside_callback(
    f"""(file, {", ".join(CHOICES)}) => {{
        if (!file) return "";
        const chosen = {{...file, {", ".join(CHOICES)}}};
        try {{ sessionStorage.setItem("{STORED}", JSON.stringify(chosen)); }} catch {{}}
        return "{source_address("sweep")}" + new URLSearchParams(chosen);
    }}""",
    Output("panel-sweep", "data-source"),
    Input("sweeps-file", "data"),
    *(Input(f"sweeps-{name}", "value") for name in CHOICES),
)


@callback(
    output={
        "alert": Output("sweeps-alerts", "children"),
        "opened": {
            "file": Output("sweeps-file", "data"),
            "status": Output("sweeps-status", "children"),
            "points": Output("sweeps-points", "children"),
            "fit": Output("sweeps-fit", "value"),
            "series": Output("sweeps-series", "value"),
            "errors_are_known": Output("sweeps-error-choice", "hidden"),
            **{
                name: [Output(f"sweeps-{name}", key) for key in ("options", "value")]
                for name in COLUMNS
            },
        },
    },
    inputs=[Input("sweeps-chosen", "data"), Input("sweeps-kept", "data")],
)
def open_file(chosen: dict[str, Any] | None, kept: dict[str, str] | None) -> dict[str, Any]:
    """The chosen file, or else the one that this tab had open. A bad one leaves the last open."""
    kept, alert = {} if chosen else kept or {}, None
    if kept and not sweeps.is_kept(kept["results"]):
        expired = f"{kept['file']} has expired, so this is the example. Open the file again."
        kept, alert = {}, html.P(expired, role="alert")
    last = kept or AN_EXAMPLE
    name = (chosen["name"] if chosen else last["file"])[:100]
    try:
        if chosen and chosen["text"] is None:
            raise RefusalError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
        ticket = sweeps.receive(base64.b64decode(chosen["text"])) if chosen else last["results"]
        results = sweeps.results(ticket)
        points = _table(results)
    except RefusalError as error:
        alert = html.P(f"Could not read {name}: {error}.", role="alert")
        same = dict.fromkeys(
            ("file", "status", "points", "fit", "series", "errors_are_known"), no_update
        )
        return {"alert": alert, "opened": same | dict.fromkeys(COLUMNS, [no_update] * 2)}
    count = len(results.columns["link"])
    opened = {
        "file": {"results": ticket, "file": name},
        "status": f"{name}: {results.study or 'a table'}, {count:,} point{'s' * (count > 1)}",
        "points": points,
        "fit": kept.get("fit") or USUAL_LAW.get(results.study, "none"),
        "series": kept.get("series", no_update),
        "x": _options(titled(results, results.axes), kept.get("x")),
        "y": _options(titled(results, results.quantities), kept.get("y")),
        "error": _options(_error_choices(results), kept.get("error")),
        "errors_are_known": bool(results.study) or results.has_links,
    }
    return {"alert": alert, "opened": opened}


def _options(titles: dict[str, str], kept: str | None) -> list[Any]:
    listed = [{"value": name, "label": title} for name, title in titles.items()]
    return [listed, kept if kept in titles else next(iter(titles), None)]


def _error_choices(results: Results) -> dict[str, str]:
    """Only a table from elsewhere leaves any doubt."""
    names = results.values if isinstance(results, PlainTable) else ()
    return {FOUND: "By name or place", NO_ERRORS: "None"} | {name: name for name in names}


def _table(results: Results) -> list[Component]:
    """Also the way to a point's model for whoever cannot click on a chart."""
    count, columns = len(results.columns["link"]), listing(results, LISTED)
    rows = []
    for row in range(min(count, LISTED)):
        link = explore_link(results, row)
        opener = [html.A("Explore", href=f"./?{link}") if link else None] * results.has_links
        cells = [*opener, *(column[row] for column in columns.values())]
        rows.append(html.Tr([html.Td(cell) for cell in cells]))
    head = html.Thead(html.Tr(list(map(html.Th, ["Model"] * results.has_links + [*columns]))))
    more = [html.P(f"The first {LISTED} of {count:,}.", className="note")] * (count > LISTED)
    return [html.Table([head, html.Tbody(rows)]), *more]


@source("sweep")
def sweep_view(query: Mapping[str, str]) -> View:
    results = sweeps.results(query.get("results", ""))
    x, y, name = (query.get(key, "") for key in ("x", "y", "file"))
    error = {FOUND: None, NO_ERRORS: ""}.get(chosen := query.get("error", FOUND), chosen)
    view = plot(results, x, y, query.get("fit", ""), query.get("series") == "together", error)
    if query["results"] == EXAMPLE:
        study = tomllib.loads(EXAMPLE_STUDY)
        script = f'{HEADING}\nstudy = {study}\ntable = sg.sweep(study, "example-sweep")\n'
    elif results.has_links:
        script = f"import pandas as pd\n\ntable = pd.read_csv({name!r})\n"
    else:  # no one line of Python reads every layout
        points = {key: list(results.texts(key)) for key in (x, y)}
        script = f"import pandas as pd\n\ntable = pd.DataFrame({points}).apply(pd.to_numeric)\n"
    script += f"print(table[{[x, y]!r}])\n"
    return replace(
        view, caption=name, script=script, hint=CLICK if results.has_links else NO_MODELS
    )


PAGE = Page("sweeps", "Sweeps", layout, order=4)

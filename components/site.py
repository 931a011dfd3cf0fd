"""The Dash application: the shell around the pages, and the routes beside them."""

import mimetypes
from importlib.resources import files
from pathlib import Path
from typing import Any

import plotly
from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component
from flask import Response, send_file

from sgen_core.models.links import read_query
from sgen_core.service.warmup import is_ready

from . import api
from .discovery import declared
from .pages import Page
from .view import attributes

NAME = "SGen Lab"
PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"
INDEX = f"""<!DOCTYPE html>
<html lang="en" data-plotly="{PLOTLY_ADDRESS}">
<head>
{{%metas%}}<title>{{%title%}}</title><link rel="icon" href="assets/icon.svg">{{%css%}}
</head>
<body>{{%app_entry%}}{{%config%}}{{%scripts%}}{{%renderer%}}</body>
</html>"""


def create_app() -> Dash:
    mimetypes.add_type("text/javascript", ".mjs")  # Windows' registry can say otherwise
    pages = {page.path: page for page in declared(f"{__package__}.pages", "PAGE")}
    app = Dash(
        __name__,
        title=NAME,
        update_title=None,
        index_string=INDEX,
        assets_folder=str(Path(__file__).parents[1] / "assets"),
        assets_ignore=r"^(?!main\.).*\.mjs$",  # main.mjs imports the others
        suppress_callback_exceptions=True,  # each page's components exist only on that page
        enable_mcp=False,
    )
    app.layout = html.Div([dcc.Location(id="location"), html.Div(id="shell")])

    # Links between pages load the page afresh, so this runs once for each.
    @app.callback(
        Output("shell", "children"), Input("location", "pathname"), State("location", "search")
    )
    def route(path: str, search: str) -> list[Component]:
        page = pages.get(app.strip_relative_path(path) or "")
        content = (
            page.layout(_query(search)) if page else html.P("There is no such page.", role="alert")
        )
        return [_masthead(app, list(pages.values()), page), html.Main(content)]

    for routes in filter(None, [api.routes, *(page.routes for page in pages.values())]):
        app.server.register_blueprint(routes, url_prefix="/api")
    app.server.add_url_rule("/healthz", view_func=_health)
    app.server.add_url_rule(f"/{PLOTLY_ADDRESS}", view_func=_plotly)
    return app


def _query(search: str) -> dict[str, str]:
    try:
        return read_query(search or "")
    except ValueError:
        return {}


def _masthead(app: Dash, pages: list[Page], current: Page | None) -> Component:
    def link(page: Page) -> Component:
        here = attributes(aria_current="page") if page is current else {}
        return html.A(page.title, href=app.get_relative_path(f"/{page.path}"), **here)

    return html.Header(
        [
            html.H1(NAME),
            html.Nav(list(map(link, pages))),
            html.P(id="status", role="status"),
            html.Button("Copy link", id="copy-link"),
            html.Button("◐", id="theme", **attributes(aria_label="Switch between light and dark")),
        ],
        className="masthead",
    )


def _health() -> Any:
    return ("ready", 200) if is_ready() else ("compiling the kernels", 503)


def _plotly() -> Response:
    return send_file(str(files("plotly") / "package_data/plotly.min.js"), max_age=365 * 86_400)

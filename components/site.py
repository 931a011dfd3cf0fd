"""The Dash application: the shell around the pages, and the routes beside them."""

import gzip
import mimetypes
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import plotly
from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component
from dash.exceptions import DependencyException
from flask import Response, request, send_file

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query
from sgen_core.service.warmup import Stage, has_reached

from . import api, export, hosts, share
from .addresses import public_address
from .discovery import declared
from .explore.heading import NAME
from .pages import Page
from .previews import DashWithPreviews
from .view import attributes

PLOTLY_ADDRESS = f"plotly-{plotly.__version__}.js"
PLOTLY_FILE = Path(plotly.__file__).parent / "package_data/plotly.min.js"
YEAR = 365 * 86_400
INDEX = f"""<!DOCTYPE html>
<html id="page" lang="en" data-plotly="{PLOTLY_ADDRESS}">
<head>
{{%metas%}}<title>{{%title%}}</title><link rel="icon" href="assets/icon.svg">{{%css%}}
</head>
<body>{{%app_entry%}}{{%config%}}{{%scripts%}}{{%renderer%}}</body>
</html>"""


def create_app() -> Dash:
    public_address()  # a wrong setting is refused at the start
    mimetypes.add_type("text/javascript", ".mjs")  # Windows' registry can say otherwise
    pages = {page.path: page for page in declared(f"{__package__}.pages", "PAGE")}
    app = DashWithPreviews(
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
        Output("shell", "children"), Input("location", "pathname"), State("location", "href")
    )
    def route(path: str, address: str) -> list[Component]:
        page = pages.get(app.strip_relative_path(path) or "")
        content = (
            page.layout(_query(address)) if page else html.P("There is no such page.", role="alert")
        )
        return [
            _masthead(app, list(pages.values()), page),
            html.Main(content, id="content"),
            *share.layout(address, is_explore=page is pages[""]),
        ]

    for routes in filter(
        None, [api.routes, export.routes, share.routes, *(page.routes for page in pages.values())]
    ):
        app.server.register_blueprint(routes, url_prefix="/api")
    app.server.before_request(hosts.refuse_foreign_name)
    app.server.register_error_handler(DependencyException, lambda _: ("no such file", 404))
    app.server.add_url_rule("/healthz", view_func=_health)
    app.server.add_url_rule(f"/{PLOTLY_ADDRESS}", view_func=_plotly)
    return app


def _query(address: str) -> dict[str, str]:
    try:
        return read_query(f"?{urlsplit(address).query}")
    except RefusalError:
        return {}


def _masthead(app: Dash, pages: list[Page], current: Page | None) -> Component:
    def link(page: Page) -> Component:
        here = attributes(aria_current="page") if page is current else {}
        return html.A(page.title, href=app.get_relative_path(f"/{page.path}"), **here)

    sharing = [
        html.Button("Share", **attributes(data_dialog="share")),
        html.Button("Copy link", id="copy-link"),
    ]
    return html.Header(
        [
            html.A("Skip to the content", href="#content", id="skip", className="button"),
            html.H1(NAME),
            html.Nav(list(map(link, pages))),
            html.P(id="status", role="status"),
            html.Div([*(current.actions() if current else []), *sharing], className="actions"),
            html.Button("◐", id="theme", **attributes(aria_label="Switch between light and dark")),
        ],
        className="masthead",
    )


def _health() -> Any:
    return ("ready", 200) if has_reached(Stage.PANELS) else ("compiling the kernels", 503)


def _plotly() -> Response:
    """5 MB, so it is worth compressing for a class on Wi-Fi; but not for this machine."""
    if not api.is_remote() or "gzip" not in request.accept_encodings:
        return send_file(PLOTLY_FILE, max_age=YEAR)
    headers = {"Content-Encoding": "gzip", "Cache-Control": f"private, max-age={YEAR}"}
    return Response(_compressed_plotly(), mimetype="text/javascript", headers=headers)


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(PLOTLY_FILE.read_bytes(), compresslevel=5)

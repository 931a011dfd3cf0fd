"""A saved page as a file: its frame, its scripts and styles, and the parts that go between."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import plotly
from dash import html
from dash.development.base_component import Component

from sgen_core import html_file
from sgen_core.errors import RefusalError
from sgen_core.service import packing

from ..addresses import reach_at
from ..explore.heading import NAME, tab_title
from ..listening import FIRST_PORT, LOOPBACK
from ..view import attributes, dialog
from . import bundle
from .parts import Part, record
from .static import render

PLOTLY = f"plotly-{plotly.__version__}.js"  # a site's one copy
WAITING = (
    "Opening the page. If this stays, the file is incomplete, or is in a preview that runs no "
    "scripts: save it, and open it in a web browser."
)


@dataclass(frozen=True)
class Page:
    title: str
    description: str
    layout: Component
    # As `assets/saved.mjs` reads them, with the one that the page opens on first.
    states: Sequence[Mapping[str, Any]] = ()
    parts: Sequence[Sequence[Part]] = ()  # for each state
    ready: Sequence[str] = ()  # elements that are already computed
    actions: Sequence[Component] = ()  # its own buttons in the masthead


@dataclass(frozen=True)
class Surroundings:
    live: str  # any address of the SGen Lab in which its links are to open
    menu: Mapping[str, str] = field(default_factory=dict)  # a site's: titles by file
    section: str = ""  # the one of those files that the page comes under
    addresses: Mapping[str, str] = field(default_factory=dict)  # a site's, for the live page's


def opening(page: Page, around: Surroundings) -> str:
    """All that comes before the parts."""
    body = [
        _masthead(page, around),
        html.P(WAITING, id="opening"),
        html.Main(page.layout, id="content"),
        _way_out(),
    ]
    pages = {old: new for old, new in around.addresses.items() if old.startswith("./?")}
    index = {"states": page.states, "addresses": pages} | _live_copy(around.live)
    root = {"id": "page", "data-saved": ""} | ({"data-plotly": PLOTLY} if around.menu else {})
    title = tab_title(page.title)
    return "".join(
        [
            html_file.opening(title, bundle.style(), page.description, bundle.icon(), **root),
            f"<body>{render(body, around.addresses)}\n",
            *packing.stored("index", index),
            *page.ready,
            "" if around.menu else _plotly(),
        ]
    )


def closing() -> str:
    """The scripts come last, so that a file which was cut short does not start."""
    return f"{html_file.script(bundle.script('saved.mjs'), type='module')}</body></html>\n"


def whole(page: Page, around: Surroundings, report: Callable[[int], None]) -> bytes:
    """Computes every part. After each state, `report` hears how many bytes to expect."""
    first, last = opening(page, around), closing()
    elements: dict[str, None] = {}  # a set that keeps its order
    for count, parts in enumerate(page.parts, 1):
        for part in parts:
            while (progress := record(part)).fraction < 1:
                pass
            elements |= dict.fromkeys(progress.result)
        report(len(first) + len(last) + sum(map(len, elements)) * len(page.parts) // count)
    return "".join([first, *elements, last]).encode()


def saved_notice(words: str, *more: Component) -> Component:
    return html.P([f"{words} ", *more], className="saved-notice")


def file_name(title: str) -> str:
    words = "-".join(re.findall(r"\w+", title.lower()))[:60]
    return f"{words or 'sgen-lab'}.html"


def _live_copy(address: str) -> dict[str, Any]:
    """Where Explore is, less any password; and whether only its own computer can reach it."""
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise RefusalError(f"the link's address cannot be read ({error})") from error
    if parts.scheme not in ("http", "https") or not parts.hostname:
        parts = urlsplit(f"http://{LOOPBACK}:{FIRST_PORT}/")
    host, folder = parts.netloc.rpartition("@")[2], parts.path.removesuffix("/papers").rstrip("/")
    reach = reach_at(f"{parts.scheme}://{host}{folder}/")
    return {"live": reach.base, "isLocal": reach.is_only_here}


@cache
def _plotly() -> str:
    return packing.stored_bytes("plotly", html_file.PLOTLY_FILE.read_bytes())


def _masthead(page: Page, around: Surroundings) -> Component:
    return html.Header(
        [
            html.A("Skip to the content", href="#content", id="skip", className="button"),
            html.H1(NAME),
            *([html.Nav(_menu(around))] if around.menu else []),
            html.P(id="status", role="status"),
            html.Div(list(page.actions), className="actions"),
            html.Button("◐", id="theme", **attributes(aria_label="Switch between light and dark")),
        ],
        className="masthead",
    )


def _menu(around: Surroundings) -> list[Component]:
    here = attributes(aria_current="true")
    return [
        html.A(title, href=name, **(here if name == around.section else {}))
        for name, title in around.menu.items()
    ]


def _way_out() -> Component:
    copy = html.Button("Copy", **attributes(data_copy="live-link", aria_label="Copy the link"))
    return dialog(
        "live",
        "A live copy",
        html.P("A saved page computes nothing new. This link opens the state in SGen Lab itself."),
        html.P(
            "It works only on a computer that is running SGen Lab. If yours is at another address, "
            "paste the link into its Share dialog.",
            id="live-local",
            className="warning",
        ),
        html.Div([html.Code(id="live-link", tabIndex=0), copy], className="copyable"),
        html.A("Open it", id="live-open", className="button", target="_blank"),
    )

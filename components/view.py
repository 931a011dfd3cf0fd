"""Where views come from, and the frame in which the browser shows one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from dash import Output, html
from dash.development.base_component import Component

from sgen_core.charts import View
from sgen_core.charts.figure import SUBSCRIPT

Source = Callable[[Mapping[str, str]], View]
SOURCES: dict[str, Source] = {}


def source(name: str) -> Callable[[Source], Source]:
    """Serve a function's views at `source_address(name, ...)`. A refusal becomes the note."""
    return lambda function: SOURCES.setdefault(name, function)


def source_address(name: str, **query: Any) -> str:
    return f"api/view/{name}?{urlencode(query)}"


def panel_outputs(names: Collection[str]) -> dict[str, dict[str, Output]]:
    """A callback's outputs that hide these panels, and say where their views come from."""
    return {
        "hidden": {name: Output(f"panel-{name}", "hidden") for name in names},
        "sources": {name: Output(f"panel-{name}", "data-source") for name in names},
    }


def rich(text: str) -> list[Any]:
    """Plain text as Dash children, with its subscripts."""
    return [html.Sub(part) if i % 2 else part for i, part in enumerate(SUBSCRIPT.split(text))]


def attributes(**values: Any) -> dict[str, Any]:
    """aria_label=... as {"aria-label": ...}, for Dash's components."""
    return {key.replace("_", "-"): value for key, value in values.items()}


def introduction(sentence: str, *more: Component, **properties: Any) -> Component:
    """What a page is for, above its panels."""
    return html.Div([html.P(sentence), *more], className="introduction", **properties)


def dialog(name: str, title: str, *children: Component) -> Component:
    """Opened by any button with data-dialog=name."""
    close = html.Button("✕", **attributes(data_close="", aria_label="Close"))
    heading = html.Div([html.H2(title, id=f"{name}-title"), close], className="heading")
    return html.Dialog([heading, *children], id=name, **attributes(aria_labelledby=f"{name}-title"))


EXPORTS = {
    "svg": "Picture (SVG)",
    "png": "Picture (PNG)",
    "csv": "Data (CSV)",
    "py": "Python script",
    "toml": "Study file, for sgen sweep",
}
OWN_EXPORTS = {"toml"}  # shown only while the view has such a file


def _corner(title: str) -> Component:
    formats = [
        html.Button(label, hidden=kind in OWN_EXPORTS, **attributes(data_export=kind))
        for kind, label in EXPORTS.items()
    ]
    menu = html.Summary(
        className="icon save", title="Export", **attributes(aria_label=f"Export: {title}")
    )
    enlarge = attributes(aria_label=f"Full screen: {title}", aria_pressed="false", data_enlarge="")
    return html.Div(
        [
            html.Details([menu, html.Div(formats)]),
            html.Button(className="icon grow", title="Full screen", **enlarge),
        ],
        className="corner",
    )


def panel_frame(
    name: str,
    title: str,
    hint: str,
    tools: Sequence[Component] = (),
    address: str = "",
    **properties: Any,
) -> Component:
    """The browser fills this with the view at `address`, and follows changes of `data-source`."""
    return html.Section(
        [
            html.Header([html.H2(rich(title), id=f"title-{name}"), html.P(rich(hint))]),
            _corner(title),
            html.Div(list(tools), className="tools"),
            html.Div(className="view"),
        ],
        **attributes(id=f"panel-{name}", className="panel") | properties,
        **attributes(
            data_panel=name,
            data_source=address,
            data_frame="0",
            aria_busy="true",
            aria_labelledby=f"title-{name}",
        ),
    )

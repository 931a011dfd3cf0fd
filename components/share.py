"""The dialog that hands a page on: its link, a QR code and an embed snippet."""

import html as escaping
import ipaddress
from typing import Any
from urllib.parse import urlsplit

from dash import Input, Output, callback, dcc, html
from dash.development.base_component import Component
from flask import current_app

from sgen_core.models.links import read_query, write_query

from .explore.explorer import HIDE, SHOWN, hideable_controls, open_link, shown_panels
from .explore.toolbar import DISPLAY
from .view import attributes, dialog, rich

ONLY_HERE = (
    "This link works only on this computer. For a class on the same network, start SGen Lab with "
    "“sgen serve --classroom”. Anyone who runs it themselves can paste the link into the last box."
)


def layout() -> Component:
    def copyable(name: str, label: str) -> list[Component]:
        button = html.Button(
            "Copy", **attributes(data_copy=f"share-{name}", aria_label=f"Copy: {label}")
        )
        return [
            html.H3(label),
            html.Div([html.Code(id=f"share-{name}", tabIndex=0), button], className="copyable"),
        ]

    def choices(name: str, legend: str) -> Component:
        return html.Fieldset(
            [html.Legend(legend), dcc.Checklist([], [], id=f"share-{name}", inline=True)]
        )

    paste = [
        html.Label("Open a link from another server", htmlFor="share-paste"),
        html.Div(
            [dcc.Input(id="share-paste", type="text"), html.Button("Open")], className="copyable"
        ),
    ]
    return dialog(
        "share",
        "Share",
        dcc.Store(id="share-address"),
        html.P(id="share-warning", className="warning"),
        html.Div(id="share-code"),
        *copyable("link", "Link"),
        *copyable("embed", "Embed in a page"),
        html.Div(
            [choices("controls", "Controls to show"), choices("panels", "Panels to show")],
            id="share-choices",
        ),
        html.Form(paste, id="share-form"),
    )


def _is_explore(address: str) -> bool:
    return urlsplit(address).path.endswith("/")


@callback(
    Output("share-choices", "hidden"),
    *(
        Output(f"share-{name}", key)
        for name in ("controls", "panels")
        for key in ("options", "value")
    ),
    Input("share-address", "data"),
    prevent_initial_call=True,
)
def list_choices(opened: dict[str, str]) -> tuple[Any, ...]:
    scene, _ = open_link(urlsplit(opened["address"]).query)
    controls = {control.key: control.parameter.label for control in hideable_controls(scene)}
    panels = {panel.name: panel.title for panel in shown_panels(scene)}
    visible = [key for key in controls if key not in scene[HIDE]]
    options = [
        [{"value": value, "label": html.Span(rich(label))} for value, label in labels.items()]
        for labels in (controls, panels)
    ]
    return not _is_explore(opened["address"]), options[0], visible, options[1], list(panels)


@callback(
    *(Output(f"share-{name}", "children") for name in ("link", "embed", "code", "warning")),
    Input("share-address", "data"),
    Input("share-controls", "value"),
    Input("share-panels", "value"),
    prevent_initial_call=True,
)
def describe(opened: dict[str, str], controls: list[str], panels: list[str]) -> tuple[Any, ...]:
    parts, warning = urlsplit(opened["address"]), ""
    if _is_loopback(parts.hostname or ""):
        classroom = current_app.config.get("CLASSROOM_ADDRESS")
        parts = parts._replace(netloc=urlsplit(classroom).netloc) if classroom else parts
        warning = "" if classroom else ONLY_HERE
    embedded = parts
    if _is_explore(opened["address"]):
        scene, _ = open_link(parts.query)
        hidden = [
            control.key for control in hideable_controls(scene) if control.key not in controls
        ]
        unticked = {panel.name for panel in shown_panels(scene)} - set(panels)
        shown = [name for name in scene[SHOWN] if name not in unticked]
        scene = scene.with_option(HIDE, hidden).with_option(SHOWN, shown)
        parts = parts._replace(query=scene.with_option(DISPLAY, "normal").link)
        embedded = parts._replace(
            query=write_query(read_query(parts.query) | {DISPLAY.key: "embed"})
        )
    snippet = (
        f'<iframe src="{escaping.escape(embedded.geturl())}" title="SGen Lab" width="100%" '
        'height="720" style="border:0" allow="fullscreen"></iframe>'
    )
    return parts.geturl(), snippet, _qr_code(parts.geturl()), warning


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _qr_code(address: str) -> Component:
    import segno  # a tenth of a second, which a start should not wait for

    try:
        code = segno.make(address, error="L", micro=False)
    except segno.DataOverflowError:
        return html.P(f"No QR code fits this link, which has {len(address):,} characters.")
    return html.Img(src=code.svg_data_uri(light="white", omitsize=True), alt="QR code of the link")

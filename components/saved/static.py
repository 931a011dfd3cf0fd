"""A Dash layout as plain HTML."""

from collections.abc import Mapping
from html import escape
from typing import Any

from dash.development.base_component import Component

from sgen_core.html_file import tag

RENAMED = {"className": "class", "htmlFor": "for"}
EMPTY = {"img", "br", "hr"}  # elements with no closing tag


def render(layout: Any, addresses: Mapping[str, str]) -> str:
    """Of `dash.html` components and text. A link or a picture is sent on to its new address."""
    if isinstance(layout, list | tuple):
        return "".join(render(child, addresses) for child in layout)
    if not isinstance(layout, Component):
        return "" if layout is None else escape(str(layout))
    described = layout.to_plotly_json()
    name, properties = described["type"].lower(), described["props"]
    children = render(properties.pop("children", None), addresses)
    attributes = {
        RENAMED.get(key, key): addresses.get(value, value) if key in ("href", "src") else value
        for key, value in properties.items()
    }
    return tag(name, attributes) + ("" if name in EMPTY else f"{children}</{name}>")

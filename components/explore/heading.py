"""The sender's own words, above the panels and in the tab."""

from html import escape

from dash import html
from dash.development.base_component import Component

from sgen_core.charts.figure import markup

from .controls import Patch, Text
from .scene import Scene

NAME = "SGen Lab"
TITLE = Text("title", "Title", "The sender's heading, also in the tab and in link previews.", "")
CAPTION = Text("caption", "Caption", "The sender's words under the title.", "")
LONGEST = {TITLE.key: 120, CAPTION.key: 600}


def shortened(key: str, text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST[key] else f"{text[: LONGEST[key] - 1]}…"


def tab_title(title: str) -> str:
    return f"{title} · {NAME}" if title else NAME


def layout() -> Component:
    words = [html.H2(id="heading-title"), html.P(id="heading-caption")]
    return html.Header(words, id="heading", hidden=True)


def patch(scene: Scene) -> Patch:
    title, caption = (shortened(words.key, scene[words]) for words in (TITLE, CAPTION))
    return {
        "heading": {"hidden": not (title or caption)},
        "heading-title": {"html": markup(title), "hidden": not title},
        "heading-caption": {"html": markup(caption)},
        "tab": {"html": escape(tab_title(title))},
    }

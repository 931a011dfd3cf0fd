"""The parts of an HTML file that holds all that it needs, and so works with no network."""

import re
from html import escape
from importlib.resources import files
from typing import Any

import orjson

PLOTLY_FILE = files("plotly") / "package_data/plotly.min.js"
GENERATOR = '<meta name="generator" content="SGen Lab">'


def tag(name: str, attributes: dict[str, Any]) -> str:
    """An opening tag. An attribute that is None or False is left out."""
    given = {key: value for key, value in attributes.items() if value is not None}
    written = [
        key if value is True else f'{key}="{escape(str(value))}"'
        for key, value in given.items()
        if value is not False
    ]
    return f"<{' '.join([name, *written])}>"


def opening(
    title: str, style: str, description: str = "", icon: str = "data:,", **root: str
) -> str:
    """All that comes before the body. The title and description are plain text."""
    previews = {"og:title": title, "og:description": description}
    lines = [
        "<!DOCTYPE html>",
        tag("html", {"lang": "en"} | root),
        f'<head><meta charset="utf-8">{GENERATOR}',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        *(
            tag("meta", {"property": key, "content": text})
            for key, text in previews.items()
            if text
        ),
        tag("link", {"rel": "icon", "href": icon}),
        f"<style>{style}</style></head>\n",
    ]
    return "\n".join(lines)


def document(title: str, style: str, body: str) -> str:
    """The title is plain text, and the body is HTML."""
    return f"{opening(title, style)}<body>{body}</body></html>\n"


def script(code: str, **attributes: str) -> str:
    """Code, written so that no string in it can end its element."""
    safe = re.sub(r"<(?=/script|!--)", r"\\x3c", code, flags=re.IGNORECASE)
    return f"{tag('script', attributes)}{safe}</script>"


def data(value: Any, **attributes: str) -> str:
    """An element whose text is the value as JSON, for a script to parse."""
    text = orjson.dumps(value).decode().replace("<", "\\u003c")
    return f"{tag('script', {'type': 'application/json'} | attributes)}{text}</script>"


def plotly_script() -> str:
    return script(PLOTLY_FILE.read_text(encoding="utf-8"))

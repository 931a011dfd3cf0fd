"""What a mail program or a chat shows of a link. They run no scripts, so it is in the HTML."""

import html
from contextlib import suppress
from typing import Any

from dash import Dash
from flask import request

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query

from .explore.heading import CAPTION, NAME, TITLE, shortened, tab_title
from .explore.lesson_link import LESSON, find_lesson


class DashWithPreviews(Dash):
    def interpolate_index(self, **parts: Any) -> str:  # type: ignore[override]
        title, caption = _words(request.query_string.decode(errors="replace"))
        tags = {"og:site_name": NAME, "og:title": title or NAME, "og:description": caption}
        for name, text in tags.items():
            parts["metas"] += f'<meta property="{name}" content="{_escaped(text)}">' if text else ""
        if caption:
            parts["metas"] += f'<meta name="description" content="{_escaped(caption)}">'
        return super().interpolate_index(**parts | {"title": _escaped(tab_title(title))})


def _words(query: str) -> tuple[str, str]:
    """The sender's, or else the lesson's."""
    title = caption = ""
    with suppress(RefusalError):
        pairs = read_query(query)
        title, caption = pairs.get(TITLE.key, ""), pairs.get(CAPTION.key, "")
        if pairs.get(LESSON.key):
            lesson = find_lesson(pairs[LESSON.key])
            title, caption = title or lesson.title, caption or lesson.summary
    return shortened(TITLE.key, title), shortened(CAPTION.key, caption)


def _escaped(text: str) -> str:
    """Dash would take {%name%} for one of its own places."""
    return html.escape(text).replace("{", "&#123;")

"""A lesson's words as HTML. Whatever HTML the author writes stays text."""

import base64
import html
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from sgen_core.charts.figure import markup

EM = 16  # pixels, in a formula's drawing
LONGEST_FORMULA = 1000


class Prose:
    """Plain text, in one paragraph."""

    def paragraphs(self, text: str) -> str:
        return self.line(text)

    def line(self, text: str) -> str:
        return markup(" ".join(text.split()))

    def bad_formulas(self, text: str) -> list[str]:
        return []


class Markdown(Prose):
    def paragraphs(self, text: str) -> str:
        return _parser().render(text)

    def line(self, text: str) -> str:
        return _parser().renderInline(text)

    def bad_formulas(self, text: str) -> list[str]:
        tokens = [part for block in _parser().parse(text) for part in block.children or [block]]
        formulas = [token.content for token in tokens if token.type.startswith("math")]
        return [latex.strip() for latex in formulas if not _picture(latex, is_inline=True)]


FORMATS = {"plain": Prose(), "markdown": Markdown()}


@cache
def _parser() -> Any:
    """With no pictures, which would be fetched from outside."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("zero").enable(
        ["emphasis", "link", "autolink", "list", "backticks", "escape", "newline"]
    )
    dollarmath_plugin(
        parser, allow_labels=False, allow_space=False, double_inline=True, renderer=_formula
    )
    parser.add_render_rule("text", lambda _, tokens, at, *rest: markup(tokens[at].content))
    parser.add_render_rule("link_open", _link_to_a_new_tab)
    return parser


def _link_to_a_new_tab(renderer: Any, tokens: Sequence[Any], at: int, *rest: Any) -> str:
    tokens[at].attrs |= {"target": "_blank", "rel": "noopener"}
    return renderer.renderToken(tokens, at, *rest)


def _formula(latex: str, options: dict[str, Any]) -> str:
    return _picture(latex, not options["display_mode"]) or f"<code>{html.escape(latex)}</code>"


_typesetting = threading.Lock()  # ziamath reads its font through one open file


@lru_cache(maxsize=1024)
def _picture(latex: str, is_inline: bool) -> str:
    """An image, since Chrome has MathML only from 2023. Empty if the formula cannot be read."""
    import ziamath

    if len(latex) > LONGEST_FORMULA:
        return ""
    try:
        with _typesetting:
            ziamath.config.precision = 2
            drawing = ziamath.Latex(latex, size=EM, inline=is_inline)
            svg, box = drawing.svg(), drawing.svgxml().attrib["viewBox"]
    except Exception:  # it has no one kind of error for bad LaTeX
        return ""
    _, top, width, height = (float(pixels) / EM for pixels in box.split())
    return (
        f'<img class="formula" alt="{html.escape(latex.strip())}" '
        f'style="width:{width:.2f}em;vertical-align:{-top - height:.2f}em" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
    )

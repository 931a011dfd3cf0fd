"""The first page of Papers: the references, and each claim with a verdict computed on request."""

from collections.abc import Callable
from urllib.parse import urlencode

from dash import html
from dash.development.base_component import Component

from sgen_core import papers
from sgen_core.models.parameters import PARAMETERS

from .view import attributes, introduction, rich, source_address

PURPOSE = "The two papers behind SGen Lab, with each figure computed anew and its claim tested."
# By collection, as the papers' own first pages give them.
ORIGINS = {
    "noisy": "Department of Physics, Bar Ilan University",
    "chaos": "Minerva Center and Department of Physics, Bar-Ilan University. Received 1 April 1996",
}


def reference(collection: papers.Collection) -> str:
    return ". ".join(filter(None, [collection.source, ORIGINS.get(collection.name)])) + "."


def address(seed: int, figure: papers.Figure | None = None) -> str:
    query: dict[str, str | int] = {"figure": figure.id} if figure else {}
    query |= {} if seed == PARAMETERS["seed"].default else {"seed": seed}
    return f"papers?{urlencode(query)}".removesuffix("?")


def layout(seed: int) -> list[Component]:
    def to_be_run(figure: papers.Figure) -> Component:
        source = source_address("figure", figure=figure.id, seed=seed)
        return html.Span("not run yet", className="verdict", **attributes(data_verdict=source))

    tally = html.P(
        "No verdict is stored. Open a figure to compute it, or run them all.",
        id="verdicts-tally",
        **attributes(aria_live="polite"),
    )
    return [
        introduction(PURPOSE, html.Button("Run them all", id="verdicts-run", className="button")),
        tally,
        *claims(seed, to_be_run),
    ]


def claims(seed: int, verdict_of: Callable[[papers.Figure], Component]) -> list[Component]:
    def row(figure: papers.Figure) -> Component:
        title = html.A(rich(figure.title), href=address(seed, figure))
        return html.Li([title, html.Span(rich(figure.claim)), verdict_of(figure)])

    def listing(collection: papers.Collection) -> Component:
        heading = html.Header([html.H2(collection.title), html.P(reference(collection))])
        rows = html.Ul(list(map(row, collection.figures)))
        return html.Section([heading, rows], className="claims")

    rule = html.Details([html.Summary("How a verdict is reached"), html.P(papers.RULE)])
    return [*map(listing, papers.collections()), rule]

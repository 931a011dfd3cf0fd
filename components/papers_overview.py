"""The first page of Papers: the references, and each claim with a verdict computed on request."""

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
    tally = html.P(
        "No verdict is stored. Open a figure to compute it, or run them all.",
        id="verdicts-tally",
        **attributes(aria_live="polite"),
    )
    return [
        introduction(PURPOSE, html.Button("Run them all", id="verdicts-run", className="button")),
        tally,
        *(_listing(collection, seed) for collection in papers.collections()),
        html.Details([html.Summary("How a verdict is reached"), html.P(papers.RULE)]),
    ]


def _listing(collection: papers.Collection, seed: int) -> Component:
    def row(figure: papers.Figure) -> Component:
        source = source_address("figure", figure=figure.id, seed=seed)
        return html.Li(
            [
                html.A(rich(figure.title), href=address(seed, figure)),
                html.Span(rich(figure.claim)),
                html.Span("not run yet", className="verdict", **attributes(data_verdict=source)),
            ]
        )

    heading = [html.H2(collection.title), html.P(reference(collection))]
    return html.Section(
        [html.Header(heading), html.Ul(list(map(row, collection.figures)))], className="claims"
    )

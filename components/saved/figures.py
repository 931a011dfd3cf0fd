"""The Papers page as saved pages: a figure, and the list of all with their verdicts."""

from collections.abc import Mapping

from dash import html
from dash.development.base_component import Component

from sgen_core import papers
from sgen_core.service.budget import Progress
from sgen_core.service.packing import stored_view
from sgen_core.version import VERSION

from .. import papers_overview as overview
from ..explore.heading import NAME
from ..pages.papers import all_figures, entry, view_of
from ..view import attributes, introduction
from .file import Page, saved_notice

STORED = "figure"  # the name of its view in the file


def figure_page(
    figure: papers.Figure, seed: int, outcome: papers.Outcome, in_site: bool = False
) -> Page:
    article = html.Article([_notice("this figure was", seed), *entry(figure, seed, STORED)])
    layout = html.Div([article, *([all_figures(figure, seed)] if in_site else [])], id="papers")
    view = view_of(figure, seed, Progress(outcome, 1))
    return Page(figure.title, figure.claim, layout, ready=stored_view(STORED, view))


def overview_page(verdicts: Mapping[str, papers.Verdict], seed: int) -> Page:
    def verdict_of(figure: papers.Figure) -> Component:
        verdict = verdicts[figure.id]
        kind = f"verdict {verdict.name.lower()}"
        return html.Span(str(verdict), className=kind, **attributes(data_judged=""))

    words = [introduction(overview.PURPOSE), _notice("these verdicts were", seed)]
    layout = html.Article([*words, *overview.claims(seed, verdict_of)], id="overview")
    return Page("Papers", overview.PURPOSE, layout)


def _notice(subject: str, seed: int) -> Component:
    return saved_notice(f"A saved page: {subject} computed by {NAME} {VERSION}, with seed {seed}.")

"""Papers: pick a figure, watch it being recomputed, and take any of its points into Explore."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from dash import Input, Output, State, clientside_callback, dcc, html
from dash.development.base_component import Component

from sgen_core import papers
from sgen_core.charts import Chart, Offer, Points, View
from sgen_core.charts.figure import markup
from sgen_core.models.parameters import PARAMETERS, ParameterError
from sgen_core.notation import format_number
from sgen_core.papers import summary
from sgen_core.service.budget import Progress
from sgen_core.service.studies import figure_outcome

from .. import papers_overview as overview
from ..explore.scripts import HEADING, shown
from ..view import attributes, panel_frame, rich, source, source_address
from . import Page

SEED = PARAMETERS["seed"]
MOST_LISTED = 100  # points, for a reader who cannot click on a chart


@dataclass(frozen=True)
class FigureView(View):
    """A view with a verdict at the head of its note."""

    verdict: papers.Verdict | None = None

    def to_json(self, sketch: bool = False) -> dict[str, Any]:
        if self.verdict is None:
            note = f'<strong class="verdict">No verdict yet</strong> {self.progress:.0%} computed.'
        else:
            kind = self.verdict.name.lower()
            note = f'<strong class="verdict {kind}">Verdict: {self.verdict}</strong> '
            note += markup(self.note) + _listed_points(self.charts)
        verdict = self.verdict and {"kind": self.verdict.name.lower(), "text": str(self.verdict)}
        return super().to_json(sketch) | {"note": note, "verdict": verdict}


def _linked_points(charts: Sequence[Chart]) -> Iterator[tuple[str, str]]:
    for chart in charts:
        for trace in chart.traces:
            if isinstance(trace, Points) and trace.links:
                series = f"{trace.name}: " if trace.name not in ("", "measured") else ""
                for x, link in zip(trace.places, trace.links, strict=True):
                    yield link, f"{series}{chart.x.title} = {format_number(x, 3)}"


def _listed_points(charts: Sequence[Chart]) -> str:
    labels: dict[str, str] = {}
    for link, label in _linked_points(charts):
        labels.setdefault(link, label)
    items = [f'<a href="./?{escape(link)}">{markup(text)}</a>' for link, text in labels.items()]
    heading = "<summary>Click a point to open it in Explore, or choose it here</summary>"
    return f"<details>{heading}{''.join(items[:MOST_LISTED])}</details>" if len(items) > 1 else ""


@source("figure")
def figure_view(query: Mapping[str, str]) -> View:
    figure = papers.find(query.get("figure", ""))
    seed = SEED.parse(query.get("seed", "1"))
    return view_of(figure, seed, figure_outcome(figure.id, seed))


def view_of(figure: papers.Figure, seed: int, progress: Progress[papers.Outcome]) -> View:
    outcome, finished = progress.result, progress.fraction == 1
    return FigureView(
        summary.linked_charts(figure, outcome),
        note=" ".join(outcome.findings),
        offer=Offer("Open in Explore", summary.exploring(figure, figure.link)),
        progress=progress.fraction,
        arrangement="row",
        caption=f"{figure.id}, seed {seed}",
        columns=summary.COLUMNS,
        readings=[row if finished else (*row[:-1], "") for row in summary.rows(outcome)],
        verdict=outcome.verdict if finished else None,
        script="\n".join(
            [HEADING, f'outcome = sg.reproduce("{figure.id}", seed={seed})', *shown("outcome"), ""]
        ),
    )


def layout(query: Mapping[str, str]) -> Component:
    figure, seed, alerts = None, SEED.default, []
    try:
        figure = papers.find(query["figure"]) if "figure" in query else None
        seed = SEED.parse(query.get("seed", "1"))
    except ParameterError as error:
        shown = figure.id if figure else "the overview"
        alerts.append(html.P(f"In the link, {error}. Showing {shown}.", role="alert"))
    if figure is None:
        return html.Article([*alerts, *overview.layout(seed)], id="overview")
    address = source_address("figure", figure=figure.id, seed=seed)
    tools = [html.Button("Stop", id="figure-stop"), _seed_form(figure, seed)]
    store = dcc.Store(id="figure-address", data=address)
    article = html.Article([*alerts, store, *entry(figure, seed, address, tools)])
    return html.Div([article, all_figures(figure, seed)], id="papers")


def all_figures(current: papers.Figure, seed: int) -> Component:
    back = html.A("← All claims and verdicts", href=overview.address(seed))
    return html.Nav(
        [back, *(_contents(collection, current, seed) for collection in papers.collections())],
        id="figures",
        **attributes(aria_label="Figures"),
    )


def _contents(collection: papers.Collection, current: papers.Figure, seed: int) -> Component:
    def item(figure: papers.Figure) -> Component:
        here = attributes(aria_current="page") if figure is current else {}
        number = figure.id.partition("-")[2]
        label = [html.Span(number if number[:1].isdigit() else ""), html.Span(rich(figure.title))]
        return html.Li(html.A(label, href=overview.address(seed, figure), **here))

    return html.Div([html.H2(collection.title), html.Ul(list(map(item, collection.figures)))])


def _seed_form(figure: papers.Figure, seed: int) -> Component:
    return html.Form(
        [
            dcc.Input(type="hidden", name="figure", value=figure.id),
            html.Label("Seed", htmlFor="figure-seed"),
            dcc.Input(id="figure-seed", type="text", name="seed", value=str(seed)),
            html.Button("Recompute", type="submit"),
        ],
        action="papers",
        className="control",
    )


def entry(
    figure: papers.Figure, seed: int, address: str, tools: Sequence[Component] = ()
) -> list[Component]:
    """The figure's panel, which shows the view at `address`, and the words around it."""
    collection = next(group for group in papers.collections() if figure in group.figures)
    if figure.paper:
        tools = [html.P([html.B("The paper: "), *rich(figure.paper), "."]), *tools]
    remarks = [html.Li(rich(remark)) for remark in figure.remarks]
    heading = "Where the paper is wrong, loose or silent" if figure.paper else "Remarks"
    command = f"sgen reproduce {figure.id} --seed {seed} --full -o report"
    method = [
        html.H3("Method"),
        html.P(rich(figure.method)),
        html.P(["For larger samples, a report and the data as CSV: ", html.Code(command)]),
        html.Details([html.Summary("How the verdict is reached"), html.P(papers.RULE)]),
    ]
    return [
        html.P(
            [f"{collection.title}. {collection.source}", html.A("All figures", href="#figures")],
            className="source",
        ),
        panel_frame("figure", figure.title, figure.claim, tools, address),
        html.Div(
            [
                *([html.Div([html.H3(heading), html.Ul(remarks)])] if remarks else []),
                html.Div(method),
            ],
            className="prose",
        ),
    ]


clientside_callback(
    '(clicks, address) => (clicks % 2 ? ["", "Go on"] : [address, "Stop"])',
    Output("panel-figure", "data-source"),
    Output("figure-stop", "children"),
    Input("figure-stop", "n_clicks"),
    State("figure-address", "data"),
    prevent_initial_call=True,
)

PAGE = Page("papers", "Papers", layout, order=2)

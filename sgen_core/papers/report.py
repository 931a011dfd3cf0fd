"""Recomputed figures as one HTML file that needs no network, and as a Markdown table."""

from collections.abc import Sequence

from .. import html_file
from ..charts import Chart, View
from ..charts.figure import markup
from ..charts.on_plotly import arranged
from .figure import Figure, Outcome
from .summary import COLUMNS, rows
from .verdict import RULE

Results = Sequence[tuple[Figure, Outcome]]

OVERVIEW = ("Figure", "Quantity", "Claimed", "Measured", "Verdict")
STYLE = """
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1a2230;
  font: 15px/1.5 system-ui, sans-serif; }
section { margin-top: 3rem; border-top: 1px solid #dfe4eb; break-inside: avoid; }
h2 small, .soft { color: #535e70; font-weight: 400; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.6rem 0.2rem 0; border-bottom: 1px solid #dfe4eb; text-align: left; }
.charts { display: flex; flex-wrap: wrap; }
.charts > div { flex: 1 1 22rem; min-width: 0; height: 27rem; }
a { color: #1765c1; }
sub { line-height: 0; }
code { overflow-wrap: anywhere; }
"""
SCRIPT = """
for (const place of document.querySelectorAll(".charts > div")) {
  const { data, layout } = JSON.parse(place.firstChild.textContent);
  Plotly.newPlot(place, data, layout, { responsive: true, displaylogo: false,
    showSendToCloud: false });
}
"""


def overview(results: Results) -> list[tuple[str, ...]]:
    """A row for each figure, under the heads in `OVERVIEW`."""
    table: list[tuple[str, ...]] = []
    for figure, outcome in results:
        name, measured, _, claimed, _ = rows(outcome)[0]
        table.append((figure.id, name, claimed, measured, str(outcome.verdict)))
    return table


def markdown_table(results: Results) -> str:
    """Padded, so that it reads as well in a terminal."""
    table = [OVERVIEW, *overview(results)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table)


def html_report(results: Results, command: str) -> str:
    listed = [[f'<a href="#{id}">{id}</a>', *map(markup, rest)] for id, *rest in overview(results)]
    body = f"""<main><h1>The papers, recomputed</h1>
<p>Written by SGen Lab's <code>{markup(command)}</code>. Errors are one standard error.</p>
{_table(OVERVIEW, listed)}
<p class="soft">{markup(RULE)}</p>
{"".join(_section(*result) for result in results)}
</main>{html_file.plotly_script()}{html_file.script(SCRIPT)}"""
    return html_file.document("The papers, recomputed", STYLE, body)


def _section(figure: Figure, outcome: Outcome) -> str:
    measurements = [list(map(markup, row)) for row in rows(outcome)]
    paper = f"<p><b>The paper:</b> {markup(figure.paper)}.</p>" if figure.paper else ""
    return f"""<section id="{figure.id}">
<h2>{markup(figure.title)} <small>{figure.id}</small></h2>
<p><b>Claim:</b> {markup(figure.claim)}</p>{paper}
<p><b>Verdict: {outcome.verdict}.</b> {markup(" ".join(outcome.findings))}</p>
<div class="charts">{"".join(map(_chart, outcome.charts))}</div>
{_table(("Quantity", *COLUMNS), measurements)}
<p><b>Method:</b> {markup(figure.method)}</p>
<ul>{"".join(f"<li>{markup(remark)}</li>" for remark in figure.remarks)}</ul>
<p class="soft">Data: <a href="{figure.id}.csv">{figure.id}.csv</a>.
A typical state: <code>{markup(figure.link)}</code></p>
</section>
"""


def _table(heads: Sequence[str], cells: Sequence[Sequence[str]]) -> str:
    head = "".join(f"<th>{name}</th>" for name in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in cells)
    return f'<div class="scroll"><table><tr>{head}</tr>{body}</table></div>'


def _chart(chart: Chart) -> str:
    figure = arranged(View([chart]))
    del figure["layout"]["height"]  # the report's style sets it
    return f"<div>{html_file.data(figure)}</div>"

"""Recomputed figures as one HTML file that needs no network, and as a Markdown table."""

from collections.abc import Sequence

from ..charts.figure import markup
from ..html_report import charts, report, table
from .figure import Figure, Outcome
from .summary import COLUMNS, rows
from .verdict import RULE

Results = Sequence[tuple[Figure, Outcome]]

OVERVIEW = ("Figure", "Quantity", "Claimed", "Measured", "Verdict")


def overview(results: Results) -> list[tuple[str, ...]]:
    """A row for each figure, under the heads in `OVERVIEW`."""
    listed: list[tuple[str, ...]] = []
    for figure, outcome in results:
        name, measured, _, claimed, _ = rows(outcome)[0]
        listed.append((figure.id, name, claimed, measured, str(outcome.verdict)))
    return listed


def markdown_table(results: Results) -> str:
    """Padded, so that it reads as well in a terminal."""
    lines = [OVERVIEW, *overview(results)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in lines)


def html_report(results: Results, command: str) -> str:
    listed = [[f'<a href="#{id}">{id}</a>', *map(markup, rest)] for id, *rest in overview(results)]
    body = f"""
<p>Written by SGen Lab's <code>{markup(command)}</code>. Errors are one standard error.</p>
{table(OVERVIEW, listed)}
<p class="soft">{markup(RULE)}</p>
{"".join(_section(*result) for result in results)}
"""
    return report("The papers, recomputed", body)


def _section(figure: Figure, outcome: Outcome) -> str:
    measurements = [list(map(markup, row)) for row in rows(outcome)]
    paper = f"<p><b>The paper:</b> {markup(figure.paper)}.</p>" if figure.paper else ""
    return f"""<section id="{figure.id}">
<h2>{markup(figure.title)} <small>{figure.id}</small></h2>
<p><b>Claim:</b> {markup(figure.claim)}</p>{paper}
<p><b>Verdict: {outcome.verdict}.</b> {markup(" ".join(outcome.findings))}</p>
{charts(outcome.charts)}
{table(("Quantity", *COLUMNS), measurements)}
<p><b>Method:</b> {markup(figure.method)}</p>
<ul>{"".join(f"<li>{markup(remark)}</li>" for remark in figure.remarks)}</ul>
<p class="soft">Data: <a href="{figure.id}.csv">{figure.id}.csv</a>.
A typical state: <code>{markup(figure.link)}</code></p>
</section>
"""

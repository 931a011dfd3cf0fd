"""A report to read or print: tables and charts in one HTML file that needs no network."""

from collections.abc import Sequence
from html import escape

from . import html_file
from .charts import Chart, View
from .charts.on_plotly import arranged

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


def report(title: str, body: str) -> str:
    """The title is plain text, and the body is HTML."""
    scripts = html_file.plotly_script() + html_file.script(SCRIPT)
    return html_file.document(title, STYLE, f"<main><h1>{escape(title)}</h1>{body}</main>{scripts}")


def table(heads: Sequence[str], cells: Sequence[Sequence[str]]) -> str:
    """The heads and the cells are HTML."""
    head = "".join(f"<th>{name}</th>" for name in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in cells)
    return f'<div class="scroll"><table><tr>{head}</tr>{body}</table></div>'


def charts(abreast: Sequence[Chart]) -> str:
    return f'<div class="charts">{"".join(map(_chart, abreast))}</div>'


def _chart(chart: Chart) -> str:
    figure = arranged(View([chart]))
    del figure["layout"]["height"]  # the style sets it
    return f"<div>{html_file.data(figure)}</div>"

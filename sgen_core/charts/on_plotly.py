"""Charts as Plotly figures that stand alone, with none of the page's scripts to dress them."""

from typing import TYPE_CHECKING

from ..errors import RefusalError
from .chart import Chart
from .figure import Json, to_figure
from .view import View

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

GAP_ACROSS, GAP_DOWN = 0.1, 0.14  # between charts, as shares of the figure
FRAME = {
    "exponentformat": "power",
    "zeroline": False,
    "constrain": "domain",
    "showline": True,
    "mirror": True,
    "linecolor": "#c3cbd7",
    "gridcolor": "#e9edf2",
}
SHEET = {
    "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "itemsizing": "constant"},
    "margin": {"l": 70, "r": 15, "t": 40, "b": 50},
    "plot_bgcolor": "white",
    "hovermode": "closest",
}

Span = tuple[float, float]


def whole_figure(view: View) -> "Figure":
    from plotly.graph_objects import Figure

    if not view.charts:
        raise RefusalError(f"there is nothing to plot. {view.note}".strip())
    return Figure(arranged(view))


def arranged(view: View) -> Json:
    """All of a view's charts in one figure, placed as on the page, as plain dictionaries."""
    data: list[Json] = []
    is_tall = view.arrangement == "lead" and len(view.charts) > 1
    layout: Json = SHEET | {"height": 600 if is_tall else 430}
    for number, (chart, place) in enumerate(zip(view.charts, _places(view), strict=True), 1):
        traces, axes = _placed(chart, str(number) if number > 1 else "", *place)
        data += traces
        layout |= axes
    listed: set[str] = set()
    for trace in data:  # one entry in the legend for all the traces of a name
        trace |= {"legendgroup": trace["name"], "showlegend": trace["name"] not in listed | {""}}
        trace["showlegend"] &= trace["type"].startswith("scatter")
        listed.add(trace["name"])
    return {"data": data, "layout": layout}


def _places(view: View) -> list[tuple[Span, Span]]:
    sizes = [chart.size for chart in view.charts]
    if view.arrangement == "row" or len(sizes) == 1:
        return [(across, (0, 1)) for across in _shared(sizes, GAP_ACROSS)]
    lower, upper = _shared([sizes[1], sizes[0]], GAP_DOWN)
    return [((0, 1), upper), *((across, lower) for across in _shared(sizes[1:], GAP_ACROSS))]


def _shared(sizes: list[float], gap: float) -> list[Span]:
    unit = (1 - gap * (len(sizes) - 1)) / sum(sizes)
    begins = [unit * sum(sizes[:k]) + gap * k for k in range(len(sizes))]
    return [(begin, min(begin + unit * size, 1)) for begin, size in zip(begins, sizes, strict=True)]


def _placed(chart: Chart, suffix: str, across: Span, up: Span) -> tuple[list[Json], Json]:
    figure = to_figure(chart)
    traces, layout = figure["data"], figure["layout"]
    if chart.z:
        scene = layout["scene"] | {"domain": {"x": across, "y": up}}
        return [trace | {"scene": f"scene{suffix}"} for trace in traces], {f"scene{suffix}": scene}
    x = layout["xaxis"] | FRAME | {"domain": across, "anchor": f"y{suffix}"}
    y = layout["yaxis"] | FRAME | {"domain": up, "anchor": f"x{suffix}"}
    for axis in (x, y):
        if axis["type"] == "linear":  # Plotly's own ticks follow a zoom
            del axis["tickvals"], axis["ticktext"]
    if chart.square:
        y["scaleanchor"] = f"x{suffix}"
    for trace in traces:
        trace |= {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        if "colorbar" in trace:
            trace["colorbar"] |= {"x": across[1], "y": sum(up) / 2, "len": up[1] - up[0]}
    return traces, {f"xaxis{suffix}": x, f"yaxis{suffix}": y}

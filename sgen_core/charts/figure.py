"""A chart as a Plotly figure: plain dictionaries, since Plotly's own classes take milliseconds."""

import base64
import html
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .chart import Axis, Band, Bars, Chart, Cloud, Colour, Curve, Image, Mark, Points, Series, Trace
from .scale import Scale

Json = dict[str, Any]

SKETCH_DOTS, SKETCH_CORNERS = 2000, 1100
TERRACES = 9
DIVERGING = [[0, "#1c63b7"], [0.5, "#eef0f3"], [1, "#c85500"]]
SUBSCRIPT = re.compile(r"(?<!\w\w)(?<=\w)_([a-z0-9]{1,3})\b")


def to_figure(chart: Chart, sketch: bool = False) -> Json:
    """Ranges and ticks are fixed here, so that whatever draws the figure draws the same axes.

    A sketch is for the page's painter, during a drag. Where that can draw the chart, places are
    given as 16-bit positions on the axes, and `layout.meta.sketch` says so.
    """
    chart = _outlined(_thinned(chart)) if sketch else chart
    sketch = sketch and not chart.z and not any(isinstance(t, Image) for t in chart.traces)
    x, y = scale_of(chart, "x"), scale_of(chart, "y")
    layout: Json = {"meta": {"square": chart.square, "size": chart.size, "sketch": sketch}}
    if chart.z:
        z = scale_of(chart, "z")
        axes = {"xaxis": _axis(chart.x, x), "yaxis": _axis(chart.y, y), "zaxis": _axis(chart.z, z)}
        layout["scene"] = axes | {"aspectmode": "cube"}
    else:
        layout |= {"xaxis": _axis(chart.x, x), "yaxis": _axis(chart.y, y)}
    data: list[Json] = [
        _trace(trace, x, y) | {"name": markup(legend_name(trace)), "showlegend": bool(trace.name)}
        for trace in chart.traces
    ]
    has_links = any("customdata" in trace for trace in data)
    for trace in data:
        if has_links and trace.get("mode") == "lines":
            trace["hoverinfo"] = "skip"  # or a curve through a point would take its click
        dtype = "f4" if trace.get("meta") == "cloud" else "f8"
        for key, scale in (("x", x), ("y", y)):
            trace[key] = _positions(trace[key], scale) if sketch else _packed(trace[key], dtype)
    return {"data": data, "layout": layout}


def legend_name(trace: Trace) -> str:
    return getattr(trace, "family", "") or trace.name


def scale_of(chart: Chart, name: str) -> Scale:
    """Of the axis "x", "y" or "z"."""
    return Scale.fit(getattr(chart, name), _extent(chart, name))


def markup(text: str) -> str:
    """Plain text as the HTML that Plotly and the page show, with nothing in it left to act."""
    return SUBSCRIPT.sub(r"<sub>\1</sub>", html.escape(text, quote=False))


def _thinned(chart: Chart) -> Chart:
    """With no more dots than a frame can afford, however many clouds share them."""
    dots = sum(np.size(trace.x) for trace in chart.traces if isinstance(trace, Cloud))
    every = math.ceil(dots * (2 if chart.z else 1) / SKETCH_DOTS)

    def thin(cloud: Cloud) -> Cloud:
        kept = {key: getattr(cloud, key) for key in ("xyz" if chart.z else "xy")}
        places: Json = {key: np.asarray(values)[::every] for key, values in kept.items()}
        return replace(cloud, **places)

    if every <= 1:
        return chart
    return replace(chart, traces=[thin(t) if isinstance(t, Cloud) else t for t in chart.traces])


def _outlined(chart: Chart) -> Chart:
    """Long curves, such as spectra, keep the lowest and the highest point of each stretch."""
    long = [t for t in chart.traces if isinstance(t, Curve) and _is_long_graph(t)]
    corners = sum(np.size(curve.x) for curve in long)
    if corners <= SKETCH_CORNERS:
        return chart
    stretch = math.ceil(2 * corners / SKETCH_CORNERS)

    def outline(curve: Curve) -> Curve:
        x, y = np.asarray(curve.x), np.asarray(curve.y)
        rows = np.pad(y, (0, -len(y) % stretch), "edge").reshape(-1, stretch)
        extremes = np.c_[rows.argmin(axis=1), rows.argmax(axis=1)]
        kept = np.union1d(extremes + stretch * np.arange(len(rows))[:, None], [0, len(y) - 1])
        return replace(curve, x=x[kept], y=y[kept])

    outlines = {id(curve): outline(curve) for curve in long}
    return replace(chart, traces=[outlines.get(id(trace), trace) for trace in chart.traces])


def _is_long_graph(curve: Curve) -> bool:
    """Of a function of x, and so not a loop."""
    return np.size(curve.x) > SKETCH_CORNERS / 4 and bool((np.diff(curve.x) > 0).all())


def _extent(chart: Chart, name: str) -> list[np.ndarray]:
    values = []
    for trace in chart.traces:
        if isinstance(trace, Mark) and name == ("y" if trace.horizontal else "x"):
            values.append(np.array([trace.at]))
        elif isinstance(trace, Series | Image):
            data = np.asarray(getattr(trace, name), float)
            error = trace.error if isinstance(trace, Points) and name == "y" else None
            values += [data] if error is None else [data, data - error, data + error]
            values += [np.zeros(1)] if isinstance(trace, Bars) and name == "y" else []
    return values


def _axis(axis: Axis, scale: Scale) -> Json:
    ticks, labels = scale.ticks()
    ends = [scale.low, scale.high]
    return {
        "title": {"text": markup(axis.title)},
        "type": "log" if axis.log else "linear",
        "range": list(map(math.log10, ends)) if axis.log else ends,
        "ticks": "",
        "tickvals": ticks,
        "ticktext": labels,
    }


def _packed(values: ArrayLike, dtype: str = "f8") -> Json:
    array = np.ascontiguousarray(values, dtype)
    packed = {"dtype": dtype, "bdata": base64.b64encode(array.data).decode()}
    return packed | ({"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {})


def _positions(values: ArrayLike, scale: Scale) -> Json:
    """The axis runs from 2^14 to 3 × 2^14, and 0 is a gap."""
    places = (np.clip(scale.fraction(values), -0.49, 1.49) + 0.5) * 2**15 + 0.5
    return _packed(np.fmax(places, 0), "u2")


def _line(x: ArrayLike, y: ArrayLike, colour: str, width: float, dashed: bool = False) -> Json:
    line = {"color": colour, "width": width, "dash": "6px,4px" if dashed else "solid"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line}


def _tinted(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _filled(colour: str, opacity: float) -> Json:
    return {"fill": "toself", "fillcolor": _tinted(colour, opacity)}


def _trace(trace: Trace, x: Scale, y: Scale) -> Json:
    quiet = {"hoverinfo": "skip"}
    match trace:
        case Curve():
            return _line(trace.x, trace.y, trace.colour, trace.width, trace.dashed)
        case Mark(at, _, colour):
            ends = ([x.low, x.high], [at, at]) if trace.horizontal else ([at, at], [y.low, y.high])
            return _line(*ends, colour, 1.4, dashed=True) | quiet
        case Band(low, high, _, colour):
            corners = [low, low, high, high], [y.low, y.high, y.high, y.low]
            return _line(*corners, colour, 0) | _filled(colour, 0.16) | quiet
        case Bars(edges, heights, _, colour):
            outline = np.r_[y.low, np.maximum(np.repeat(heights, 2), y.low), y.low]
            sides = np.repeat(np.maximum(edges, x.low) if x.log else edges, 2)
            steps = _line(sides, outline, colour, 1.2)
            return steps | _filled(colour, 0.3) | {"hoveron": "points"}
        case Cloud():
            return _cloud(trace) | quiet
        case Points():
            return _points(trace)
        case Image():
            return _image(trace)


def _cloud(cloud: Cloud) -> Json:
    places: Json = {"x": cloud.x, "y": cloud.y}
    marker = {"color": cloud.colour, "size": 2, "opacity": 0.4}
    if cloud.z is None:
        return {"type": "scatter", "mode": "markers", "marker": marker, "meta": "cloud"} | places
    places["z"] = _packed(cloud.z, "f4")
    return {"type": "scatter3d", "mode": "markers", "marker": marker | {"size": 1.3}} | places


def _points(points: Points) -> Json:
    trace = _line(points.x, points.y, points.colour, 1.2)
    trace["mode"] = "lines+markers" if points.joined else "markers"
    symbol = "circle-open" if points.hollow else "circle"
    size = 2 if points.faint else 4 if points.joined else 7
    trace["marker"] = {"color": points.colour, "size": size, "symbol": symbol}
    if points.error is not None:
        trace["error_y"] = {
            "array": _packed(points.error),
            "color": points.colour,
            "thickness": 1.2,
        }
    if points.links is not None:
        trace["customdata"] = list(points.links)
    return trace


def _image(image: Image) -> Json:
    trace: Json = {
        "type": "heatmap",
        "x": image.x,
        "y": image.y,
        "z": _packed(image.z, "f4"),
        "colorscale": DIVERGING if image.diverging else "Cividis",
        "colorbar": {"title": {"text": markup(image.name), "side": "right"}, "thickness": 10},
        "hoverongaps": False,
    }
    if image.range:
        trace["zmin"], trace["zmax"] = image.range
    elif image.diverging:
        trace["zmid"] = 0
    if image.contours:
        trace |= _terraces(image)
        del trace["colorbar"]
    if image.links is not None:
        trace["customdata"] = [list(row) for row in image.links]
    return trace


def _terraces(image: Image) -> Json:
    """As in the running system: the deeper, the stronger the tint, on any background."""
    heights = np.asarray(image.z, float)
    tints = [
        [edge / TERRACES, _tinted(Colour.THIRD, round(0.55 * (1 - level / (TERRACES - 1)), 3))]
        for level in range(TERRACES)
        for edge in (level, level + 1)
    ]
    return {
        "z": _packed(np.nan_to_num(heights, nan=np.nanmax(heights)), "f4"),
        "zsmooth": "best",
        "colorscale": tints,
        "showscale": False,
        "hoverinfo": "skip",
    }

"""Charts on Matplotlib axes, for a paper. Fonts and sizes are left to the caller's style."""

from typing import Any

import numpy as np

from ..errors import RefusalError
from .chart import Band, Bars, Chart, Cloud, Colour, Curve, Image, Mark, Points, Trace
from .figure import DIVERGING, SUBSCRIPT, legend_name, scale_of
from .view import View


def draw(view: View, axes: Any) -> Any:
    if not view.charts:
        raise RefusalError(f"there is nothing to plot. {view.note}".strip())
    for chart, ax in zip(view.charts, np.ravel(axes), strict=False):
        _draw_chart(chart, ax)
    return axes


def _draw_chart(chart: Chart, ax: Any) -> None:
    if not hasattr(ax, "get_legend_handles_labels"):
        raise RefusalError(f"ax must be Matplotlib axes, not a {type(ax).__name__}")
    if chart.z and not hasattr(ax, "set_zlim"):
        raise RefusalError("this chart needs axes made with projection='3d'")
    for trace in chart.traces:
        _draw_trace(trace, ax)
    for name in "xyz" if chart.z else "xy":
        axis, scale = getattr(chart, name), scale_of(chart, name)
        ax.set(**{f"{name}scale": "log"} if axis.log else {})
        ax.set(**{f"{name}label": _text(axis.title), f"{name}lim": (scale.low, scale.high)})
    if chart.square and not chart.z:
        ax.set_box_aspect(1)
    handles, labels = ax.get_legend_handles_labels()
    if named := dict(zip(labels, handles, strict=True)):
        legend = ax.legend(named.values(), named, fontsize="small", ncols=1 + len(named) // 6)
        for handle in legend.legend_handles:
            if hasattr(handle, "set_markersize"):  # a cloud's own dots are too faint for a key
                handle.set(markersize=6, alpha=1)


def _text(plain: str) -> str:
    return SUBSCRIPT.sub(r"$_{\\mathrm{\1}}$", plain.replace("$", r"\$"))


def _draw_trace(trace: Trace, ax: Any) -> None:
    if isinstance(trace, Image):
        _draw_image(trace, ax)
        return
    style = {"color": str(trace.colour), "label": _text(legend_name(trace))}
    match trace:
        case Curve(x, y):
            ax.plot(x, y, "--" if trace.dashed else "-", linewidth=0.75 * trace.width, **style)
        case Points(x, y):
            style |= {"markerfacecolor": "none"} if trace.hollow else {}
            ax.errorbar(x, y, trace.error, fmt="o-" if trace.joined else "o", ms=4, **style)
        case Cloud(x, y):
            places = (x, y) if trace.z is None else (x, y, trace.z)
            # As vectors, thousands of dots would make a PDF slow to open.
            ax.plot(*places, ".", ms=2, mew=0, alpha=0.5, rasterized=True, **style)
        case Bars(edges, heights):
            ax.stairs(heights, edges, fill=True, alpha=0.5, **style)
        case Mark(at):
            line = ax.axhline if trace.horizontal else ax.axvline
            line(at, linestyle="--", linewidth=1, **style)
        case Band(low, high):
            ax.axvspan(low, high, alpha=0.16, linewidth=0, **style)


def _draw_image(image: Image, ax: Any) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    z = np.asarray(image.z, float)
    colours: Any = "cividis"
    low, high = image.range or (None, None)
    if image.diverging:
        shades = [str(shade) for _, shade in DIVERGING]
        colours = LinearSegmentedColormap.from_list("diverging", shades)
        low, high = image.range or (-np.nanmax(abs(z)), np.nanmax(abs(z)))
    if image.contours:
        colours = LinearSegmentedColormap.from_list("landscape", [str(Colour.THIRD), "white"])
    style = {"cmap": colours, "vmin": low, "vmax": high}
    if image.contours:
        ax.contourf(image.x, image.y, z, 12, alpha=0.45, **style)
    else:
        mesh = ax.pcolormesh(image.x, image.y, z, rasterized=True, **style)
        ax.figure.colorbar(mesh, ax=ax, label=_text(image.name))

"""The charts of a series, whether a model made it or a visitor brought it."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .chart import Axis, Chart, Cloud, Colour, Curve, Points, Trace


def lag_title(symbol: str, lag: int) -> str:
    return f"{symbol}(t − {lag})" if lag else f"{symbol}(t)"


def portrait_chart(
    points: Floats,
    lags: Sequence[int],
    span: tuple[float, float] | None,
    overlays: Sequence[Trace] = (),
    symbol: str = "S",
    name: str = "",
) -> Chart:
    """`points` has a row for each lag; three make a 3D view."""
    x, y, *z = (Axis(lag_title(symbol, lag), span) for lag in lags)
    if z:
        return Chart(x, y, [Cloud(points[0], points[1], name, z=points[2])], z=z[0])
    return Chart(x, y, [dots(points, name), *overlays], square=True)


def dots(points: Floats, name: str, colour: Colour = Colour.MEASURED) -> Trace:
    """A cloud; or, where the points fall on a few places that would be invisible, markers."""
    head = points[0, :256] + 1j * points[1, :256]
    if len(np.unique(head.round(5))) < min(64, len(head) // 3):
        places = np.unique((points[0] + 1j * points[1]).round(5))
        return Points(places.real, places.imag, name, colour)
    return Cloud(points[0], points[1], name, colour)


def strip_chart(
    values: Floats, span: tuple[float, float] | None, time_title: str, symbol: str = "S"
) -> Chart:
    times = np.arange(len(values))
    return Chart(
        Axis(time_title, (0, len(values) - 1)),
        Axis(symbol, span),
        [Curve(times, values, width=1.2)],
        size=0.32,
    )

"""A chart of very many points, with no more than a screen can tell apart."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..charts import Axis, Chart, Points

MOST_POINTS = 2000  # of a chart
FINEST = 400  # cells along an axis


def thinned(chart: Chart) -> Chart:
    """One point of each series stays in each cell of a grid, so that outliers stay too."""
    series = [trace for trace in chart.traces if isinstance(trace, Points)]
    if sum(np.size(one.x) for one in series) <= MOST_POINTS:
        return chart
    most = MOST_POINTS // len(series)
    traces = [_fewer(t, chart, most) if isinstance(t, Points) else t for t in chart.traces]
    return replace(chart, traces=traces)


def _fewer(points: Points, chart: Chart, most: int) -> Points:
    if np.size(points.x) <= most:
        return points
    x, y = _shares(points.x, chart.x), _shares(points.y, chart.y)
    kept, side = np.arange(len(x)), FINEST
    while len(kept) > most:
        cells = np.round(x[kept] * side) * (side + 1) + np.round(y[kept] * side)
        kept, side = kept[np.unique(cells, return_index=True)[1]], side * 3 // 4
    return replace(
        points,
        x=np.asarray(points.x)[kept],
        y=np.asarray(points.y)[kept],
        error=None if points.error is None else np.asarray(points.error)[kept],
        links=points.links and [points.links[k] for k in kept.tolist()],
    )


def _shares(values: ArrayLike, axis: Axis) -> Floats:
    """From 0 at the least to 1 at the greatest."""
    places = np.log(values) if axis.log else np.nan_to_num(values)
    return (places - places.min()) / (np.ptp(places) or 1)

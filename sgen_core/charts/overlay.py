"""A pinned view, drawn in greys together with the present one."""

from dataclasses import replace

import numpy as np

from .chart import Axis, Band, Bars, Chart, Cloud, Colour, Image, Series, Trace
from .view import View

PINNED = "pinned"
GREYS = {
    Colour.SECOND: Colour.PAST_SECOND,
    Colour.THIRD: Colour.PAST_THIRD,
    Colour.FOURTH: Colour.PAST_FOURTH,
}
CELLS = 60  # along each axis, in which the area that a cloud covers is counted
WIDEST_RATIO = 8  # of two histograms' lengths, for both to show on a linear axis


def together(present: View, pinned: View) -> View:
    """Charts with the same axes are overlaid, and any other of the pinned view is set beside."""
    alone, charts = list(pinned.charts), []
    for chart in present.charts:
        partner = next((k for k, other in enumerate(alone) if _can_share(chart, other)), None)
        charts.append(chart if partner is None else _overlaid(chart, alone.pop(partner)))
    note = present.note
    if present.charts and not pinned.charts:
        note += f"\nThe pinned state is not drawn. {pinned.note}"
    elif pinned.charts and not present.charts:
        note += "\nOnly the pinned state is drawn."
    columns = (present if present.readings else pinned).columns
    readings = [(_named(label), *cells[: len(columns)]) for label, *cells in pinned.readings[:2]]
    leading = present if present.charts else pinned
    return replace(
        present,
        charts=[*charts, *map(_apart, alone)],
        readings=[*present.readings, *readings],
        note=note.strip(),
        columns=columns,
        arrangement="row" if len(charts) == 1 else leading.arrangement,
        progress=(present.progress + pinned.progress) / 2,
    )


def _named(name: str) -> str:
    return f"{name} ({PINNED})" if name else PINNED


def _can_share(chart: Chart, other: Chart) -> bool:
    axes = {(one.x.title, one.y.title, bool(one.z)) for one in (chart, other)}
    return len(axes) == 1 and not any(isinstance(t, Image) for t in (*chart.traces, *other.traces))


def _ghosts(chart: Chart) -> list[Trace]:
    """Without guides and predictions, or the chart would be a maze."""
    ghosts: list[Trace] = []
    for trace in chart.traces:
        if isinstance(trace, Image):
            ghosts.append(replace(trace, name=trace.name and _named(trace.name)))
        elif isinstance(trace, Series) and trace.colour != Colour.THEORY:
            grey = GREYS.get(trace.colour, Colour.PAST)
            ghosts.append(replace(trace, name=_named(trace.name or chart.y.title), colour=grey))
    return ghosts


def _apart(chart: Chart) -> Chart:
    return replace(chart, x=replace(chart.x, title=_named(chart.x.title)), traces=_ghosts(chart))


def _overlaid(chart: Chart, pinned: Chart) -> Chart:
    traces = sorted([*_ghosts(pinned), *chart.traces], key=_layer)
    x, y = _spanning(chart.x, pinned.x), _spanning(chart.y, pinned.y)
    return replace(chart, x=x if x.range else _holding_all(x, traces), y=y, traces=traces)


def _layer(trace: Trace) -> tuple[int, int]:
    """Bands lie lowest, and then the clouds, the broadest first, so that none hides another."""
    if not isinstance(trace, Cloud):
        return (0 if isinstance(trace, Band) else 2), 0
    cells = np.round(CELLS / 2 * (np.asarray(trace.x) + 1j * np.asarray(trace.y)))
    return 1, -len(np.unique(cells))


def _spanning(axis: Axis, other: Axis) -> Axis:
    if not (axis.range and other.range):
        return replace(axis, range=None)
    ends = (*axis.range, *other.range)
    return replace(axis, range=(min(ends), max(ends)))


def _holding_all(axis: Axis, traces: list[Trace]) -> Axis:
    """Logarithmic, if one histogram would be a sliver beside another."""
    edges = [np.asarray(trace.x, float) for trace in traces if isinstance(trace, Bars)]
    ends = [one[-1] for one in edges if one[0] >= 0]
    if not ends or max(ends) <= WIDEST_RATIO * min(ends):
        return axis
    return replace(axis, range=(min(one[1] for one in edges) / 3, 1.2 * max(ends)), log=True)

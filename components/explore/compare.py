"""A pinned state, drawn in grey under the present one."""

from dataclasses import replace

from sgen_core.charts import Axis, Band, Chart, Colour, Image, View
from sgen_core.charts.chart import Series
from sgen_core.models.architectures import ARCH
from sgen_core.models.parameters import PARAMETERS
from sgen_core.notation import format_number

from .scene import Scene

PINNED = "pinned"


def together(present: View, pinned: View) -> View:
    """Charts are overlaid where they have the same axes; readings are listed for both."""
    others = {_axes(chart): chart for chart in pinned.charts}
    charts = [_overlaid(chart, others.get(_axes(chart))) for chart in present.charts]
    readings = [(f"{label} ({PINNED})", *cells) for label, *cells in pinned.readings[:2]]
    return replace(
        present,
        charts=charts,
        readings=[*present.readings, *readings],
        progress=(present.progress + pinned.progress) / 2,
    )


def differences(present: Scene, pinned: Scene) -> str:
    now, then = _settings(present), _settings(pinned)
    named = [
        f"{key} = {then[key]} (now {now[key]})"
        for key in then
        if now.get(key, then[key]) != then[key]
    ]
    if not named:
        return "This state is pinned. Change something, and the pinned one stays in grey."
    return f"Pinned, in grey: {'; '.join(named)}."


def _settings(scene: Scene) -> dict[str, str]:
    """By each parameter's symbol, or its label if it has none."""
    model, settings = scene.model, {ARCH.label.lower(): scene.model.title}
    for key in model.link_keys():
        *_, symbol = PARAMETERS[key].label.split()
        values = getattr(model, key) if PARAMETERS[key].many else [getattr(model, key)]
        texts = [format_number(v, 5) if isinstance(v, float) else str(v) for v in values[:8]]
        settings[key if symbol.isalpha() and len(symbol) > 2 else symbol] = (
            ", ".join(texts) or "none"
        )
    tau = scene.chosen.get("tau")
    return settings | ({"τ": tau} if tau else {})


def _axes(chart: Chart) -> tuple[str, str, bool]:
    return chart.x.title, chart.y.title, bool(chart.z)


def _overlaid(chart: Chart, pinned: Chart | None) -> Chart:
    if pinned is None or any(isinstance(trace, Image) for trace in [*chart.traces, *pinned.traces]):
        return chart
    # Of its guides and predictions only the present state keeps any, or the chart would be a maze.
    ghosts = [
        replace(trace, name=PINNED, colour=Colour.MUTED)
        for trace in pinned.traces
        if isinstance(trace, Series) and trace.colour != Colour.THEORY
    ]
    bands = [trace for trace in chart.traces if isinstance(trace, Band)]
    rest = [trace for trace in chart.traces if not isinstance(trace, Band)]
    x, y = _spanning(chart.x, pinned.x), _spanning(chart.y, pinned.y)
    return replace(chart, x=x, y=y, traces=[*bands, *ghosts, *rest])


def _spanning(axis: Axis, other: Axis) -> Axis:
    if not (axis.range and other.range):
        return replace(axis, range=None)
    return replace(
        axis, range=(min(axis.range[0], other.range[0]), max(axis.range[1], other.range[1]))
    )

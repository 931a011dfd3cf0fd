"""What is shown of a surveyed series: the Analyze page's panels, and a notebook's display."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.spectrum import FREQUENCY, spectrum_chart
from ..charts import Axis, Chart, Colour, Curve, Mark, Row, Trace, View
from ..charts.legible import Legible
from ..charts.series import portrait_chart, strip_chart
from ..notation import format_number
from ..reading.clock import in_cycles, in_samples

if TYPE_CHECKING:
    from .survey import Analysis, Survey

SLOW = 15  # a correlation time that would squeeze the spectrum against zero on a linear axis


def analysis_view(found: "Analysis") -> View:
    """The main chart of each panel, and all the verdicts."""
    portrait, dimension = portrait_view(found), dimension_view(found)
    charts = [*portrait.charts[:1], *dimension.charts[-1:], *spectrum_view(found).charts]
    notes = [portrait.note, found.dimension.reason]
    if found.spectrum:
        notes.append(_strongest(found.spectrum.peak(), found))
    if found.surrogates:
        notes.append(found.surrogates.verdict)
    chosen = [Row(label, value) for label, value, _ in settings_view(found).readings]
    note = "\n".join([*notes, found.match.reason])
    return replace(dimension, charts=charts, readings=[*dimension.readings, *chosen], note=note)


def portrait_view(found: "Survey") -> View:
    shown = Legible.of(np.r_[found.head, found.portrait[0]])
    name = f" of “{found.name[:60]}”" if found.name else ""
    note = f"{found.samples:,} samples{name}. {shown.note}".strip()
    note = "\n".join([note, *found.notes])
    if found.samples < 4:
        return View(note=note)
    symbol = shown.title("x")
    chart = portrait_chart(shown(found.portrait), (0, found.delay), None, symbol=symbol)
    return View([chart, strip_chart(shown(found.head), None, "sample t", symbol)], note=note)


def dimension_view(found: "Survey") -> View:
    view = found.dimension.view()
    charts = [_emphasised(chart, found.dimension.embedding or ()) for chart in view.charts]
    caution = " See the notes on how the series was read." if found.notes else ""
    return replace(view, charts=charts, note=view.note + caution)


def _emphasised(chart: Chart, embedding: tuple[int, ...]) -> Chart:
    """Eight curves are too many to tell apart, so only those that were read keep a colour."""
    curves = [trace for trace in chart.traces if isinstance(trace, Curve)]
    guides = [trace for trace in chart.traces if not isinstance(trace, Curve)]
    named = embedding or range(1, len(curves) + 1)[-3:]
    rest = (curve for m, curve in enumerate(curves, 1) if m not in named)
    faint = [replace(curve, family="other m", colour=Colour.MUTED, width=0.7) for curve in rest]
    bold = [replace(curves[m - 1], colour=Colour.nth(k), width=2) for k, m in enumerate(named)]
    return replace(chart, traces=[*guides, *faint, *bold])


def spectrum_view(found: "Survey") -> View:
    if found.spectrum is None:
        return View(note=found.dimension.reason)
    title, scale = FREQUENCY, 1.0
    if found.sampling:
        title, scale = f"frequency ({found.sampling.frequency_unit})", 1 / found.sampling.interval
    chart = spectrum_chart(found.spectrum, title, scale)
    if found.dimension.scales and found.dimension.scales.decay >= SLOW:
        span = scale * found.spectrum.frequency[1], scale / 2
        chart = replace(chart, x=Axis(title, span, log=True))
    note = f"{_strongest(found.spectrum.peak(), found)} The variance is scaled to 1."
    return View([chart], note=note)


def _strongest(frequency: float, found: "Survey") -> str:
    return f"The strongest frequency is {in_cycles(frequency, found.sampling)}."


def settings_view(survey: "Survey") -> View:
    """The delay and the other settings, with the autocorrelation that they were chosen from."""
    found, given, scales = survey.dimension, survey.settings, survey.dimension.scales
    if scales is None:
        return View(note=found.reason)
    shown = scales.lags <= 1.3 * max(found.theiler or 0, found.delay or 0, scales.theiler)
    step = math.ceil(shown.sum() / 1000)
    traces: list[Trace] = [
        Mark(1 / math.e, "1/e", Colour.MUTED, horizontal=True),
        Curve(scales.lags[shown][::step], scales.correlation[shown][::step]),
    ]
    readings = []

    def row(label: str, value: str, setting: object) -> None:
        readings.append(Row(label, value, "the data" if setting is None else "you"))

    if found.delay and found.theiler is not None:
        traces += [Mark(found.delay, "delay"), Mark(found.theiler, "Theiler window", Colour.SECOND)]
        row("Delay", str(found.delay), given.delay)
        row("Theiler window", str(found.theiler), given.theiler)
    if found.embedding and found.region:
        radii = " to ".join(format_number(r, 2) for r in found.region)
        row("Embedding m", ", ".join(map(str, found.embedding)), given.embedding)
        row("Scaling region r", radii, given.region)
    note = f"The autocorrelation is down to 1/e at lag {in_samples(scales.decay, survey.sampling)}"
    if scales.recurs and given.delay is None:
        note += "; the series recurs, so the delay is the shortest that keeps its lines apart"
    chart = Chart(Axis("lag"), Axis("autocorrelation", (-1.05, 1.05)), traces)
    return View([chart], readings, f"{note}.", columns=("Value", "Chosen by"))

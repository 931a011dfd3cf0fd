"""The panels of the Analyze page: what each shows of a series."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sgen_core.analysis.spectrum import spectrum_chart
from sgen_core.arrays import Floats
from sgen_core.charts import Axis, Chart, Colour, Curve, Mark, Offer, Row, Trace, View
from sgen_core.charts.series import dots, portrait_chart, strip_chart
from sgen_core.models.links import to_link
from sgen_core.notation import format_number
from sgen_core.service import uploads
from sgen_core.service.uploads import Origin, Settings, Survey

FREQUENCY = "frequency (cycles a sample)"
SLOW = 15  # a correlation time that would squeeze the spectrum against zero on a linear axis


@dataclass(frozen=True)
class Subject:
    origin: Origin
    settings: Settings
    N: int | None

    @property
    def survey(self) -> Survey:
        return uploads.survey(self.origin, self.settings)


def _legible(found: Survey) -> tuple[Callable[[Floats], Floats], str]:
    """Charts hold seven digits, so extreme units or a large offset are taken out first."""
    low, span = found.head.min(), float(np.ptp(np.r_[found.head, found.portrait[0]]))
    if not span or (1e-2 < span < 1e6 and abs(low) < 1e3 * span):
        return (lambda x: x), ""
    note = f"Drawn as (x − {format_number(low, 12)})/{format_number(span)}."
    return (lambda x: (x - low) / span), note


def portrait(subject: Subject) -> View:
    found = subject.survey
    shown, units = _legible(found)
    name = f" of “{found.name[:60]}”" if found.name else ""
    note = "\n".join([f"{found.samples:,} samples{name}. {units}".strip(), *found.notes])
    if found.samples < 4:
        return View(note=note)
    chart = portrait_chart(shown(found.portrait), (0, found.delay), None, symbol="x")
    return View([chart, strip_chart(shown(found.head), None, "sample t", "x")], note=note)


def dimension(subject: Subject) -> View:
    survey = subject.survey
    found = survey.dimension
    reading = Row("Dimension", "none can be read", "–")
    if found.interval:
        reading = Row("Dimension", f"{found.value:.2f}", "{:.2f} to {:.2f}".format(*found.interval))
    note = found.reason + (" See the notes under the portrait." if survey.notes else "")
    charts = [_emphasised(chart, found.embedding or ()) for chart in found.view().charts]
    return View(charts, [reading], note, arrangement="row", columns=("Measured", "Interval"))


def _emphasised(chart: Chart, embedding: tuple[int, ...]) -> Chart:
    """Eight curves are too many to tell apart, so only those that were read keep a colour."""
    curves = [trace for trace in chart.traces if isinstance(trace, Curve)]
    guides = [trace for trace in chart.traces if not isinstance(trace, Curve)]
    named = embedding or range(1, len(curves) + 1)[-3:]
    rest = (curve for m, curve in enumerate(curves, 1) if m not in named)
    faint = [replace(curve, name="other m", colour=Colour.MUTED, width=0.7) for curve in rest]
    bold = [replace(curves[m - 1], colour=Colour.nth(k), width=2) for k, m in enumerate(named)]
    return replace(chart, traces=[*guides, *faint, *bold])


def spectrum(subject: Subject) -> View:
    found = subject.survey
    if found.spectrum is None:
        return View(note=found.dimension.reason)
    peak = format_number(found.spectrum.peak())
    note = f"The strongest frequency is {peak} cycles a sample. The variance is scaled to 1."
    chart = spectrum_chart(found.spectrum, FREQUENCY, 1)
    if found.dimension.scales and found.dimension.scales.decay >= SLOW:
        chart = replace(chart, x=Axis(FREQUENCY, (found.spectrum.frequency[1], 0.5), log=True))
    return View([chart], note=note)


def embedding(subject: Subject) -> View:
    found, given = subject.survey.dimension, subject.settings
    scales = found.scales
    if scales is None:
        return View(note=found.reason)
    shown = scales.lags <= 1.3 * max(found.theiler or 0, found.delay or 0, scales.theiler)
    step = math.ceil(shown.sum() / 1000)
    traces: list[Trace] = [
        Mark(1 / math.e, "1/e", Colour.MUTED, horizontal=True),
        Curve(scales.lags[shown][::step], scales.correlation[shown][::step]),
    ]
    readings = []

    def row(label: str, value: object, setting: object) -> None:
        readings.append(Row(label, str(value), "the data" if setting is None else "you"))

    if found.delay and found.theiler is not None:
        traces += [Mark(found.delay, "delay"), Mark(found.theiler, "Theiler window", Colour.SECOND)]
        row("Delay", found.delay, given.delay)
        row("Theiler window", found.theiler, given.theiler)
    if found.embedding and found.region:
        row("Embedding m", ", ".join(map(str, found.embedding)), given.embedding)
        row(
            "Scaling region r", " to ".join(format_number(r, 2) for r in found.region), given.region
        )
    note = f"The autocorrelation is down to 1/e at lag {scales.decay:,}" + (
        "; the series recurs, so the delay is the shortest that keeps its lines apart."
        if scales.recurs and given.delay is None
        else "."
    )
    chart = Chart(Axis("lag"), Axis("autocorrelation", (-1.05, 1.05)), traces)
    return View([chart], readings, note, columns=("Value", "Chosen by"))


def surrogates(subject: Subject) -> View:
    progress = uploads.surrogates(subject.survey)
    if progress is None:
        return View(note=f"There is nothing to test. {subject.survey.dimension.reason}")
    test = progress.result
    ln_r = np.log(test.series.radii)
    own, *others = (
        np.log(np.where(sums.pairs[0] > 0, sums.fraction[0], np.nan))
        for sums in (test.series, *test.surrogates)
    )
    x, y = (
        np.pad(rows, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        for rows in ([ln_r] * len(others), others)
    )
    curves = [
        Curve(x, y, "surrogates", Colour.MUTED, width=0.8),
        Curve(ln_r, own, "series", width=2.2),
    ]
    chart = Chart(Axis(f"ln (r/range), at m = {test.series.dims[0]}"), Axis("ln C(r)"), curves)
    return View(
        [chart], note=test.verdict if progress.fraction == 1 else "", progress=progress.fraction
    )


def generator(subject: Subject) -> View:
    found, imitation = (
        subject.survey,
        uploads.imitation(subject.origin, subject.settings, subject.N),
    )
    match, model = imitation.match, imitation.match.model
    if not (model and found.spectrum and imitation.spectrum and imitation.portrait is not None):
        return View(note=match.reason)
    shown, _ = _legible(found)
    overlay = dots(shown(imitation.portrait), "generator", Colour.THEORY)
    points = shown(found.portrait[:, ::2])
    spectra = spectrum_chart(found.spectrum, FREQUENCY, 1, name="series")
    theirs = imitation.spectrum
    power = Curve(theirs.frequency, theirs.power, "generator", Colour.THEORY, width=0.8)
    charts = [
        portrait_chart(points, (0, found.delay), None, [overlay], "x", "series"),
        replace(spectra, traces=[*spectra.traces, power], size=2),
    ]
    readings = [
        Row(
            f"Line {k}: frequency, amplitude",
            *(f"{tone.frequency:.6f}, {format_number(tone.amplitude)}" for tone in pair),
        )
        for k, pair in enumerate(zip(match.tones, match.reached, strict=True), 1)
    ]
    noises = match.noise, model.sigma * match.scale
    readings.append(Row("Noise", *(format_number(noise, 3) for noise in noises)))
    keys = {"N": "N", "K": "K", "phi": "φ", "R": "R", "out": "w", "beta": "β", "sigma": "σ"}
    parameters = "; ".join(
        f"{symbol} = {', '.join(format_number(value) for value in np.ravel(getattr(model, key)))}"
        for key, symbol in keys.items()
        if hasattr(model, key)
    )
    note = (
        f"{match.reason} Misfit: {match.spectrum_misfit:.1%} of the power, and "
        f"{match.portrait_misfit:.1%} of a standard deviation in the portrait.\n{parameters}; "
        f"offset {format_number(match.offset)}; scale {format_number(match.scale)}."
    )
    offer = Offer("Open this generator in Explore", to_link(model))
    return View(charts, readings, note, offer, arrangement="row", columns=("Series", "Generator"))


@dataclass(frozen=True)
class Finding:
    title: str
    hint: str
    draw: Callable[[Subject], View]


FINDINGS = {
    "portrait": Finding("Portrait", "Each value against an earlier one.", portrait),
    "dimension": Finding(
        "Correlation dimension",
        "Where the slopes are flat, and agree from one m to the next, lies the dimension.",
        dimension,
    ),
    "spectrum": Finding("Power spectrum", "Lines for tori; bands for chaos or noise.", spectrum),
    "embedding": Finding("Settings", "What was chosen, and on what evidence.", embedding),
    "surrogates": Finding("Surrogates", "Against noise with the same spectrum.", surrogates),
    "generator": Finding(
        "A matching generator",
        "One hidden unit for each independent line of the spectrum.",
        generator,
    ),
}

"""What is shown of a trained generator: the Analyze page's panels, and a notebook's display."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.dimension import Dimension
from ..analysis.spectrum import FREQUENCY, spectrum_chart
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Mark, Offer, Trace, View
from ..charts.legible import Legible
from ..charts.series import dots, portrait_chart
from ..models.links import to_link
from ..notation import format_number
from ..reading.clock import in_samples
from ..studies.likeness import Likeness
from . import judging
from .exponent_views import verdict_view
from .judging import Forecasts
from .tracking import track

if TYPE_CHECKING:
    from .fit import Fit

POINTS = 3000
SHOWN_HORIZONS, FEWEST_SHOWN = 1.5, 20
LOOKING = "panels=playback,portrait,spectrum,lyapunov"
SHARED = "Its link holds weights that were learned from your series, though none of its samples."


def fit_view(fit: "Fit") -> View:
    """The main chart of each panel, and all the verdicts."""
    portrait, errors, exponent = portrait_view(fit), errors_view(fit), verdict_view(fit.exponent)
    charts = [forecast_view(fit).charts[0], *portrait.charts, *errors.charts]
    rows = [
        *portrait.readings,
        *((f"Horizon of the {label.lower()}", steps) for label, steps, _ in errors.readings[:2]),
        *((label, f"{value} ({interval})") for label, value, interval in exponent.readings),
    ]
    note = f"{fit.verdict}\n{exponent.note}"
    return replace(portrait, charts=charts, readings=rows, note=note)


def verdict(fit: "Fit") -> str:
    loop = fit.loop
    if loop.lost > judging.MOST_LOST:
        orbit = "not faithful: left to itself, it comes to rest or leaves the series' range"
    elif not loop.is_faithful:
        orbit = f"not faithful: {loop.misfit:.0%} of its portrait lies elsewhere than the series'"
    elif loop.lost:
        orbit = (
            f"faithful, though {loop.lost:.0%} of its runs of {judging.RUN_STEPS:,} steps lose "
            "the series' portrait in the end"
        )
    else:
        orbit = "faithful: left to itself, it keeps the series' portrait"
    better = "better" if fit.beats_linear else "no better"
    return f"The closed loop is {orbit}. It forecasts {better} than a linear predictor."


def portrait_view(fit: "Fit") -> View:
    shown, (own, imitation) = _legible(fit), _likenesses(fit)
    portraits = [shown(_in_units(fit, one.portrait)) for one in (own, imitation)]
    margin = judging.MARGIN / 2 * np.ptp(portraits[0])
    span = portraits[0].min() - margin, portraits[0].max() + margin
    overlay = dots(portraits[1], "closed loop", Colour.THEORY)
    lags = 0, fit.stride * own.delay
    chart = portrait_chart(portraits[0], lags, span, [overlay], shown.title("x"), "series")
    note = f"{fit.verdict} {shown.note}".strip() + f"\n{SHARED}"
    offer = Offer(
        "Open the trained generator in Explore", f"{to_link(fit.model)}&{LOOKING}&delay={own.delay}"
    )
    return View([chart], size_rows(fit), note, offer, columns=("Value",))


def size_rows(fit: "Fit") -> list[tuple[str, str]]:
    samples, net = fit.samples, fit.loop.net
    every = f", one in every {fit.stride}" if fit.stride > 1 else ""
    return [
        (
            "Samples taught, held out",
            f"{samples.split:,}, {len(samples.x) - samples.split:,}{every}",
        ),
        ("Window N, hidden units", f"{net.window}, {net.hidden}"),
        ("Misfit of the portraits", f"{fit.loop.misfit:.0%} (faithful to {fit.loop.allowed:.0%})"),
    ]


def forecast_view(fit: "Fit") -> View:
    """From the first held-out sample, and from the series' end."""
    samples, loop, shown = fit.samples, fit.loop, _legible(fit)
    x, steps = samples.x, _shown_steps(fit)
    states = track(loop.net, x, loop.doubt).states
    reach = np.maximum.accumulate(loop.forecasts.wide[:steps])
    margin = judging.MARGIN / 2 * np.ptp(x)
    span = tuple(shown(_in_units(fit, np.array([x.min() - margin, x.max() + margin]))))

    def chart(start: int, title: str) -> Chart:
        def curve(first: int, values: Floats) -> tuple[Floats, Floats]:
            times = fit.stride * (first - start + 1.0 + np.arange(len(values)))
            return times, shown(_in_units(fit, values))

        ahead = loop.net.continued(states[[start - loop.net.window]], steps)[0]
        edges = (np.clip(ahead + side * reach, x.min(), x.max()) for side in (-1, 1))
        first, band = start - steps // 3, "band for nine in ten"
        traces: list[Trace] = [
            *(Curve(*curve(start, e), band, Colour.MUTED, width=0.7, family=band) for e in edges),
            Curve(*curve(first, x[first : start + steps]), "series", width=3),
            Curve(*curve(start, ahead), "forecast", Colour.THEORY, width=1.3),
        ]
        return Chart(Axis(title), Axis(shown.title("x"), span), traces)

    charts = [
        chart(samples.split, "samples into the held-out part"),
        chart(len(x), "samples past the series' end"),
    ]
    return View(charts, note=shown.note)


def errors_view(fit: "Fit") -> View:
    steps = _shown_steps(fit)
    leads = fit.stride * np.arange(1, steps + 1)
    rivals: list[tuple[str, Forecasts, Colour]] = [
        ("Closed loop", fit.loop.forecasts, Colour.THEORY),
        ("Linear predictor", fit.linear, Colour.SECOND),
        ("Persistence", judging.persistence(fit.samples), Colour.MUTED),
    ]
    traces: list[Trace] = [
        Curve(leads, np.clip(one.median[:steps], 1e-12, 10), name.lower(), colour)
        for name, one, colour in rivals
    ]
    traces.append(Mark(fit.linear.off, "", Colour.MUTED, horizontal=True))
    rows = [
        (
            name,
            ("over " if one.lasts else "") + in_samples(fit.stride * one.horizon, fit.sampling),
            format_number(one.median[0], 2),
        )
        for name, one, _ in rivals
    ]
    chart = Chart(Axis("samples ahead"), Axis("median error", log=True), traces)
    note = f"In standard deviations, on held-out samples. The horizon ends at {fit.linear.off:.2g}."
    return View([chart], rows, note, columns=("Horizon", "First error"))


def likeness_view(fit: "Fit") -> View:
    own, imitation = _likenesses(fit, fit.loop.noise)
    charts = []
    if own.spectrum and (theirs := imitation.spectrum):
        chart = spectrum_chart(own.spectrum, FREQUENCY, 1 / fit.stride, name="series")
        power = Curve(theirs.frequency / fit.stride, theirs.power, "closed loop", Colour.THEORY)
        charts.append(replace(chart, traces=[*chart.traces, replace(power, width=0.8)]))
    rows = [("Correlation dimension", *map(_dimension, fit.dimensions))]
    note = f"Each from {len(fit.samples.x):,} samples."
    if (noise := fit.loop.noise) > 1e-3:
        note += f" The loop is seen through the noise that the series seems to have: {noise:.1%}."
    return View(charts, rows, note, columns=("Series", "Closed loop"))


def _dimension(found: Dimension) -> str:
    if found.value is None or found.interval is None:
        return "none can be read"
    return "{:.2f} ({:.2f} to {:.2f})".format(found.value, *found.interval)


def _likenesses(fit: "Fit", noise: float = 0.0) -> tuple[Likeness, Likeness]:
    x, delay = fit.samples.x, judging.portrait_delay(fit.samples)
    imitation = judging.with_noise(fit.free_run[-len(x) :], noise)
    return Likeness.of(x, delay, POINTS), Likeness.of(imitation, delay, POINTS)


def _shown_steps(fit: "Fit") -> int:
    forecasts = fit.loop.forecasts
    return min(len(forecasts.median), max(FEWEST_SHOWN, round(SHOWN_HORIZONS * forecasts.horizon)))


def _in_units(fit: "Fit", standardised: Floats) -> Floats:
    return fit.samples.mean + fit.samples.scale * standardised


def _legible(fit: "Fit") -> Legible:
    return Legible.of(_in_units(fit, fit.samples.x))

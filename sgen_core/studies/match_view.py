"""A matching generator, laid over its series."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.spectrum import FREQUENCY, spectrum_chart
from ..charts import Colour, Curve, Offer, Row, View
from ..charts.legible import Legible
from ..charts.series import dots, portrait_chart
from ..models.links import to_link
from ..notation import format_number

if TYPE_CHECKING:
    from .matching import Match

SYMBOLS = {"N": "N", "K": "K", "phi": "φ", "R": "R", "out": "w", "beta": "β", "sigma": "σ"}


def match_view(match: "Match") -> View:
    if not (model := match.model):
        return View(note=match.reason)
    own, imitation = match.likenesses
    shown = Legible.of(own.portrait)
    overlay = dots(shown(imitation.portrait), "generator", Colour.THEORY)
    lags, symbol = (0, own.delay), shown.title("x")
    charts = [portrait_chart(shown(own.portrait), lags, None, [overlay], symbol, "series")]
    if own.spectrum and (theirs := imitation.spectrum):
        spectra = spectrum_chart(own.spectrum, FREQUENCY, 1, name="series")
        power = Curve(theirs.frequency, theirs.power, "generator", Colour.THEORY, width=0.8)
        charts.append(replace(spectra, traces=[*spectra.traces, power], size=2))

    def line(frequency: float, amplitude: float) -> str:
        timed = f" ({match.sampling.frequency(frequency)})" if match.sampling else ""
        return f"{frequency:.6f}{timed}, {format_number(amplitude)}"

    readings = [
        Row(f"Line {k}: frequency, amplitude", *(line(t.frequency, t.amplitude) for t in pair))
        for k, pair in enumerate(zip(match.tones, match.reached, strict=True), 1)
    ]
    noises = match.noise, model.sigma * match.scale
    readings.append(Row("Noise", *(format_number(noise, 3) for noise in noises)))
    parameters = "; ".join(
        f"{symbol} = {', '.join(format_number(value) for value in np.ravel(getattr(model, key)))}"
        for key, symbol in SYMBOLS.items()
        if hasattr(model, key)
    )
    note = (
        f"{match.reason} Misfit: {match.spectrum_misfit:.1%} of the power, and "
        f"{match.portrait_misfit:.1%} of a standard deviation in the portrait.\n{parameters}; "
        f"offset {format_number(match.offset)}; scale {format_number(match.scale)}. {shown.note}"
    )
    offer = Offer("Open this generator in Explore", to_link(model))
    return View(
        charts, readings, note.strip(), offer, arrangement="row", columns=("Series", "Generator")
    )

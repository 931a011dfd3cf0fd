"""The way to onset: a scan of the noise-free orbit's size against the gain."""

import math

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Mark, Points, Trace, View
from ..measures.grounds import AT_ONSET, UNSETTLED
from ..measures.peak import expected_peak
from ..models.model import Model
from ..models.parameters import ParameterError
from ..notation import format_number
from .engine import Design
from .result import Scan

GAINS = (0.5, 0.7, 0.85, 0.95, 1.02, 1.05, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0, 2.5, 3.0)
WIDEST_LINEAR = 10  # the gain up to which the axis is linear
AT_REST = 1e-6


def weights_of(model: Model) -> Model:
    """The same for every β and σ, so that moving those computes nothing again."""
    if math.isinf(model.beta_c):
        raise ParameterError("phi", "and R must give weights that have an onset")
    return model.replace(gain=1, sigma=0)


def diagram_gains(model: Model) -> list[float]:
    """The usual ones, and then doublings up to the present gain."""
    doubled = (GAINS[-1] * 2**power for power in range(1, 18))
    return [*GAINS, *(gain for gain in doubled if gain < model.gain)]


def design(model: Model) -> Design:
    """The present gain comes first."""
    gains = list(dict.fromkeys([model.gain, *diagram_gains(model)]))
    return Design(weights_of(model), {"gain": gains}, "peak", options={"effort": "quick"})


def predicted_curve(model: Model, top: float) -> tuple[Floats, Floats]:
    """Gains, and the peak of the output that eq 5 and 6 give at each."""
    gains = np.r_[np.linspace(GAINS[0], GAINS[-1], 26), np.geomspace(GAINS[-1], top, 12)]
    if 0 < (onset := model.onset / model.beta_c) < top:  # where it rises most steeply
        gains = np.r_[gains, onset + (min(top, 3 * onset) - onset) * np.linspace(0, 1, 40) ** 2]
    gains = np.unique(gains)
    return gains, np.array([expected_peak(model.replace(gain=g)) for g in gains])


def onset_view(model: Model, found: Scan, curve: tuple[Floats, Floats]) -> View:
    present, *others = found.found.values()
    traces: list[Trace] = [
        Curve(*curve, "theory", Colour.THEORY, dashed=True),
        Mark(model.gain, "present β", Colour.THIRD),
    ]
    for is_slow, name in ((False, "measured"), (True, "not yet settled")):
        own = [one for one in others if (one.reading.reason in (UNSETTLED, AT_ONSET)) == is_slow]
        if own:
            gains, peaks = [one.place["gain"] for one in own], [one.reading.value for one in own]
            links = [one.link for one in own]
            traces.append(Points(gains, np.array(peaks, float), name, hollow=is_slow, links=links))
    peak = present.reading.value or 0.0
    traces.append(Points([model.gain], [peak], colour=Colour.THIRD))
    row = present.reading.row(f"Peak output at gain {format_number(model.gain)}")
    row = row._replace(measured="0") if peak < AT_REST else row
    onset = format_number(model.onset / model.beta_c)
    note = f"Without noise. At N = {model.N:,} the onset β_c is at gain {onset}."
    if model.is_driven:
        note = f"Without noise. Without the drive, the onset β_c would be at gain {onset}."
    if model.f.jumps or math.isinf(model.onset):
        note = "Without noise. Rest gives way at no particular gain here."
    if present.reading.predicted is None:
        note += f" {present.reading.reason}"
    chart = Chart(Axis("gain", log=model.gain > WIDEST_LINEAR), Axis("peak output"), traces)
    return View([chart], [row], note, quantities=["peak"], numbers={"peak": (peak, None)})

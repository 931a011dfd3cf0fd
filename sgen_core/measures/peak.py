"""The largest size of the output: of tanh, Σ |w| tanh A over the modes that live (eq 5)."""

import math
from collections.abc import Sequence

import numpy as np

from ..analysis.recurrence import Shape
from ..charts import View
from ..models.model import Model
from ..models.rest import is_symmetric
from ..studies.observation import Observation
from ..theory.mode import Mode
from ..theory.orbit import predict
from ..theory.reach import beyond_rest, beyond_wave
from ..theory.response import field_noise
from ..theory.saturation import Saturation
from .amplitude import MARGIN, TOLERANCE
from .grounds import LOCKING, grounds, locked_to, wave_in
from .kinds import RunMeasure
from .portraits import portrait_charts
from .reading import Reading

PHASES = np.linspace(0, 0.5, 91)


def peak_of(model: Model, modes: Sequence[Mode]) -> float:
    """Where the crests of these waves meet, or their troughs. Hidden units without one rest."""
    weights = np.ones(1) if model.is_ring else getattr(model.wiring, "readout", np.ones(1))
    idle = weights.sum() - sum(mode.weight for mode in modes)
    resting = idle * float(Saturation.of(model).value(0.0))
    outputs = np.reshape([mode.output(PHASES) for mode in modes], (-1, len(PHASES)))
    return float(max(resting + outputs.max(axis=1).sum(), -resting - outputs.min(axis=1).sum()))


def expected_peak(model: Model) -> float:
    """From the weights alone, for a curve. NaN where theory does not reach."""
    found = predict(model)
    if model.is_driven or beyond_rest(model) or beyond_wave(model, found.winners):
        return math.nan
    return peak_of(model, found.winners)


def read(seen: Observation) -> Reading:
    model, peak = seen.model, float(abs(seen.record.output).max())
    predicted, reason = _predicted(seen)
    if grounds(seen).rests and not model.sigma and (is_symmetric(model) or model.resonances):
        predicted = peak_of(model, [])
    return Reading(peak, None, predicted, reason, details=seen)


def _predicted(seen: Observation) -> tuple[float | None, str]:
    model, found, winners = seen.model, grounds(seen), seen.prediction.winners
    stray = found.distortion * (1 - math.tanh(found.mode.amplitude) if found.mode else 0)
    if seen.is_sum and found.mode and len(winners) < model.unit_count:
        stray += found.crosstalk * found.mode.amplitude  # the units below onset echo the field
    # A stray line adds to a peak in full, and to an RMS only as its square.
    if reason := found.against_amplitude(MARGIN * TOLERANCE - found.crosstalk - stray):
        return None, reason
    assert found.mode
    # A unit below its onset passes noise straight on to the output.
    passed_on = 4 * field_noise(model) if seen.is_sum and len(winners) < model.unit_count else 0
    if 4 * found.agitation > TOLERANCE * found.mode.amplitude or passed_on > TOLERANCE / 3:
        return None, "The largest output is set by the noise's luckiest run, which has no formula."
    is_short = seen.recurrence.shape is Shape.CYCLE and seen.recurrence.lag < 16
    if not found.mode.is_steady and (is_short or found.pinning > LOCKING):
        return None, locked_to(seen.recurrence.lag)
    if model.is_ring or len(winners) <= 1:
        return peak_of(model, [found.mode]), ""
    if seen.prediction.reason or seen.recurrence.shape is not Shape.TANGLE or len(winners) > 3:
        return (
            None,
            "The modes' crests need never meet in this record, so their sum is not reached.",
        )
    return peak_of(model, [*filter(None, (wave_in(seen, mode.unit) for mode in winners))]), ""


def show(reading: Reading) -> View:
    charts = portrait_charts(reading.details, "before-noise", (0, 1), overlay=True)
    return View(charts, [reading.row("Peak output")], reading.reason)


MEASURE = RunMeasure("peak", "Peak output", read, show=show, tolerance=TOLERANCE, resolution=1e-4)

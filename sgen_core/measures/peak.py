"""The largest size of the output: Σ |w| tanh A over the modes that live (eq 5)."""

import math
from collections.abc import Iterable

from ..analysis.recurrence import Shape
from ..charts import View
from ..studies.observation import Observation
from ..theory.mode import Mode
from ..theory.response import field_noise
from .amplitude import MARGIN, TOLERANCE
from .grounds import LOCKING, grounds, locked_to, wave_in
from .kinds import RunMeasure
from .portraits import portrait_charts
from .reading import Reading


def peak_of(modes: Iterable[Mode]) -> float:
    return sum(abs(mode.weight) * math.tanh(mode.amplitude) for mode in modes)


def read(seen: Observation) -> Reading:
    peak, found = float(abs(seen.record.output).max()), grounds(seen)
    predicted, reason = _predicted(seen)
    return Reading(
        peak, None, 0.0 if found.rests and not seen.model.sigma else predicted, reason, details=seen
    )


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
    if model.is_ring or len(winners) == 1:
        return peak_of([found.mode]), ""
    if seen.prediction.reason or seen.recurrence.shape is not Shape.TANGLE or len(winners) > 3:
        return (
            None,
            "The modes' crests need never meet in this record, so their sum is not reached.",
        )
    return peak_of(filter(None, (wave_in(seen, mode.unit) for mode in winners))), ""


def show(reading: Reading) -> View:
    charts = portrait_charts(reading.details, "before-noise", (0, 1), overlay=True)
    return View(charts, [reading.row("Peak output")], reading.reason)


MEASURE = RunMeasure("peak", "Peak output", read, show=show, tolerance=TOLERANCE, resolution=1e-4)

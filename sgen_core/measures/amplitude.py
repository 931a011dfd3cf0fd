"""The amplitude A of a unit's field, A cos 2πft, against eq 6."""

import numpy as np

from ..analysis.fits import in_blocks
from ..analysis.recurrence import AT_REST
from ..charts import View
from ..studies.fields import field_amplitude
from ..studies.observation import Observation
from ..theory.orbit import memory, relaxation_rate
from ..theory.response import ringing
from .grounds import grounds
from .kinds import RunMeasure
from .portraits import portrait_charts, remark
from .reading import Reading
from .shapes import swing

TOLERANCE = 0.05
MARGIN = 0.8  # of the tolerance, that what the theory leaves out may take
SWELLS = 40


def read(seen: Observation) -> Reading:
    found = grounds(seen)
    steady = bool(found.mode and found.mode.is_steady)
    field = swing(seen.model, seen.record.field)
    A = in_blocks(lambda part: field_amplitude(part, steady), field)
    reason, predicted = found.against_amplitude(MARGIN * TOLERANCE), None
    if found.rests:
        rms = ringing(seen.model) if _is_long_enough(seen) else None
        predicted = None if rms is None else float(np.sqrt(2) * rms)
    elif found.mode and not reason:
        predicted = found.mode.amplitude
    return Reading(A.value, A.error, predicted, reason, details=seen)


def _is_long_enough(seen: Observation) -> bool:
    """To average over the slow swells that noise gives a resonance just below its onset."""
    model = seen.model
    return not model.sigma or seen.samples * relaxation_rate(model) / memory(model) > SWELLS


def show(
    reading: Reading, signal: str = "stored", lags: tuple[int, ...] = (0, 1), overlay: bool = True
) -> View:
    seen: Observation = reading.details
    label = "Field amplitude A"
    if not seen.model.is_ring and seen.model.unit_count > 1:
        label += f", hidden unit {seen.watched + 1}"
    note = " ".join(filter(None, [reading.reason, remark(seen)]))
    row = reading.row(label, 4)
    if reading.value is not None and reading.value < AT_REST:  # its digits are only rounding
        row = row._replace(measured="0")
    return View(portrait_charts(seen, signal, lags, overlay), [row], note)


MEASURE = RunMeasure(
    "amplitude", "Field amplitude A", read, show=show, tolerance=TOLERANCE, resolution=1e-4
)

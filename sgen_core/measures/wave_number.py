"""The wave number of the pattern round a ring, in periods per N units."""

import numpy as np

from ..analysis.recurrence import AT_REST
from ..analysis.spectrum import Spectrum, spectrum_chart
from ..charts import Mark, View
from ..models.rest import is_symmetric
from ..models.wiring import folded
from ..studies import units
from ..studies.observation import Observation
from . import frequency
from .grounds import EDGE, grounds
from .kinds import RunMeasure
from .reading import Reading
from .shapes import share_of_line, swing

FAINTEST_LINE = 0.55  # its share of the output's power


def along_the_ring(seen: Observation) -> Spectrum:
    """Of the units that share the watched one's prototype, after the record."""
    states = seen.simulation().advance(2 if seen.effort.glance else 16).series
    kin = units.kin(seen.model, seen.watched)
    if not is_symmetric(seen.model) or seen.model.is_driven:  # what all get alike is no wave
        states = states - (states @ kin / kin.sum())[:, None]
    return units.spatial_spectrum(states * kin)


def read(seen: Observation) -> Reading:
    model, found = seen.model, grounds(seen)
    if abs(swing(model, seen.record.series)).max() < AT_REST:
        return Reading(reason="The network has come to rest: there is no wave to measure.")
    if seen.once(along_the_ring).power.max() < AT_REST**2:
        return Reading(reason="All the units move alike: there is no wave along the ring.")
    k = model.N * units.spatial_peak(seen.once(along_the_ring))
    if found.mode is None or found.obstacle:
        return Reading(k, reason=found.obstacle, details=seen)
    predicted = float(folded(found.mode.wave_number, model.N))
    reason = found.against_wave_number(frequency.MARGIN * frequency.TOLERANCE * predicted)
    if not EDGE < predicted < model.N / 2 - EDGE:
        reason = "So near 0 or N/2, one snapshot cannot part the line from its mirror image."
    elif share_of_line(found.mode) < FAINTEST_LINE:
        reason = "This f makes overtones that rival the wave's own line."
    elif np.mean(np.angle(model.shares(found.mode)) ** 2) > 1:
        reason = "The rows' own phases scramble the pattern round the ring."
    return Reading(k, None, None if reason else predicted, reason, details=seen)


def show(reading: Reading, signal: str = "stored") -> View:
    seen: Observation = reading.details
    N, in_time = seen.model.N, frequency.read(seen)
    in_space = [] if reading.predicted is None else [Mark(reading.predicted, "predicted line")]
    temporal = frequency.spectrum_of(seen, signal)
    charts = [
        spectrum_chart(seen.once(along_the_ring), "wave number, in space", N, in_space),
        spectrum_chart(temporal, "wave number, in time", N, frequency.marks_of(in_time, N)),
    ]
    rows = [
        frequency.line_row(reading, "Line in space", 1, 2),
        frequency.line_row(in_time, "Line in time", N, 2),
    ]
    notes = [f"The spectrum in time is that of unit {seen.watched + 1}."]
    if getattr(seen.model, "alpha", 1) > 1:
        notes.append("That in space is of the units that share its prototype.")
    notes += filter(None, dict.fromkeys([reading.reason, in_time.reason]))
    return View(charts, rows, " ".join(notes), arrangement="row")


MEASURE = RunMeasure(
    "wave_number",
    "Wave number in space",
    read,
    show=show,
    tolerance=frequency.TOLERANCE,
    require=units.require_ring,
)

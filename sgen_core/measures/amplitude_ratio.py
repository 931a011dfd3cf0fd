"""A(j)/R(j): each unit's field amplitude over its row's, averaged over a ring (eq 11)."""

from dataclasses import dataclass

import numpy as np

from ..analysis.fits import mean_of
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Points, Trace, View
from ..studies import units
from ..studies.fields import field_amplitude
from ..studies.observation import Observation, watch
from ..theory.mode import row_amplitudes
from .amplitude import MARGIN, TOLERANCE
from .grounds import CROSSTALK, grounds, wave_in
from .kinds import RunMeasure
from .reading import Reading
from .shapes import swing

FEWEST_ROWS = 8  # of each prototype
MOST_UNITS, LONGEST = 128, 2048
LARGEST_CROSSTALK = 0.12  # it scatters the units' amplitudes, and moves their mean as its square


@dataclass(frozen=True)
class Amplitudes:
    R: Floats
    measured: Floats
    predicted: Floats | None


def read(seen: Observation) -> Reading:
    model, chosen = seen.model, units.spread_over(seen.model, MOST_UNITS)
    chosen = chosen[units.row_sizes(model)[chosen] > 0]
    if not len(chosen):
        return Reading(reason="No amplitude can be read: the units have no weights.")
    _, _, fields = watch(seen.simulation(), seen.steps or min(seen.samples, LONGEST), chosen)
    mode = grounds(seen).mode
    R = units.row_sizes(model)[chosen]
    A = field_amplitude(swing(model, fields), bool(mode and mode.is_steady))
    theory, reason = _predicted(seen)
    found = Amplitudes(R, A, None if theory is None else theory[chosen])
    predicted = None if found.predicted is None else float(np.mean(found.predicted / R))
    ratio = mean_of(A / R)
    return Reading(ratio.value, ratio.error, predicted, reason, details=found)


def _predicted(seen: Observation) -> tuple[Floats | None, str]:
    model, found = seen.model, grounds(seen)
    scatter = found.doubts[0].amplitude if found.doubts else 0
    if reason := found.against_amplitude(MARGIN * TOLERANCE + scatter):
        return None, reason
    prototypes = range(getattr(model, "alpha", 1))
    modes = [wave_in(seen, prototype) for prototype in prototypes]
    if scatter > LARGEST_CROSSTALK or None in modes or len(modes) > max(1, model.N // FEWEST_ROWS):
        return None, CROSSTALK
    rough = np.sum([row_amplitudes(model, mode) for mode in modes if mode], axis=0)
    # The watched unit's prediction allows for the harmonics, and all rows share that factor.
    assert found.mode
    return rough * (found.mode.amplitude / rough[seen.watched] if rough[seen.watched] else 1), ""


def show(reading: Reading) -> View:
    found: Amplitudes = reading.details
    traces: list[Trace] = [Points(found.R, found.measured.round(9), "measured", hollow=True)]
    reach, top = 1.1 * found.R.max(), 1.1 * max(found.measured.max(), 0.1)
    if found.predicted is not None:  # a line from the origin for each prototype
        ends, slopes = np.array([0, reach, np.nan]), np.unique((found.predicted / found.R).round(6))
        x, y = np.tile(ends, len(slopes)), np.outer(slopes, ends).ravel()
        traces.append(Curve(x, y, "theory", Colour.THEORY, dashed=True))
    across, up = Axis("row amplitude R(j)", (0, reach)), Axis("field amplitude A(j)", (0, top))
    return View([Chart(across, up, traces)], [reading.row("Mean A/R")], reading.reason)


MEASURE = RunMeasure(
    "amplitude_ratio",
    "Mean A/R",
    read,
    show=show,
    tolerance=TOLERANCE,
    require=units.require_ring,
)

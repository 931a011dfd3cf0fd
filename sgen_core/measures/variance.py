"""The variance of the stored values, over time and over a ring's units."""

import math

import numpy as np

from ..analysis.fits import in_blocks
from ..arrays import Floats
from ..charts import Axis, Bars, Chart, View
from ..models.model import Model
from ..models.rest import is_random, loop_gain
from ..studies.observation import Observation
from ..theory.random_network import against_mean_field, mean_field
from .amplitude import MARGIN, TOLERANCE
from .grounds import FOLDED, LOCKING, OVERTONE, grounds, locked_to
from .kinds import RunMeasure
from .portraits import span
from .reading import Reading

LONGEST, MOST_VALUES = 2048, 1 << 21  # of a ring: sweeps, and all units' values together
NEAR_ONSET = 5  # over √N: how far a finite network's onset may stray, with room to spare
LARGEST_DISTORTION = 0.03  # a field's harmonic moves the output's variance in proportion
BINS = 41


def read(seen: Observation) -> Reading:
    model = seen.model
    if model.is_ring:
        sweeps = seen.steps or min(seen.samples, LONGEST, MOST_VALUES // model.N + 1)
        values = seen.simulation().advance(sweeps).series.T  # so that a block is some units
    else:
        values = seen.record.series
    centre = values.mean()
    found = in_blocks(lambda part: np.mean((part - centre) ** 2), values, min(10, len(values)))
    predicted, reason = _of_random_network(model) if is_random(model) else _of_wave(seen)
    counts, edges = np.histogram(values, BINS, span(0, abs(values).max()))
    return Reading(found.value, found.error, predicted, reason, details=(edges, counts))


def _of_random_network(model: Model) -> tuple[float | None, str]:
    if reason := against_mean_field(model):
        return None, reason
    if abs(loop_gain(model) - 1) < NEAR_ONSET / math.sqrt(model.N) and model.sigma < 0.3:
        return None, "So near onset, a finite network departs from the mean field."
    return mean_field(model).variance, ""


def _of_wave(seen: Observation) -> tuple[float | None, str]:
    found = grounds(seen)
    if seen.model.is_ring or seen.is_sum:
        return None, "The variance is predicted for one neuron, and for the random network."
    if reason := found.against_amplitude(MARGIN * TOLERANCE / 2):
        return None, reason
    assert found.mode
    if found.mode.folds or found.distortion > LARGEST_DISTORTION:
        return None, FOLDED if found.mode.folds else OVERTONE
    if found.mode.is_steady or found.pinning > LOCKING:
        return None, locked_to(seen.recurrence.lag)
    return float(found.mode.output(np.arange(512) / 512).var()) + seen.model.sigma**2, ""


def show(reading: Reading) -> View:
    edges: Floats = reading.details[0]
    counts: Floats = reading.details[1]
    bars = Bars(edges, counts / max(counts.max(), 1))
    chart = Chart(Axis("value S", (edges[0], edges[-1])), Axis("how often", (0, 1.08)), [bars])
    return View([chart], [reading.row("Variance")], reading.reason)


MEASURE = RunMeasure("variance", "Variance", read, show=show, tolerance=0.1, resolution=1e-4)

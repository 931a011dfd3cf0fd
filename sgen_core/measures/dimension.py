"""The correlation dimension, against the number of independent frequencies."""

import math
from dataclasses import replace

from ..analysis.dimension import Dimension, correlation_dimension
from ..analysis.recurrence import AT_REST, Shape
from ..charts import Row, View
from ..charts.view import NO_PREDICTION
from ..models.model import Model
from ..models.parameters import table
from ..studies.observation import Observation
from ..theory.mode import Mode
from ..theory.reach import TWO_VALUES
from ..theory.response import output_noise
from .grounds import LOCKING, disorder, grounds, locked_to
from .kinds import SIGNAL, RunMeasure
from .reading import NO_VALUE, Reading
from .shapes import stillness, swing

DIMS = (2, 3, 4)
SATURATED = 3  # a field's amplitude
IN_TURN = (
    "Three or more saturated units switch in turn, so the points bunch on the torus's edges and "
    "faces, and its dimension cannot be read."
)
FEW_VALUES = "The output takes only a few values, so its points are separate and fill nothing."
SHORTEST_LOOP = 2000  # points of a cycle, for it to pass as a curve at the radii that are read


def noise_scale(model: Model, before_noise: bool) -> float:
    """The typical distance that noise puts between two delay vectors: √(2m) s at m = 4."""
    return math.sqrt(8) * (output_noise(model) if before_noise else model.sigma)


def _is_saturated(mode: Mode) -> bool:
    return mode.amplitude > SATURATED and not mode.folds


def read(seen: Observation, signal: str = "stored") -> Reading:
    model, x = seen.model, seen.shown(signal)
    if abs(swing(model, x)).max() < AT_REST:
        found = Dimension(None, None, f"The series has {stillness(model)}, a single point.")
    elif model.f.jumps and (signal == "before-noise" or not model.sigma):
        found = Dimension(None, None, FEW_VALUES)
    elif seen.is_sum and sum(map(_is_saturated, seen.prediction.winners)) > 2:
        found = Dimension(None, None, IN_TURN)
    else:
        noise = noise_scale(model, signal == "before-noise")
        found = correlation_dimension(x, DIMS, noise_scale=noise, seed=model.seed)
    predicted, reason = _predicted(seen)
    if found.value is None or found.interval is None:
        return Reading(None, None, predicted, f"{found.reason} {reason}".strip(), details=found)
    low, high = found.interval
    more = {"dimension_low": low, "dimension_high": high}
    return Reading(found.value, (high - low) / 4, predicted, reason, more, found)


def _predicted(seen: Observation) -> tuple[int | None, str]:
    model, prediction, found = seen.model, seen.prediction, grounds(seen)
    if found.rests:
        return None if model.sigma else 0, found.obstacle
    is_led = model.is_driven and found.mode is not None  # locked, it has the drive's one rhythm
    if reason := disorder(seen) or found.obstacle or ("" if is_led else prediction.reason):
        return None, reason
    if model.f.jumps:
        return None, TWO_VALUES
    shape, lag = seen.recurrence.shape, seen.recurrence.lag
    if shape is Shape.CYCLE and (lag < SHORTEST_LOOP or found.pinning > LOCKING):
        return None, locked_to(lag)
    if len(prediction.winners) <= 1 and found.mode:  # the run may be on any of the survivors
        return int(found.mode.oscillates), ""
    if model.is_ring:
        return None, "A unit follows its own line, with a trace of the others: 1 or more, by scale."
    if shape is not Shape.TANGLE:
        return None, "The modes are locked together, so the orbit does not fill a torus."
    return prediction.dimension, ""


def show(reading: Reading) -> View:
    found: Dimension = reading.details
    measured, note = NO_VALUE, reading.reason
    if found.interval:
        measured = f"{found.value:.2f} ({found.interval[0]:.2f} to {found.interval[1]:.2f})"
        note = f"{found.reason} {reading.reason}".strip()
    predicted = NO_PREDICTION if reading.predicted is None else f"{reading.predicted:g}"
    rows = [Row("Dimension", measured, predicted)]
    return replace(found.view(), readings=rows, note=note, columns=("Measured", "Predicted"))


MEASURE = RunMeasure(
    "dimension",
    "Correlation dimension",
    read,
    show=show,
    options=table(SIGNAL),
    more=("dimension_low", "dimension_high"),
    tolerance=0.15,
    method=2,
    extra_cost=1e8,
)

"""The largest Lyapunov exponent, per step or per sweep."""

import math
from dataclasses import replace

import numpy as np

from ..analysis.recurrence import Shape
from ..charts import View
from ..dynamics.tangent import lap_samples
from ..models.dense_network import RandomNetwork
from ..models.model import Model
from ..models.parameters import Parameter, table
from ..models.rest import loop_gain
from ..studies.exponents import BLOCKS, Lyapunov, Motion, exponents_from, lap_cost
from ..studies.observation import Observation
from ..theory.random_network import STIRRING, against_mean_field, mean_field
from ..theory.reach import NO_SLOPE
from .grounds import grounds, locked_to, nearly_locked
from .kinds import RunMeasure
from .reading import Reading

COUNT = Parameter("count", "Exponents", "How many of the largest to measure.", 1, int, 1, 10_001)
BUDGET, LAPS = 3e8, (2 * BLOCKS, 16_384)
QUICK_BUDGET, QUICK_LAPS = 2e7, (64, 512)
# The mean field's λ, under the parallel rule, at which a finite network departs from it. Without
# noise it stays ordered for a while above β = 1, and with noise its λ lies a little low.
ORDERED = (-0.35, 0.04)
NEAR_EDGE = 32  # over N
PINNED = 1e-3  # the pull of a harmonic that takes λ measurably below 0
ROUGH = 0.1  # the part of a field that comes from the rows' differences
TOO_FAST = "Nearby states part faster than the arithmetic can follow."
TOO_DEEP = "Nearby states close in faster than the arithmetic can follow."


def usual_laps(model: Model, count: int, quick: bool = False) -> int:
    budget, laps = (QUICK_BUDGET, QUICK_LAPS) if quick else (BUDGET, LAPS)
    return int(np.clip(budget / (1.25 * (lap_cost(model) + lap_cost(model, count))), *laps))


def read(seen: Observation, count: int = 1) -> Reading:
    model, quick = seen.model, seen.effort.shortcut
    count, lap = min(count, model.N), lap_samples(model)
    laps = (
        max(BLOCKS, math.ceil(seen.steps / lap)) if seen.steps else usual_laps(model, count, quick)
    )
    found = exponents_from(seen.simulation(), laps, count, seen.start.settled)
    # The shape of the attractor is that of an ordinary record, however long this run is.
    predicted, reason = _predicted(seen.sibling(steps=None))
    more = {
        "lyapunov_per_lap": found.value * lap,
        "chaotic_share": float(found.reading is Motion.CHAOTIC),
        "concentration": found.concentration,
    }
    if math.isnan(found.value):
        cause = TOO_FAST if found.reading is Motion.CHAOTIC else TOO_DEEP
        return Reading(None, None, predicted, cause, more, found)
    return Reading(found.value, found.error, predicted, reason, more, found)


def _predicted(seen: Observation) -> tuple[float | None, str]:
    model = seen.model
    if model.f.jumps:
        return None, NO_SLOPE
    if isinstance(model, RandomNetwork):
        return _of_random_network(model)
    if model.sigma:
        return None, "With noise the exponent has no formula here."
    if seen.effort.shortcut:
        return None, "A quick look does not tell the attractor's shape."
    found = grounds(seen)
    if found.rests and model.rule == "parallel" and not model.incoherent_gain and loop_gain(model):
        return math.log(loop_gain(model)), ""
    if found.rests:
        return None, "The rate of decay to rest has no formula under this rule."
    if found.obstacle:
        return None, found.obstacle
    if model.is_driven:
        return None, "The drive draws the phase back to its own, which takes λ below 0."
    if seen.recurrence.shape is Shape.CYCLE:
        return None, locked_to(seen.recurrence.lag)
    if pinned := nearly_locked(seen, PINNED):
        return None, pinned
    if model.is_ring and found.mode and found.crosstalk * found.mode.amplitude > ROUGH:
        return None, "Rows that differ can lock the wave to a long cycle, which takes λ below 0."
    if seen.recurrence.shape is Shape.TANGLE and seen.prediction.reason:
        return None, seen.prediction.reason
    return 0.0, ""


def _of_random_network(model: RandomNetwork) -> tuple[float | None, str]:
    if reason := against_mean_field(model):
        return None, reason
    low, high = ORDERED
    if model.sigma or not model.is_classic:
        high = max(2 * high, NEAR_EDGE / model.N)
        low = -high if model.sigma >= STIRRING else low
    if low < mean_field(model.replace(rule="parallel")).exponent < high:
        return None, "So near the edge of chaos, a finite network departs from the mean field."
    return mean_field(model).exponent, ""


def show(reading: Reading) -> View:
    found: Lyapunov = reading.details
    view = found.view()
    if reading.predicted is None:
        return replace(view, note=f"{view.note} {reading.reason}".strip())
    first, *others = view.readings
    rows = [(*first, reading.row("").predicted), *((*row, "") for row in others)]
    return replace(view, readings=rows, columns=(*view.columns, "Predicted"))


MEASURE = RunMeasure(
    "lyapunov",
    "Lyapunov exponent λ",
    read,
    show=show,
    options=table(COUNT),
    more=("chaotic_share", "concentration", "lyapunov_per_lap"),
    tolerance=0.25,
    resolution=1e-4,
    method=2,
    extra_cost=1e8,
)

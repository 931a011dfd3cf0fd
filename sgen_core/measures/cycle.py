"""The exact length of the cycle that the noise-free motion ends in."""

import math

import numpy as np

from ..charts import Axis, Band, Chart, Curve, Row, View
from ..models.perceptron import Perceptron
from ..studies.cycles import Cycle, find_cycle
from ..studies.observation import Observation
from ..studies.simulation import Simulation
from .grounds import disorder, grounds
from .kinds import RunMeasure
from .reading import Reading

LONGEST = 1 << 21
LONGEST_SMOOTH = 1 << 16  # a smooth f pins a longer cycle too weakly to hold it
DRAWN = 240  # samples


def read(seen: Observation) -> Reading:
    model = seen.model
    paid = round(seen.effort.recording / 2 / model.wiring.cost)
    longest = seen.steps or min(paid, LONGEST if model.f.jumps else LONGEST_SMOOTH)
    seen = seen.sibling(steps=None)
    simulation = Simulation(model.quiet, initial=seen.clean.state)
    found = find_cycle(simulation, longest, seen.watched if model.is_ring else 0)
    if found is None:
        chaos = "The motion is chaotic. " if not model.f.jumps and disorder(seen) else ""
        limit = f"{longest:,} {model.sample_name}s"
        return Reading(reason=f"{chaos}No cycle of up to {limit} was reached.")
    predicted = _predicted(seen)
    notes = ["This is the cycle once the noise is switched off."] if model.sigma else []
    if predicted is None:
        notes.append("Its length has a formula only for one mode at φ = 0, on its own wave.")
    more = {"cycle_frequency": float(found.frequency)}
    details = found, model.sample_name
    return Reading(found.length, None, predicted, " ".join(notes), more, details)


def _predicted(seen: Observation) -> int | None:
    """At φ = 0 the wave has exactly K periods in N steps."""
    model, found = seen.model, grounds(seen)
    if found.rests:
        return 1
    if not isinstance(model, Perceptron) or model.is_ring or model.is_driven:
        return None
    if len(model.K) > 1 or model.phi[0] or found.obstacle or not found.mode:
        return None
    return model.N // math.gcd(model.N, model.K[0])


def show(reading: Reading) -> View:
    found: Cycle = reading.details[0]
    sample = reading.details[1]
    count = min(max(2 * found.length, 16), DRAWN)
    time, values = np.arange(count), np.resize(found.values, count)
    steps = Curve(np.repeat(time, 2) + np.tile([0, 1], count), np.repeat(values, 2), width=1.2)
    band = [Band(0, found.length, "one cycle")] if found.length < count else []
    reach = 1.15 * max(1, abs(values).max())
    chart = Chart(Axis(f"time ({sample}s)", (0, count)), Axis("S", (-reach, reach)), [*band, steps])
    turns = found.frequency
    rows = [
        reading.row(f"Length ({sample}s)", 12),
        Row(f"Frequency (cycles a {sample})", f"{turns.numerator:,}/{turns.denominator:,}"),
    ]
    return View([chart], rows, reading.reason, quantities=("cycle", "cycle_frequency"))


MEASURE = RunMeasure(
    "cycle",
    "Cycle length",
    read,
    show=show,
    more=("cycle_frequency",),
    parts={"cycle_frequency": "Frequency of the cycle"},
    tolerance=0.0,
    sweep_trials=32,
)

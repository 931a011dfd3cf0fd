"""The exact length of the cycle that the noise-free motion ends in."""

import math

import numpy as np

from ..analysis.recurrence import Shape
from ..charts import Axis, Chart, Image, Row, View
from ..models.perceptron import Perceptron
from ..studies.cycles import Cycle, find_cycle
from ..studies.observation import Observation
from ..studies.simulation import Simulation
from .grounds import disorder, grounds
from .kinds import RunMeasure
from .reading import Reading

LONGEST = 1 << 21
SIDES = (16, 64)  # of the picture, in samples


def _cycle_in(seen: Observation) -> Cycle | str:
    """Or why there is none. A smooth f only approaches its cycle, which is then not exact."""
    model, unit = seen.model, f"{seen.model.sample_name}s"
    if model.f.jumps:
        longest = seen.steps or min(round(seen.effort.recording / 2 / model.wiring.cost), LONGEST)
        simulation = Simulation(model.quiet, initial=seen.sibling(steps=None).clean.state)
        found = find_cycle(simulation, longest, seen.watched if model.is_ring else 0)
        return found or f"No cycle of up to {longest:,} {unit} was reached."
    if seen.recurrence.shape in (Shape.REST, Shape.CYCLE):
        return Cycle(seen.clean.output[-max(seen.recurrence.lag, 1) :], model.sample_name)
    if disorder(seen):
        return "The motion is chaotic, and does not repeat."
    return f"The motion does not repeat within {len(seen.clean_signal) // 3:,} {unit}."


def read(seen: Observation) -> Reading:
    model, found = seen.model, _cycle_in(seen)
    if isinstance(found, str):
        return Reading(reason=found)
    seen = seen.sibling(steps=None)
    predicted = _predicted(seen)
    notes = ["This is the cycle once the noise is switched off."] if model.sigma else []
    if not found.is_proved:
        notes.append("It held for the whole run, but some later phase of the drive may break it.")
    elif predicted is None:
        notes.append("Its length has a formula only for one mode at φ = 0, on its own wave.")
    more = {"cycle_frequency": float(found.frequency)}
    return Reading(found.length, None, predicted, " ".join(notes), more, found)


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
    found: Cycle = reading.details
    sample = found.sample_name
    side = int(np.clip(math.ceil(math.sqrt(found.length)), *SIDES))
    cells, reach = np.resize(found.values, (side, side)), max(1.0, abs(found.values).max())
    places = np.arange(side)
    image = Image(places, side * places, cells, "S", range=(-reach, reach), diverging=True)
    chart = Chart(Axis(f"{sample}s along the row"), Axis(f"row's first {sample}"), [image])
    note = f"The picture is {side**2:,} {sample}s, row by row. {reading.reason}".strip()
    turns = found.frequency
    rows = [
        reading.row(f"Length ({sample}s)", 12),
        Row(f"Frequency (cycles a {sample})", f"{turns.numerator:,}/{turns.denominator:,}"),
    ]
    return View([chart], rows, note, quantities=("cycle", "cycle_frequency"))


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

"""The share of random starts that ends on each attractor, without noise.

Attractors are told apart by the strongest of the model's waves in the final state.
"""

import numpy as np

from ..analysis.fits import share_of
from ..analysis.recurrence import AT_REST
from ..arrays import Floats
from ..charts import Colour, Points, Series, View
from ..models.model import Model
from ..studies.mode_meter import MOST_MODES, ModeMeter
from ..studies.observation import QUICK
from ..studies.settling import settling_time
from ..studies.simulation import Simulation
from .kinds import EnsembleMeasure, Job, Samples
from .reading import Reading

BUDGET, TRIALS = 3e8, (32, 200)
PATIENCE = 5 * QUICK.settling  # of one start, in nominal nanoseconds
REST, OTHER = 0, MOST_MODES + 1  # beside the modes' own numbers
NAMES = {
    REST: "rest",
    **{mode: f"mode_{mode}" for mode in range(1, MOST_MODES + 1)},
    OTHER: "other",
}
NO_FORMULA = "An attractor is known by its strongest wave. Its basin has no formula."


def plan(model: Model) -> Job:
    quiet = model.replace(sigma=0, start="random")

    def sample(trials: range) -> Samples:
        meter = ModeMeter.of(quiet)
        return Samples(np.array([_end_of(quiet, meter, trial) for trial in trials], float))

    cost = min(settling_time(model) * model.wiring.cost, PATIENCE) + 1e6
    trials = int(np.clip(BUDGET / cost, *TRIALS))
    return Job(("attractor", "settled"), sample, _reduce, cost, trials)


def _end_of(model: Model, meter: ModeMeter, trial: int) -> tuple[int, bool]:
    simulation = Simulation(model, trial=trial)
    settled = simulation.settle(PATIENCE)
    state = np.asarray(simulation.state)
    simulation.skip(1)
    if abs(simulation.state - state).max() < AT_REST and model.true_gain < 1:
        return REST, settled
    return min(meter.leader(state) or OTHER, OTHER), settled


def _reduce(samples: Samples) -> Reading:
    ends, settled = samples.numbers.T
    more: dict[str, float] = {}
    for attractor, name in NAMES.items():
        share = share_of(ends == attractor)
        more |= {name: share.value, f"{name}_error": share.error}
    reason = NO_FORMULA
    if moving := int(np.sum(settled == 0)):
        reason = f"{moving} of {len(ends)} starts had not settled, and count where they then were."
    return Reading(more["mode_1"], more["mode_1_error"], None, reason, more, ends)


def _reached(readings: list[Reading]) -> dict[str, str]:
    """The attractors that some start ended on, with what to call each."""
    names = [name for name in NAMES.values() if any(one.more.get(name) for one in readings)]
    return {name: name.replace("_", " ") for name in names}


def show(reading: Reading) -> View:
    rows = [reading.part(name).row(f"Ends on {said}") for name, said in _reached([reading]).items()]
    return View(readings=rows, note=f"{len(reading.details)} starts. {reading.reason}")


def shares(x: Floats, readings: list[Reading], links: list[str]) -> list[Series]:
    traces: list[Series] = []
    for name, said in _reached(readings).items():
        y, error = (
            [one.more.get(key, np.nan) for one in readings] for key in (name, f"{name}_error")
        )
        mode = name.removeprefix("mode_")
        colour = Colour.nth(int(mode) - 1) if mode.isdigit() else Colour.PAST
        traces.append(
            Points(x, y, said, colour, error=np.nan_to_num(error), joined=True, links=links)
        )
    return traces


MEASURE = EnsembleMeasure(
    "basins",
    "Share of random starts",
    plan,
    show=show,
    across=shares,
    more=tuple(f"{name}{end}" for name in NAMES.values() for end in ("", "_error")),
    sweep_trials=200,
)

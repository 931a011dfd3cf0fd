"""A scan that takes its state along from each point to the next, and so shows hysteresis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any

from ..errors import RefusalError
from ..measures import Quantity, find
from ..measures.kinds import RunMeasure
from ..models.model import Model
from ..studies.observation import EFFORTS, Observation, Start, kept
from ..studies.run import State
from ..studies.settling import settling_time
from ..studies.simulation import Simulation
from ..studies.study import Study
from .points import Found, Point

DIRECTION, DIRECTIONS = "direction", ("up", "down")
# Without noise a mode that has lost decays to nothing, and could never grow again.
NUDGE = 1e-3
DWELL = 32  # settling times: a state that has only just become unstable is slow to leave

Carried = tuple[Model, Any, int] | None  # the model that ran last, its values and its clock


@dataclass(frozen=True)
class Continued(Observation):
    """It settles from a given state, in place of the model's start."""

    initial: State = field(kw_only=True, compare=False)

    @kept
    def _start(self) -> Start:
        simulation = Simulation(self.model, initial=self.initial)
        affordable = self.effort.settling / self.model.wiring.cost
        simulation.skip(int(min(DWELL * settling_time(self.model), affordable / 2)))
        return self._settled(simulation)


def there_and_back(values: Sequence[float]) -> list[tuple[int, int]]:
    """Each value's place in its list and the direction's, in the order that they are visited."""
    rising = sorted(range(len(values)), key=values.__getitem__)
    return [*((i, 0) for i in rising), *((i, 1) for i in reversed(rising))]


def carried_study(
    points: Sequence[Point], quantity: Quantity, options: Mapping[str, Any]
) -> Study[list[Found]]:
    measure = find(quantity)
    if not isinstance(measure, RunMeasure):
        raise RefusalError(
            f"“{measure.title}” makes runs of its own, so there is no state to carry along."
        )
    tasks = [partial(read_on, point, quantity, measure.checked(options)) for point in points]
    return Study(tasks, lambda results: [found for found, _ in results], handed_on=itemgetter(1))


def read_on(
    point: Point, quantity: Quantity, options: Mapping[str, Any], before: Carried = None
) -> tuple[Found, Carried]:
    """A point that cannot be measured hands the state on untouched."""
    measure = find(quantity)
    assert isinstance(measure, RunMeasure)
    try:
        model = point.model()
        if before is None:
            simulation = Simulation(model)
        else:
            simulation = Simulation(before[0], initial=State(*before[1:]))
            simulation.model = model
            simulation.kick(NUDGE)
        effort, unit, steps = EFFORTS[options["effort"]], options["unit"], options["steps"]
        seen = Continued(model, unit, effort=effort, steps=steps, initial=simulation.state)
        reading = measure.of(seen, **{key: options[key] for key in measure.options})
    except RefusalError as error:
        return point.refused(error), before
    return point.found(model, reading), (model, seen.record.state, seen.record.state.time)

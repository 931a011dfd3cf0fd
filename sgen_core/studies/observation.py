"""One trial of a model, watched for as long as an effort allows. Measures share what it records."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

import numpy as np

from ..analysis.recurrence import Recurrence, recurrence
from ..arrays import Floats, Integers
from ..dynamics.neuron import forcing
from ..errors import RefusalError
from ..models.generator import SequenceGenerator
from ..models.model import Model
from ..theory.orbit import Prediction, predict
from .fields import line_field, ring_fields, ring_weights
from .run import State
from .settling import SETTLING_BUDGET, settling_time
from .simulation import Simulation
from .starts import start_state, state_on

Value = TypeVar("Value")

LONGEST_CLEAN_RUN = 1 << 16


@dataclass(frozen=True)
class Effort:
    """Budgets are in nominal nanoseconds (see `wiring.cost`)."""

    settling: float
    recording: float
    fewest: int  # samples
    most: int
    points: int  # that are drawn, or measured one by one
    shortcut: bool = False  # a model that cannot settle in time starts on its predicted orbit
    glance: bool = False  # for a frame of a drag: slow checks are skipped, and the theory is short


FULL = Effort(SETTLING_BUDGET, 2e8, 512, 1 << 24, 10_000)
QUICK = Effort(2e7, 8e6, 256, 1 << 16, 2000, shortcut=True)
GLANCE = Effort(1e6, 2e6, 256, 4096, 2000, shortcut=True, glance=True)
# As in Python, but for its patience: a run that has not settled by then says so.
PAGE = replace(FULL, settling=5e8)
EFFORTS = {"full": FULL, "page": PAGE, "quick": QUICK}


class kept(Generic[Value]):
    """A property that is computed once. Before Python 3.12, functools' `cached_property` makes all
    instances wait for each other."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute

    def __get__(self, seen: Any, _: type) -> Value:
        return seen.once(self.compute) if seen else self  # type: ignore[return-value]


@dataclass(frozen=True)
class Start:
    state: State
    settled: bool


@dataclass(frozen=True)
class Record:
    """Of the unit that is watched. Of a hidden layer, only the field is one unit's."""

    series: Floats
    output: Floats
    field: Floats  # all that f is given, with the bias and the drive
    state: State  # after the last sample
    settled: bool


@dataclass(frozen=True)
class Observation:
    """Nothing is simulated until it is asked for."""

    model: Model
    unit: int | None = None  # of a ring, by default the first; of a hidden layer, the strongest
    trial: int = 0
    effort: Effort = FULL
    steps: int | None = None  # to record, in place of what the effort buys

    def __post_init__(self) -> None:
        if self.unit is not None and self.unit >= (count := self.model.unit_count):
            raise RefusalError(f"unit must be below {count}, since units are counted from 0")

    def once(self, compute: Callable[[Any], Value]) -> Value:
        """A function of this observation, remembered for whichever measure asks next."""
        known, key = vars(self).setdefault("_known", {}), (compute, self.unit, self.steps)
        if key not in known:
            known[key] = self._computed(compute)
        return known[key]

    def sibling(self, **changes: int | None) -> Self:
        """The same trial with another `unit` or `steps`. It shares what is already known."""
        other = replace(self, **changes)  # type: ignore[arg-type]
        vars(other)["_known"] = vars(self).setdefault("_known", {})
        return other

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_known"}

    def _computed(self, compute: Callable[[Any], Value]) -> Value:
        """The server's observations put its cache here."""
        return compute(self)

    @property
    def watched(self) -> int:
        if self.unit is not None or self.model.is_ring or not self.model.resonances:
            return self.unit or 0
        return max(self.model.resonances, key=lambda resonance: resonance.response).unit

    @property
    def samples(self) -> int:
        if self.steps:
            return self.steps
        model, effort = self.model, self.effort
        # The orbit wanders over times of order N, so averages need many times N steps.
        wanted = min(max(400 * model.N, 1 << 17), max(100 * model.N, 1 << 19), effort.most)
        # A sweep gives one sample for N + 1 updates, so a ring's glance is allowed more.
        budget = effort.recording * (3 if model.is_ring and effort.glance else 1)
        count = int(min(max(budget / model.wiring.cost, effort.fewest), wanted))
        return 1 << count.bit_length() - 1

    @property
    def cost(self) -> float:
        """Of settling and recording once, in nominal nanoseconds."""
        each = self.model.wiring.cost
        return self.samples * each + min(settling_time(self.model) * each, self.effort.settling)

    @kept
    def prediction(self) -> Prediction:
        return predict(self.model)

    @property
    def start(self) -> Start:
        """Where every series of this trial begins."""
        return self.sibling(unit=None, steps=None)._start

    @kept
    def _start(self) -> Start:
        model, effort = self.model, self.effort
        state = start_state(model, self.trial)
        is_slow = settling_time(model) * model.wiring.cost > effort.settling
        if is_slow and effort.shortcut and (effort.glance or isinstance(model, SequenceGenerator)):
            state = state_on(model, self.prediction.winners) + 1e-3 * state
        return self._settled(Simulation(model, initial=state, trial=self.trial))

    @kept
    def record(self) -> Record:
        return self._recorded(self.model, self.start, self.samples)

    @kept
    def _without_noise(self) -> Record:
        model = self.model.quiet
        start = self._settled(Simulation(model, initial=self.record.state))
        return self._recorded(model, start, min(self.samples, LONGEST_CLEAN_RUN))

    @property
    def clean(self) -> Record:
        """What the same trial comes to once the noise is switched off."""
        return self._without_noise if self.model.sigma else self.record

    @property
    def is_sum(self) -> bool:
        """Whether the output adds up several hidden units."""
        return self.model.unit_count > 1 and not self.model.is_ring

    @property
    def clean_signal(self) -> Floats:
        """The smoothest series of the clean run that still holds the whole orbit."""
        return (self.clean.output if self.is_sum else self.clean.field)[-LONGEST_CLEAN_RUN:]

    @kept
    def recurrence(self) -> Recurrence:
        return recurrence(self.clean_signal)

    def simulation(self) -> Simulation:
        """The settled system, for a measure that needs more than the record."""
        return Simulation(self.model, initial=self.start.state)

    def shown(self, signal: str) -> Floats:
        return self.record.output if signal == "before-noise" else self.record.series

    def _settled(self, simulation: Simulation) -> Start:
        model, budget = simulation.model, self.effort.settling
        if self.effort.glance:  # it has no time to watch for a drift
            simulation.skip(min(settling_time(model), math.ceil(budget / model.wiring.cost)))
        settled = self.effort.glance or simulation.settle(budget)
        return Start(simulation.state, settled)

    def _recorded(self, model: Model, start: Start, samples: int) -> Record:
        simulation = Simulation(model, initial=start.state)
        if model.is_ring:
            rows = [one[:, 0] for one in watch(simulation, samples, np.array([self.watched]))]
        else:
            run = simulation.advance(samples)
            field = line_field(model, self.watched, np.asarray(start.state), run.series)
            rows = [run.series, run.output, field]
        field = rows[2] + forcing(model, start.state.time, samples)
        return Record(rows[0], rows[1], field, simulation.state, start.settled)


def watch(simulation: Simulation, sweeps: int, units: Integers) -> tuple[Floats, Floats, Floats]:
    """Advance a ring, and return some units' stored series, outputs and fields, as columns."""
    weights, before = ring_weights(simulation.model, units), np.asarray(simulation.state)
    parts = []
    for states, outputs in simulation.pieces(sweeps):
        parts.append([states[:, units], outputs[:, units], ring_fields(weights, before, states)])
        before = states[-1]
    series, output, fields = map(np.concatenate, zip(*parts, strict=True))
    return series, output, fields

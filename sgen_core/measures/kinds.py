"""The two kinds of measure: one that reads a single run, and one that needs an ensemble.

Either makes a Job for a model. A trial is a row of numbers that depends on the model and on its
number alone, so trials can be computed in any grouping, anywhere, and added to later.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..analysis.fits import mean_of
from ..arrays import Floats
from ..charts import Series, View
from ..errors import RefusalError
from ..models.model import Model, require_model
from ..models.parameters import Parameter, table
from ..spelling import require_known
from ..studies.observation import EFFORTS, Observation
from .reading import Reading

# fmt: off
OBSERVING = table(
    Parameter("steps", "Steps", "Steps, or sweeps, to record.", None, int, 64, 10**7),
    Parameter("unit", "Unit", "The unit of a ring, or the hidden unit, to watch, counted from 0.",
              None, int, 0, 10**6),
    Parameter("effort", "Effort", "A quick look is a short run, for maps of many points. The page "
              "waits less long than Python for a run to settle.",
              "full", words=tuple(EFFORTS)),
)
SIGNAL = Parameter("signal", "Series shown", "The stored values, or the output before noise.",
                   "stored", words=("stored", "before-noise"))
# fmt: on


class Samples(NamedTuple):
    numbers: Floats  # (trials, columns), with NaN where a trial has none
    reasons: Sequence[str] = ()  # one for each trial, if the job gives any

    @classmethod
    def joined(cls, parts: Sequence["Samples"]) -> "Samples":
        reasons = [reason for part in parts for reason in part.reasons]
        return cls(np.concatenate([part.numbers for part in parts]), reasons)


@dataclass(frozen=True)
class Job:
    """A measurement of one model."""

    columns: tuple[str, ...]  # of a trial
    sample: Callable[[range], Samples]
    reduce: Callable[[Samples], Reading]
    cost: float  # of a trial, in nominal nanoseconds
    trials: int = 1  # enough for one reading
    fewest: int = 1  # trials to a task, where they run side by side


@dataclass(frozen=True)
class Measure(ABC):
    name: str  # in links, study files and tables, so never to be changed
    title: str
    _: KW_ONLY
    show: Callable[..., View] | None = None  # draws a reading's `details`
    options: Mapping[str, Parameter] = field(default_factory=dict)
    more: tuple[str, ...] = ()  # the names of its further numbers
    parts: Mapping[str, str] = field(default_factory=dict)  # titles of those worth a scan
    # Draws a scan in place of its values, from the parameter's values, the readings and the links.
    across: Callable[[Floats, list[Reading], list[str]], list[Series]] | None = None
    tolerance: float = 0.05  # a prediction is made only where it is expected to be this good
    resolution: float = 0.0  # or this near, for a prediction of zero
    # Raised when stored samples would no longer be comparable with new ones.
    method: int | str = 1
    sweep_trials: int = 4
    column: str = ""  # in a sweep's results, if that is not its name

    @property
    def all_options(self) -> Mapping[str, Parameter]:
        return self.options

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every option, with its default where it is not given."""
        known = self.all_options
        require_known(given, known, f"an option of {self.name}")
        return {
            key: option.default if given.get(key) is None else option.check(given[key])
            for key, option in known.items()
        }

    def suits(self, model: Model) -> bool:
        """Whether it is worth offering for this model."""
        return True

    @abstractmethod
    def job(self, model: Model, **options: Any) -> Job:
        """Takes checked options, and refuses a model that cannot be measured."""

    def view_of(self, reading: Reading, **drawing: Any) -> View:
        if self.show and reading.details is not None and not isinstance(reading.details, Samples):
            view = self.show(reading, **drawing)
        else:
            view = View(readings=[reading.row(self.title, 4)], note=reading.reason)
        readings = {self.name: reading} | {name: reading.part(name) for name in self.parts}
        quantities = view.quantities or [self.name]
        return replace(
            view,
            quantities=quantities,
            numbers={
                name: (readings[name].value, readings[name].error) for name in quantities if name
            },
            plain_note=reading.reason if reading.value is None else view.plain_note,
        )


@dataclass(frozen=True)
class EnsembleMeasure(Measure):
    plan: Callable[..., Job]  # from a model and the options

    def job(self, model: Model, **options: Any) -> Job:
        job = self.plan(model, **options)
        return replace(job, reduce=lambda samples: replace(job.reduce(samples), measure=self))


@dataclass(frozen=True)
class RunMeasure(Measure):
    """One run gives a reading. Several trials give their mean, with an error from their scatter."""

    read: Callable[..., Reading]  # from an Observation and the options
    _: KW_ONLY
    require: Callable[[Model], object] = require_model  # refuses what cannot be measured
    extra_cost: float = 2e7  # beyond the runs with and without noise, in nominal nanoseconds

    @property
    def all_options(self) -> Mapping[str, Parameter]:
        return {**OBSERVING, **self.options}

    def suits(self, model: Model) -> bool:
        try:
            self.require(model)
        except RefusalError:
            return False
        return True

    def of(self, seen: Observation, **options: Any) -> Reading:
        self.require(seen.model)
        return replace(self.read(seen, **options), measure=self)

    def take(self, model: Model, trial: int, /, **options: Any) -> Reading:
        own = {key: options[key] for key in self.options}
        return self.of(_observation(model, trial, options), **own)

    def job(self, model: Model, **options: Any) -> Job:
        self.require(model)
        cost = 2 * _observation(model, 0, options).cost + self.extra_cost
        return of_readings(self, partial(self.take, model, **options), cost)


def _observation(model: Model, trial: int, options: Mapping[str, Any]) -> Observation:
    return Observation(model, options["unit"], trial, EFFORTS[options["effort"]], options["steps"])


def of_readings(measure: Measure, read: Callable[[int], Reading], cost: float) -> Job:
    """The job of a measure whose every trial gives a whole reading."""
    columns = (measure.name, f"{measure.name}_error", f"{measure.name}_theory", *measure.more)

    def sample(trials: range) -> Samples:
        numbers, reasons = [], []
        for reading in map(read, trials):
            further = map(reading.more.get, measure.more)
            numbers.append([reading.value, reading.error, reading.predicted, *further])
            reasons.append(reading.reason)
        return Samples(np.array(numbers, float), reasons)

    return Job(columns, sample, partial(_pooled, measure, columns), cost)


def _pooled(measure: Measure, columns: tuple[str, ...], samples: Samples) -> Reading:
    """Trials with no value are left out. A prediction must hold for all the rest."""
    numbers = samples.numbers[~np.isnan(samples.numbers[:, 0])]
    by_name = dict(zip(columns, (numbers if len(numbers) else samples.numbers).T, strict=True))
    pooled: dict[str, float | None] = {}
    for name, values in by_name.items():
        if name.endswith("_error") and len(values) > 1:
            number = mean_of(by_name[name.removesuffix("_error")]).error
        else:
            number = float(values.mean())
        pooled[name] = None if math.isnan(number) else number
    value, error, predicted = (pooled.pop(name) for name in columns[:3])
    return Reading(value, error, predicted, _usual(samples.reasons), pooled, samples, measure)


def _usual(reasons: Sequence[str]) -> str:
    for reason, count in Counter(filter(None, reasons)).most_common(1):
        return reason if count == len(reasons) else f"In {count} of {len(reasons)} trials: {reason}"
    return ""

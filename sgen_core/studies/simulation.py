"""The running system: a model, a state and a clock. Every trajectory is one of these."""

import copy
import warnings
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.embedding import as_series
from ..arrays import Floats, Integers
from ..charts import Axis, Chart, Curve, Drawn, View
from ..dynamics.stepping import Stepper
from ..models.links import from_data, to_data
from ..models.model import Model, require_model
from ..models.parameters import Parameter, ParameterError, whole_number
from ..models.streams import Stream, random_stream
from .run import Run, State
from .settling import SETTLING_BUDGET, settle
from .starts import carried_over, start_state

FORMAT = 1  # of a saved simulation
MAX_RECORDED_VALUES = 500_000_000
LATEST_TIME, LAST_TRIAL = 2**62 // 1_000_001, 2**48  # so that a noise value's number fits a word
LARGEST_VALUE = 1e100  # in a state; sums of larger ones could overflow
KICK = Parameter("size", "Kick", "", number=float, high=1e6)


class NotSettledWarning(UserWarning):
    """A run was recorded while still approaching its attractor.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=sg.NotSettledWarning):
    ...     sg.simulate(sg.RandomPerceptron(N=20, gain=1), 10).settled
    False
    """


class Simulation(Drawn):
    """A model that goes on running. It begins at the model's start, not yet settled.

    Parameters
    ----------
    model : the network. Assign another at any time: the state and the clock go on. If N changes,
        the newest values are kept and any new places are empty.
    initial : replaces the model's start: N past values, oldest first, or the N + 1 units. The
        state of a run or a simulation brings its clock and trial; a plain array starts at t = 0.
    trial : each has its own noise and its own random start. By default 0, or that of `initial`.

    Examples
    --------
    >>> sim = sg.Simulation(sg.Perceptron(N=50, K=7, gain=1.5))
    >>> print(f"{sim.advance(5000).series[-500:].std():.2f}")
    0.73
    >>> sim.model = sim.model.replace(gain=0.5)  # below onset, the echo dies away
    >>> print(f"{sim.advance(5000).series[-500:].std():.2f}", sim.time)
    0.00 10000
    """

    def __init__(
        self, model: Model, *, initial: ArrayLike | None = None, trial: int | None = None
    ) -> None:
        known = initial if isinstance(initial, State) else State([])
        self._time = known.time
        self._trial = whole_number("trial", known.trial if trial is None else trial, 0, LAST_TRIAL)
        self._stepper = Stepper(require_model(model), self._trial)
        self._transient, self._settled = 0, None  # type: (int, bool | None)
        if initial is None:
            self._values = start_state(model, self._trial)
        else:
            self._values = self._checked(initial, "initial")

    @property
    def model(self) -> Model:
        """The network. Assigning another changes it under the running state."""
        return self._stepper.model

    @model.setter
    def model(self, model: Model) -> None:
        self._disturb(carried_over(self._values, self.model, require_model(model)))
        self._stepper = Stepper(model, self._trial)

    @property
    def state(self) -> State:
        """A copy of the present values. Assigning others leaves the clock as it is."""
        return State(self._values, self._time, self._trial)

    @state.setter
    def state(self, values: ArrayLike) -> None:
        self._disturb(self._checked(values, "state"))

    @property
    def time(self) -> int:
        """The steps so far, or the sweeps of a ring."""
        return self._time

    @property
    def trial(self) -> int:
        return self._trial

    def advance(
        self, steps: int, units: ArrayLike | None = None, *, drive: ArrayLike | None = None
    ) -> Run:
        """Go on for `steps` steps, or sweeps of a ring, and return them as a Run.

        Two advances equal one long one, noise included. `units` lists the units of a ring to
        record, counted from 0; by default all. `drive` is added to the field, on top of the model's
        own: a value for each step or sweep, or for a ring also (sweeps, N + 1).
        """
        steps, chosen = recordable(self.model, steps, units)
        kept = slice(None) if chosen is None else chosen
        shape = (steps, len(self._values[kept])) if self.model.is_ring else (steps,)
        series, output, done = np.empty(shape), np.empty(shape), 0
        for stored, clean in self.pieces(steps, drive):
            rows = slice(done, done + len(stored))
            series[rows], output[rows] = stored[..., kept], clean[..., kept]
            done += len(stored)
        transient, self._transient = self._transient, 0
        return Run(series, output, transient, self._settled, self.state, self.model)

    def pieces(self, steps: int, drive: ArrayLike | None = None) -> Iterator[tuple[Floats, Floats]]:
        """Go on a little at a time, yielding the stored series and the output before noise."""
        steps = whole_number("steps", steps)
        end, added = self._time + steps, _checked_drive(self.model, steps, drive)
        while self._time < end:
            ahead = None if added is None else added[self._time - end :]
            self._values, series, output = self._stepper.piece(self._values, self._time, end, ahead)
            self._time += len(series)
            yield series, output

    def skip(self, steps: int) -> None:
        """Go on without recording."""
        self._level_over(steps)

    def settle(self, budget: float = SETTLING_BUDGET) -> bool:
        """Go on, without recording, until the attractor is reached; False if it was not.

        `budget` bounds the work, in nominal nanoseconds: a formula in N, and not a clock.
        """
        self._settled = settle(self.model, self._level_over, budget)
        return self._settled

    def kick(self, size: float | ArrayLike) -> None:
        """Add to the state: an array as it is, or for a number, random values of that RMS."""
        if isinstance(size, Real):
            stream = random_stream(self.model.seed, Stream.KICK, self._trial, self._time)
            direction = stream.standard_normal(len(self._values))
            size = KICK.check(size) * direction / np.sqrt(np.mean(direction**2))
        self._disturb(self._values + self._checked(size, "size"))

    def copy(self) -> Self:
        """A twin, with the same state and the same noise to come."""
        return copy.copy(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON, from which `Simulation.from_dict` goes on exactly."""
        clock = {"time": self._time, "trial": self._trial}
        state = self._values.tolist()
        return {"format": FORMAT, "model": to_data(self.model), **clock, "state": state}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The simulation that `to_dict` saved."""
        keys = ("format", "model", "time", "trial", "state")
        if not isinstance(data, Mapping) or not all(key in data for key in keys):
            raise ParameterError("data", f"must be a saved simulation, with {', '.join(keys)}")
        if data["format"] != FORMAT:
            raise ParameterError("format", f"must be {FORMAT}; a newer SGen Lab may have saved it")
        time = whole_number("time", data["time"], 0, LATEST_TIME)
        state = State(as_series(data["state"], "state"), time)
        return cls(from_data(data["model"]), initial=state, trial=data["trial"])

    def view(self) -> View:
        if self.model.is_ring:
            across, values = Axis("unit"), self._values
        else:
            across, values = Axis("delay j"), self._values[::-1]
        chart = Chart(across, Axis("S"), [Curve(np.arange(1, len(values) + 1), values)])
        clock = f"At t = {self._time:,} {self.model.sample_name}s, in trial {self._trial}."
        return View([chart], note=f"{self.model!r}\n{clock}")

    def _level_over(self, steps: int) -> float:
        """Go on without recording, and return the mean square of the output."""
        total = sum(float(np.square(output).sum()) for _, output in self.pieces(steps))
        self._transient += int(steps)
        return total / max(steps, 1)

    def _disturb(self, values: Floats) -> None:
        self._values, self._settled = values, None

    def _checked(self, given: ArrayLike, key: str) -> Floats:
        values, size = as_series(given, key), self.model.state_size
        if len(values) != size:
            raise ParameterError(key, f"must have {size} values, not {len(values)}")
        if abs(values).max() > LARGEST_VALUE:
            raise ParameterError(key, f"must have no value larger than {LARGEST_VALUE:g}")
        return values.copy()


def simulate(
    model: Model,
    steps: int,
    *,
    transient: int | None = None,
    initial: ArrayLike | None = None,
    units: ArrayLike | None = None,
    trial: int | None = None,
    drive: ArrayLike | None = None,
) -> Run:
    """Let a model settle, and then record it.

    Parameters
    ----------
    model : the network.
    steps : how many new values to record, or sweeps of a ring.
    transient : skip this many samples, in place of settling.
    initial, trial : where it starts, and which noise it gets, as for `Simulation`.
    units : the units of a ring to record, counted from 0; by default all.
    drive : added to the field while recording, on top of the model's own bias and drive: a value
        for each step or sweep, or for a ring also an array of shape (sweeps, N + 1).

    Returns
    -------
    A Run. If the model could not settle in about 10 s, a NotSettledWarning says so.

    Examples
    --------
    >>> run = sg.simulate(sg.Perceptron(N=50, K=17, phi=0.123, gain=1.5, sigma=0.03), 10_000)
    >>> print(f"{(run.series - run.output).std():.2f}")
    0.03
    """
    simulation = Simulation(model, initial=initial, trial=trial)
    steps, _ = recordable(model, steps, units)  # refused now, and not after a long settling
    drive = _checked_drive(model, steps, drive)
    if transient is not None:
        simulation.skip(whole_number("transient", transient))
    elif not simulation.settle():
        message = (
            f"not settled after {simulation.time:,} {model.sample_name}s at β/β_c = "
            f"{model.gain:.6g}; give a longer transient"
        )
        warnings.warn(message, NotSettledWarning, stacklevel=2)
    return simulation.advance(steps, units, drive=drive)


def recordable(model: Model, steps: int, units: ArrayLike | None) -> tuple[int, Integers | None]:
    """The checked number of steps and choice of units."""
    chosen = None if units is None else _chosen_units(model, units)
    width = (model.state_size if chosen is None else len(chosen)) if model.is_ring else 1
    return whole_number("steps", steps, 0, MAX_RECORDED_VALUES // width), chosen


def _checked_drive(model: Model, steps: int, drive: ArrayLike | None) -> Floats | None:
    if drive is None:
        return None
    shapes = [(steps,), (steps, model.state_size)] if model.is_ring else [(steps,)]
    allowed = f"must be an array of shape {' or '.join(map(str, shapes))}"
    try:
        values = np.asarray(drive)
    except ValueError:
        raise ParameterError("drive", f"{allowed}, not rows of unequal lengths") from None
    if values.shape not in shapes:
        raise ParameterError("drive", f"{allowed}, not {values.shape}")
    if values.dtype.kind not in "biuf" or not np.all(abs(values.astype(float)) <= LARGEST_VALUE):
        raise ParameterError("drive", f"must hold real numbers, none larger than {LARGEST_VALUE:g}")
    return values.astype(float, copy=False)


def _chosen_units(model: Model, units: ArrayLike) -> Integers:
    if not model.is_ring:
        raise ParameterError("units", "can be chosen only for a network or the parallel rule")
    chosen = np.ravel(units)
    if not len(chosen):
        raise ParameterError("units", "must list at least one unit")
    if chosen.dtype.kind in "iu" and chosen.min() >= 0 and chosen.max() <= model.N:
        return chosen
    return np.array([whole_number("units", unit, 0, model.N) for unit in chosen.tolist()])

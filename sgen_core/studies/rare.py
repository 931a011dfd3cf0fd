"""Mean escape times over barriers that direct trials cannot climb."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import mean_of
from ..arrays import Floats, Integers
from ..charts import Axis, Chart, Colour, Curve, Drawn, Mark, Points, View
from ..dynamics.splitting import escape_rates
from ..models.model import Model
from ..models.parameters import PARAMETERS, Parameter, ParameterError, whole_number
from ..models.perceptron import Perceptron
from ..models.streams import Stream, random_stream
from ..notation import format_number
from ..simd import WIDTH
from ..theory import amplitude_map, wells
from .guides import Course, line_course, map_course
from .passages import are_harmonics, barrier, gains_of, require_rivals
from .study import Study, batches

BARRIERS = (2.0, 60.0)
MOST_MODES = 8
DECAY_TIMES = 16  # that a repeat lasts, typically
LONGEST_REPEAT = 2e10  # steps
FEWEST_EFFECTIVE = 6  # repeats; with fewer, their scatter says little about the error
TASK_STEPS = 4e7
LEAD = Parameter("lead", "Lead", "", 1.0, float, 1, 5)


class RoughEstimateWarning(UserWarning):
    """A few repeats carry the whole estimate, so its error cannot be trusted.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=sg.RoughEstimateWarning):
    ...     sg.rare_map_escape(0.02, 0.002, repeats=2).is_reliable
    False
    """


@dataclass(frozen=True)
class RareEscape(Drawn):
    """Independent, unbiased estimates of the rate. Errors come from their scatter alone."""

    rates: Floats  # (repeats, rivals): escapes a step
    costs: Integers  # the steps that each repeat took

    @classmethod
    def pooled(cls, parts: Sequence["RareEscape"]) -> "RareEscape":
        rates, costs = zip(*((part.rates, part.costs) for part in parts), strict=True)
        return cls(np.concatenate(rates), np.concatenate(costs))

    def first(self, repeats: int) -> "RareEscape":
        return RareEscape(self.rates[:repeats], self.costs[:repeats])

    @property
    def steps(self) -> int:
        return int(self.costs.sum())

    @property
    def time(self) -> Estimate | None:
        """The mean escape time in steps; None if nothing escaped, or some climb never ended."""
        rate = mean_of(self.rates.sum(axis=1))
        return Estimate(1 / rate.value, rate.error / rate.value**2) if rate.value > 0 else None

    @property
    def destinations(self) -> list[Estimate]:
        """Each rival's share of the escapes."""
        total = self.rates.sum(axis=1, keepdims=True)
        if not total.sum() > 0:
            return []
        shares = self.rates.sum(axis=0) / total.sum()
        return list(map(mean_of, (shares + (self.rates - shares * total) / total.mean()).T))

    @property
    def is_reliable(self) -> bool:
        """Whether enough repeats, and at least a fifth of them, have a say in the mean."""
        rates = self.rates.sum(axis=1)
        if not rates.sum() > 0:
            return False
        effective = 1 / np.sum((rates / rates.sum()) ** 2)
        return bool(effective >= max(FEWEST_EFFECTIVE, len(rates) / 5))

    @property
    def saving(self) -> float:
        """The steps that direct trials would need for the same error, over the steps taken."""
        time = self.time
        return time.value * (time.value / time.error) ** 2 / self.steps if time else math.nan

    def __str__(self) -> str:
        if self.time is None:
            return "no estimate"
        return f"{self.time} steps" + ("" if self.is_reliable else " (unreliable)")

    def view(self) -> View:
        work = f"{format_number(self.steps, 2)} in {len(self.rates)} repeats"
        rows = [("Mean (steps)", str(self).replace(" steps", "")), ("Steps simulated", work)]
        charts = [_implied(self.time.value), _convergence(self)] if self.time else []
        return View(charts, rows, arrangement="row", columns=("Measured",))


def rare_escape(
    model: Model, repeats: int = 64, workers: int | None = 1, lead: float = 1.0
) -> RareEscape:
    """The mean of `escape_times`, for barriers from 2 to 60, at a cost that hardly grows with them.

    Parameters
    ----------
    model : a Perceptron with two to eight modes, all above onset.
    repeats : independent estimates, whose scatter gives the error.
    workers : threads; None means one for each core.
    lead : an escape ends when a rival has this many times the first mode's amplitude. Between
        unequal modes a tie is not the top of the barrier; 3 counts only those that go on.

    Returns
    -------
    A RareEscape, with the mean `time` in steps, and each rival's share in `destinations`.

    Examples
    --------
    >>> found = sg.rare_escape(sg.Perceptron(N=200, K=(13, 31), gain=1.0636, sigma=0.1), 32)
    >>> print(f"{found.time.value:.0e}")
    1e+08
    """
    return _checked(rare_study(model, repeats, lead).run(workers))


def rare_map_escape(
    tau: float, variance: float, repeats: int = 64, seed: int = 1, workers: int | None = 1
) -> RareEscape:
    """As `rare_escape`, for the first paper's amplitude map (eq 32).

    Parameters
    ----------
    tau : the distance from onset, up to 0.2.
    variance : that of the noise on each amplitude.
    repeats, workers : as for `rare_escape`.
    seed : fixes the noise.

    Returns
    -------
    A RareEscape, whose `time` is in the map's steps.

    Examples
    --------
    >>> 5e10 < sg.rare_map_escape(tau=0.01, variance=0.01 / 30).time.value < 2e11
    True
    """
    tau = Parameter("tau", "", "", None, float, 1e-6, 0.2).check(tau)
    low, high = (2 * amplitude_map.BARRIER * tau / height for height in reversed(BARRIERS))
    variance = Parameter("variance", "", "", None, float, low, high).check(variance)
    task = partial(map_repeats, tau, variance, PARAMETERS["seed"].check(seed))
    return _checked(_study(task, repeats, WIDTH * DECAY_TIMES / tau).run(workers))


def rare_study(model: Model, repeats: int, lead: float = 1.0) -> Study[RareEscape]:
    rivals = require_barrier(model, lead := LEAD.check(lead))
    return _study(partial(line_repeats, rivals, lead), repeats, repeat_steps(rivals))


def require_barrier(model: Model, lead: float = 1.0) -> Perceptron:
    rivals = require_rivals(model)
    if not rivals.is_classic:
        key = "transfer" if rivals.transfer != "tanh" else "bias" if rivals.bias else "drive"
        problem = f"must be {PARAMETERS[key].format(PARAMETERS[key].default)} for a rare escape"
        raise ParameterError(key, f"{problem}, which is guided by the wells of plain tanh")
    if len(rivals.K) > MOST_MODES:
        raise ParameterError("K", f"may list at most {MOST_MODES} modes for a rare escape")
    if any(are_harmonics(rivals.K[0], K, rivals.N) for K in rivals.K[1:]):
        problem = "has a mode at another's third harmonic, which ties their phases"
        raise ParameterError("K", f"{problem}; only direct trials can follow that")
    if min(gains_of(rivals)) <= 1:
        raise ParameterError("beta", "must be above every mode's onset for a rare escape")
    if not BARRIERS[0] <= (height := barrier(rivals, lead)) <= BARRIERS[1]:
        allowed = f"from {BARRIERS[0]:g} to {BARRIERS[1]:g} for a rare escape"
        raise ParameterError(
            "sigma", f"and the gain must give a barrier {allowed}, not {height:.3g}"
        )
    if (steps := repeat_steps(rivals)) > LONGEST_REPEAT:
        problem = f"is too close to onset: one repeat would take {format_number(steps, 2)} steps"
        raise ParameterError("beta", problem)
    return rivals


def repeat_steps(model: Perceptron) -> float:
    first, *others = gains_of(model)
    decay = min(wells.rival_decay((first, gain)) for gain in set(others))
    return WIDTH * DECAY_TIMES * model.N / (2 * min(decay, 0.25)) if decay > 0 else math.inf


def line_repeats(model: Perceptron, lead: float, repeats: range) -> RareEscape:
    return _repeat(line_course(model, lead), model.seed, repeats)


def map_repeats(tau: float, variance: float, seed: int, repeats: range) -> RareEscape:
    return _repeat(map_course(tau, variance), seed, repeats)


def _repeat(course: Course, seed: int, repeats: range) -> RareEscape:
    streams = (random_stream(seed, Stream.NOISE, repeat) for repeat in repeats)
    results = [escape_rates(*course, rng.bit_generator.random_raw(WIDTH), rng) for rng in streams]
    return RareEscape(*map(np.array, zip(*results, strict=True)))


def _study(task: Callable[[range], RareEscape], repeats: int, steps: float) -> Study[RareEscape]:
    parts = batches(
        whole_number("repeats", repeats, 2, 10**6), int(np.clip(TASK_STEPS / steps, 1, 32))
    )
    return Study([partial(task, part) for part in parts], RareEscape.pooled)


def _checked(result: RareEscape) -> RareEscape:
    if not result.is_reliable:
        message = "too few repeats carry this estimate for its error to be trusted; ask for more"
        warnings.warn(message, RoughEstimateWarning, stacklevel=3)
    return result


def _implied(mean: float) -> Chart:
    t = np.linspace(0, 4 * mean, 60)
    waiting = Curve(t, np.exp(-t / mean), "exponential with this mean", Colour.SECOND, width=2)
    return Chart(
        Axis("time (steps)"),
        Axis("share still waiting"),
        [waiting, Mark(mean, "mean", Colour.THIRD)],
    )


def _convergence(found: RareEscape) -> Chart:
    counts = np.unique(np.linspace(0, len(found.rates), 13)[1:].round().clip(1).astype(int))
    times = {count: time for count in counts if (time := found.first(count).time)}
    values, errors = np.array([(time.value, time.error) for time in times.values()]).T
    points = Points(
        list(times), values, "estimate so far", error=np.nan_to_num(errors), joined=True
    )
    return Chart(Axis("repeats"), Axis("mean (steps)", (0, 2 * values[-1])), [points])

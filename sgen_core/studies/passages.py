"""First passages from one mode of a perceptron to another."""

import math
from functools import partial
from itertools import product

import numpy as np

from ..analysis.survival import WaitingTimes
from ..arrays import Integers
from ..dynamics.lanes import NEVER, first_passages
from ..models.model import Model
from ..models.parameters import ParameterError, whole_number
from ..models.perceptron import Perceptron
from ..models.wiring import folded
from ..theory import wells
from ..theory.escape_law import rough_median, tanh_twin
from ..theory.saturation import Saturation
from ..workers import worker_count
from .starts import start_state
from .study import Study, batches

MAX_STEPS = 10**9
UNPLANNED_STEPS = 10**6  # the limit where theory cannot tell how long a trial will take
KRAMERS_FROM = 3  # the barrier above which his formula is nearer than eq 42
SMALLEST_RIVALRY = 9  # the N from which two modes fit that are not each other's harmonics


def escape_times(
    model: Model, trials: int = 400, workers: int | None = 1, max_steps: int | None = None
) -> WaitingTimes:
    """Start on the first mode, and count steps until another is as strong in the last N values.

    Parameters
    ----------
    model : a Perceptron with two or more modes, and noise.
    trials : how many escapes to run.
    workers : threads; None means one for each core.
    max_steps : a trial is censored here. Without it the limit is 1e9 steps, and a model whose
        trials would hardly ever end within it is refused. Where theory cannot tell, as under sign
        or a drive, the limit is 1e6.

    Returns
    -------
    WaitingTimes, with every trial's `times` and `censored`, and their `median` and `mean`.

    Examples
    --------
    >>> rivals = sg.Perceptron(N=100, K=(13, 31), gain=1.03, sigma=0.1)
    >>> 5000 < sg.escape_times(rivals, trials=200).median.value < 9000
    True
    """
    trials = whole_number("trials", trials, 1, 10**7)
    # Lanes idle while a batch's last trials end, so batches are as long as sharing allows.
    batch = min(max(math.ceil(trials / worker_count(workers)), 64), 2048)
    return escape_study(model, trials, step_limit(model, max_steps), batch).run(workers)


def step_limit(model: Model, max_steps: int | None) -> int:
    if max_steps is None and expected_steps(model) > MAX_STEPS:
        problem = f"is too weak for this gain: a trial would take over {MAX_STEPS:.0e} steps"
        raise ParameterError("sigma", f"{problem}; use the rare-event method, or give max_steps")
    usual = MAX_STEPS if tanh_twin(model) else UNPLANNED_STEPS
    return usual if max_steps is None else max_steps


def escape_study(
    model: Model, trials: int, max_steps: int, batch: int = 256
) -> Study[WaitingTimes]:
    max_steps = whole_number("max_steps", max_steps, 1, 2**62)
    rivals = require_rivals(model)
    tasks = [partial(passage_times, rivals, part, max_steps) for part in batches(trials, batch)]
    return Study(tasks, partial(waiting_times, max_steps))


def passage_times(model: Perceptron, trials: range, max_steps: int) -> Integers:
    start = start_state(model.replace(start=1))
    return first_passages(model, model.line, start, trials, max_steps)


def expected_steps(model: Model) -> float:
    """An order of magnitude for one trial, for planning work."""
    if (twin := tanh_twin(require_rivals(model))) is None:
        return UNPLANNED_STEPS
    return math.exp(min(log_expected_steps(require_rivals(twin)), 700))


def log_expected_steps(model: Perceptron) -> float:
    tau, height = model.beta * model.resonances[0].response - 1, barrier(model)
    if height > KRAMERS_FROM:
        return wells.kramers_log_time(model.N, tau, height, len(model.K))
    deepest = math.sqrt(6 * KRAMERS_FROM / model.N) * model.sigma
    return math.log(rough_median(model.N, min(tau, deepest), model.sigma))


def gains_of(model: Perceptron) -> list[float]:
    """Each mode's β over its own onset; rounded, so that equal modes are equal."""
    return [
        round(model.beta * resonance.response, 12)
        for resonance in model.exact_resonances[: len(model.K)]
    ]


def barrier(model: Perceptron, lead: float = 1.0) -> float:
    """The lowest climb to a rival, in units of the noise. Close to onset it is τ²N/(6σ²)."""
    first, *others = gains_of(model)
    if first <= 1 or not model.R[0]:
        return 0.0
    rivals = {
        (max(gain, 0.5), lead * R / model.R[0]) for gain, R in zip(others, model.R[1:], strict=True)
    }
    climb = min(wells.climb((first, gain), ratio or 1.0) for gain, ratio in rivals)
    return climb / max(wells.temperature(model.N, model.sigma, first), 1e-200)


def rival_modes(N: int, tau: float, sigma: float, noise: str, seed: int) -> Perceptron:
    """The paper's two equal modes at φ = 0 (eq 24), with wave numbers that do not resonate."""
    N = whole_number("N", N, SMALLEST_RIVALRY)
    firsts, seconds = (_wave_numbers_near(share * N, N) for share in (0.13, 0.31))
    K = min(product(firsts, seconds), key=lambda pair: phase_ties(pair[0], pair[1], N))
    return Perceptron(N=N, K=K, gain=1 + tau, sigma=sigma, noise=noise, seed=seed, start=1)


def _wave_numbers_near(ideal: float, N: int) -> list[int]:
    near = range(max(1, int(ideal) - 4), min(int(ideal) + 5, math.ceil(N / 2)))
    return sorted(near, key=lambda K: abs(K - ideal))


def phase_ties(a: int, b: int, N: int) -> tuple[bool, int]:
    """Through the cubic term of tanh, these sums tie the modes' phases when they alias to zero."""
    return are_harmonics(a, b, N), sum(total % N == 0 for total in (4 * a, 4 * b, 2 * a + 2 * b))


def are_harmonics(a: int, b: int, N: int) -> bool:
    return any(total % N == 0 for total in (a - b, 3 * a - b, 3 * a + b, 3 * b - a, 3 * b + a))


def has_rivals(model: Model) -> bool:
    return isinstance(model, Perceptron) and not model.is_ring and len(model.K) > 1


def require_rivals(model: Model) -> Perceptron:
    if not isinstance(model, Perceptron):
        raise ParameterError("arch", "must be perceptron for an escape between modes")
    if model.is_ring:
        raise ParameterError("rule", "must be sequential for an escape between modes")
    if len(model.K) < 2 or len({folded(K, model.N) for K in model.K}) < len(model.K):
        raise ParameterError("K", "must list two or more distinct modes for an escape")
    if not model.sigma:
        raise ParameterError("sigma", "must be above 0, since only noise causes an escape")
    if model.beta * model.resonances[0].response * Saturation.of(model).steepest <= 1:
        raise ParameterError("beta", "must be above the first mode's onset for an escape")
    return model


def waiting_times(max_steps: int, results: list[Integers]) -> WaitingTimes:
    times = np.concatenate(results)
    return WaitingTimes(np.minimum(times, max_steps), times == NEVER)

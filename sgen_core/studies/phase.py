"""Phase diffusion: an ensemble of noisy runs from the orbit, against the run without noise."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import mean_of
from ..arrays import Complexes, Floats
from ..dynamics.lanes import fourier_sums
from ..models.generator import SequenceGenerator
from ..models.model import Model
from ..models.parameters import ParameterError, whole_number
from ..models.wiring import ModeLine
from ..theory.coherence import coherence_time, phase_diffusion
from ..theory.orbit import Mode, predict
from .observation import settle_within
from .simulation import Simulation
from .study import Study, batches

SETTLING_BUDGET = 2e7  # nominal nanoseconds, for each task
TASK_BUDGET = 1e8
LANE_COST = 2  # nominal nanoseconds a step, for trials side by side
# A coefficient's argument runs slightly unevenly round the orbit, which would ripple the variance.
# So each group of this many trials starts one sample further on.
GROUP = 128
SKIPPED = 0.1  # the share of the readings, at the start, that the fit leaves out


@dataclass(frozen=True)
class Diffusion:
    """Var ΔΦ = D t + offset. Time is in steps, or in sweeps of a ring."""

    time: Floats
    phases: Floats  # (trials, readings), about the ensemble's mean
    predicted: float | None  # D

    @property
    def squares(self) -> Floats:
        """Their mean over the trials is the unbiased variance."""
        return self.phases**2 * (len(self.phases) / (len(self.phases) - 1))

    @property
    def variance(self) -> Floats:
        return self.squares.mean(axis=0)

    @property
    def variance_error(self) -> Floats:
        return self.squares.std(axis=0, ddof=1) / math.sqrt(len(self.phases))

    @property
    def D(self) -> Estimate:
        """A slope is linear in its data, so it is the mean of each trial's own: independent."""
        return mean_of(self._lines()[0])

    @property
    def offset(self) -> float:
        return float(self._lines()[1].mean())

    @property
    def coherence_time(self) -> Estimate | None:
        D = self.D
        if D.value <= 3 * D.error:
            return None
        return Estimate(coherence_time(D.value), coherence_time(D.value) * D.error / D.value)

    @property
    def growth_exponent(self) -> Estimate:
        """Of the variance, over the last three quarters of the time: 1 for diffusion."""
        quarter = len(self.time) // 4 - 1
        early, late = self.squares[:, [quarter, -1]].T
        span = math.log(self.time[-1] / self.time[quarter])
        error = mean_of(late / late.mean() - early / early.mean()).error
        return Estimate(math.log(late.mean() / early.mean()) / span, error / span)

    def _lines(self) -> Floats:
        first = int(SKIPPED * len(self.time))
        return np.polyfit(self.time[first:], self.squares[:, first:].T, 1)


def phase_study(model: Model, trials: int, readings: int | None = None) -> Study[Diffusion]:
    """The phase is read every 2N steps, or after each sweep of a ring."""
    trials = whole_number("trials", trials, 2, 10**6)
    readings = whole_number("readings", readings or default_readings(model), 8, 10**5)
    if not model.sigma:
        raise ParameterError("sigma", "must be above 0, since only noise makes the phase wander")
    modes = _oscillations(model)
    size = int(np.clip(TASK_BUDGET / trial_cost(model, readings) // 32 * 32, 32, 1024))
    tasks = [partial(phase_shifts, model, part, readings) for part in batches(trials, size)]
    return Study(tasks, partial(_collect, model, modes))


def default_readings(model: Model) -> int:
    return 100 if model.is_ring else 25


def trial_cost(model: Model, readings: int) -> float:
    """In nominal nanoseconds."""
    samples = readings * _interval(model)
    if isinstance(model.wiring, ModeLine):
        return samples * LANE_COST * (1 + len(model.wiring.K)) / 2
    return samples * model.wiring.cost + 1e5


def phase_shifts(model: Model, trials: range, readings: int) -> tuple[Floats, float]:
    """Each trial's phase, less that of the clean run; and the wave number they were read at.

    The phase is the argument of the state's strongest Fourier coefficient. The angle of
    (S^t, S^(t−1)) would add the last two noise values to it, and slip on a thin loop.
    """
    clean = model.replace(sigma=0)
    start = settle_within(clean, SETTLING_BUDGET, shortcut=True).state
    strengths = abs(np.fft.fft(start))
    if isinstance(model.wiring, ModeLine):
        K = model.wiring.K[np.argmax(strengths[model.wiring.K % model.N])]
    else:
        K = np.argmax(strengths)
    shifts = []
    for group in range(trials.start // GROUP, (trials.stop - 1) // GROUP + 1):
        moved = Simulation(clean, initial=start)
        moved.skip(group)
        own = range(max(trials.start, group * GROUP), min(trials.stop, (group + 1) * GROUP))
        reference = _coefficients(clean, np.asarray(moved.state), range(1), readings, int(K))
        noisy = _coefficients(model, np.asarray(moved.state), own, readings, int(K))
        shifts.append(np.unwrap(np.angle(noisy * reference.conj()), axis=1))
    return np.concatenate(shifts), float(min(K % len(start), -K % len(start)))


def _coefficients(model: Model, start: Floats, trials: range, readings: int, K: int) -> Complexes:
    if isinstance(line := model.wiring, ModeLine):
        return fourier_sums(model, line, start, trials, readings)[..., list(line.K).index(K)]
    angle = 2 * np.pi * K * np.arange(len(start)) / len(start)
    wave = np.column_stack([np.cos(angle), -np.sin(angle)])
    rows = []
    for trial in trials:
        run = Simulation(model, initial=start, trial=trial).advance(readings * _interval(model))
        rows.append(run.series.reshape(readings, -1)[:, -len(start) :] @ wave)
    return np.array(rows).view(complex)[..., 0]


def _interval(model: Model) -> int:
    return 1 if model.is_ring else 2 * model.N


def _oscillations(model: Model) -> list[Mode]:
    modes = [mode for mode in predict(model, finite_size=True).active if mode.oscillates]
    if not modes:
        raise ParameterError("beta", "must be above the onset of an oscillation, to have a phase")
    return modes


def _collect(model: Model, modes: list[Mode], results: list[tuple[Floats, float]]) -> Diffusion:
    phases = np.concatenate([shifts for shifts, _ in results])
    mode = min(modes, key=lambda mode: abs(mode.wave_number - results[0][1]))
    predicted = phase_diffusion(model, mode) if isinstance(model, SequenceGenerator) else None
    time = _interval(model) * np.arange(1.0, phases.shape[1] + 1)
    return Diffusion(time, phases - phases.mean(axis=0), predicted)

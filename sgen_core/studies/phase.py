"""Phase diffusion: an ensemble of noisy runs from the orbit, against the run without noise."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import mean_of
from ..arrays import Complexes, Floats
from ..charts import Axis, Chart, Colour, Curve, Drawn, Points, Row, Trace, View
from ..dynamics.lanes import fourier_sums
from ..models.model import Model
from ..models.parameters import ParameterError, whole_number
from ..models.wiring import DenseLayer, ModeLine, folded
from ..theory.coherence import coherence_time
from ..theory.orbit import predict
from .observation import QUICK, Observation
from .run import State
from .simulation import Simulation
from .study import Study, batches

TASK_BUDGET = 1e8  # nominal nanoseconds
SHOWN_POINTS = 25
# A coefficient's argument runs slightly unevenly round the orbit, which would ripple the variance.
# So each group of this many trials starts one sample further on.
GROUP = 128
SKIPPED = 0.1  # the share of the readings, at the start, that the fit leaves out


@dataclass(frozen=True)
class Diffusion(Drawn):
    """Var ΔΦ = D t + offset. Time is in steps, or in sweeps of a ring."""

    time: Floats
    phases: Floats  # (trials, readings), about the ensemble's mean
    sample_name: str

    @classmethod
    def of(cls, model: Model, shifts: Floats) -> Self:
        time = _interval(model) * np.arange(1.0, shifts.shape[1] + 1)
        return cls(time, shifts - shifts.mean(axis=0), model.sample_name)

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

    def view(self, predicted: float = math.nan) -> View:
        every = max(1, len(self.time) // SHOWN_POINTS)
        shown, ends = slice(every - 1, None, every), self.time[[0, -1]]
        traces: list[Trace] = [
            Curve(ends, self.offset + self.D.value * ends, "fit", width=1),
            Points(
                self.time[shown], self.variance[shown], "measured", error=self.variance_error[shown]
            ),
        ]
        if not math.isnan(predicted):
            traces.insert(0, Curve(ends, predicted * ends, "theory", Colour.THEORY, dashed=True))
        chart = Chart(Axis(f"time ({self.sample_name}s)"), Axis("phase variance (rad²)"), traces)
        return View([chart], [Row(f"D (rad² a {self.sample_name})", str(self.D))])

    def _lines(self) -> Floats:
        first = int(SKIPPED * len(self.time))
        return np.polyfit(self.time[first:], self.squares[:, first:].T, 1)


def phase_study(model: Model, trials: int, readings: int | None = None) -> Study[Diffusion]:
    """The phase is read every 2N steps, or after each sweep of a ring."""
    trials = whole_number("trials", trials, 2, 10**6)
    readings = whole_number("readings", readings or default_readings(model), 8, 10**5)
    require_phase(model)
    size = int(np.clip(TASK_BUDGET / trial_cost(model, readings) // 32 * 32, 32, 1024))
    tasks = [partial(phase_shifts, model, part, readings) for part in batches(trials, size)]
    return Study(tasks, partial(_collect, model))


def default_readings(model: Model) -> int:
    return 100 if model.is_ring else 25


def trial_cost(model: Model, readings: int) -> float:
    """In nominal nanoseconds."""
    samples = readings * _interval(model)
    if isinstance(model.wiring, ModeLine):
        return samples * model.wiring.lane_cost
    return samples * model.wiring.cost + 1e5


def phase_shifts(model: Model, trials: range, readings: int) -> tuple[Floats, float]:
    """Each trial's phase, less that of the clean run; and the wave number they were read at.

    The phase is the argument of the state's strongest Fourier coefficient. The angle of
    (S^t, S^(t−1)) would add the last two noise values to it, and slip on a thin loop.
    """
    clean = model.quiet
    start = Observation(clean, effort=QUICK).start.state
    strengths = abs(np.fft.fft(np.asarray(start)))
    if isinstance(model.wiring, ModeLine):
        K = model.wiring.K[np.argmax(strengths[model.wiring.K % model.N])]
    else:
        K = np.argmax(strengths)
    shifts = []
    for group in range(trials.start // GROUP, (trials.stop - 1) // GROUP + 1):
        moved = Simulation(clean, initial=start)
        moved.skip(group)
        own = range(max(trials.start, group * GROUP), min(trials.stop, (group + 1) * GROUP))
        reference = _coefficients(clean, moved.state, range(1), readings, int(K))
        noisy = _coefficients(model, moved.state, own, readings, int(K))
        shifts.append(np.unwrap(np.angle(noisy * reference.conj()), axis=1))
    return np.concatenate(shifts), float(folded(K, len(start)))


def _coefficients(model: Model, start: State, trials: range, readings: int, K: int) -> Complexes:
    clock = start.time if model.drive else 0  # only a drive cares when the trials begin
    if isinstance(line := model.wiring, ModeLine):
        sums = fourier_sums(model, line, np.asarray(start), trials, readings, clock)
        return sums[..., list(line.K).index(K)]
    angle = 2 * np.pi * K * np.arange(len(start)) / len(start)
    wave = np.column_stack([np.cos(angle), -np.sin(angle)])
    rows = []
    for trial in trials:
        run = Simulation(model, initial=State(start, clock), trial=trial).advance(
            readings * _interval(model)
        )
        rows.append(run.series.reshape(readings, -1)[:, -len(start) :] @ wave)
    return np.array(rows).view(complex)[..., 0]


def _interval(model: Model) -> int:
    return 1 if model.is_ring else 2 * model.N


def require_phase(model: Model) -> None:
    if not model.sigma:
        raise ParameterError("sigma", "must be above 0, since only noise makes the phase wander")
    if isinstance(model.wiring, DenseLayer):
        raise ParameterError("arch", "must have modes in its weights, whose phase can be followed")
    if not any(mode.oscillates for mode in predict(model).survivors):
        raise ParameterError("beta", "must be above the onset of an oscillation, to have a phase")


def _collect(model: Model, results: list[tuple[Floats, float]]) -> Diffusion:
    return Diffusion.of(model, np.concatenate([shifts for shifts, _ in results]))

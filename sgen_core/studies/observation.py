"""One series of a model, taken within a budget, and what can be measured on it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.dimension import Dimension, correlation_dimension
from ..analysis.embedding import scattered
from ..analysis.estimate import Estimate
from ..analysis.loop import Loop, NoLoopError
from ..analysis.spectrum import power_spectrum
from ..arrays import Floats
from ..models.model import Model
from ..theory.broadening import output_noise, output_width
from ..theory.orbit import Mode, Prediction, predict
from .run import Run
from .settling import settling_time
from .simulation import Simulation
from .starts import start_state, state_on

AT_REST = 1e-8  # a series that stays below this has decayed


def settle_within(model: Model, budget: float, shortcut: bool = False) -> Run:
    """Settle as `simulate` does, in at most `budget` nominal nanoseconds, and record nothing.

    With `shortcut`, a model that needs longer starts on its predicted orbit instead.
    """
    state = start_state(model)
    if shortcut and settling_time(model) * model.wiring.cost > budget:
        state = state_on(model, predict(model, finite_size=True).survivors) + 1e-3 * state
    simulation = Simulation(model, initial=state)
    simulation.settle(budget)
    return simulation.advance(0)


def observe(model: Model, settled: Run, samples: int, unit: int = 0) -> Run:
    """The series that follows the settling; of one unit, if the model is a ring."""
    run = Simulation(model, initial=settled.state).advance(
        samples, [unit] if model.is_ring else None
    )
    return replace(
        run, settled=settled.settled, series=run.series.ravel(), output=run.output.ravel()
    )


@dataclass(frozen=True)
class Oscillation:
    """A run's main line, beside the mode that theory gives for it."""

    prediction: Prediction
    frequency: float
    mode: Mode | None
    amplitude: float | None  # of the field, where it can be read from a single unit's output
    lines: int  # how many modes are predicted to live in this series at once

    @property
    def predicted_peak(self) -> float:
        return sum(abs(m.weight) * math.tanh(m.amplitude) for m in self.prediction.survivors)


def oscillation(model: Model, run: Run, unit: int = 0) -> Oscillation:
    prediction = predict(model, unit=unit)
    frequency = power_spectrum(run.output).peak()
    mode, lines = prediction.nearest(frequency), len(prediction.survivors)
    amplitude = None
    if mode and lines == 1:
        output = run.output / mode.weight
        if abs(output).max() < 1 - 1e-12:
            amplitude = math.sqrt(np.mean(np.arctanh(output) ** 2) * (1 if mode.is_steady else 2))
    return Oscillation(prediction, frequency, mode, amplitude, lines)


@dataclass(frozen=True)
class Broadening:
    """Signed distances from the clean loop; or, where there is no loop, the clean set's shape."""

    shape: str  # "loop", or what a NoLoopError gives
    clean: Floats  # two rows: S^t and S^(t−1)
    output: Floats | None = None
    stored: Floats | None = None
    predicted_width: float | None = None  # of the output; the stored series adds σ in quadrature


def width(offsets: Floats) -> Estimate:
    """The RMS of offsets in order of time, with its error from ten consecutive blocks."""
    blocks = np.sqrt([np.mean(block**2) for block in np.array_split(offsets, 10)])
    return Estimate(math.sqrt(np.mean(offsets**2)), float(blocks.std(ddof=1)) / math.sqrt(10))


def broadening(model: Model, noisy: Run, clean: Run, points: int, unit: int = 0) -> Broadening:
    """How far a noisy run lies from the noise-free attractor, in the plane (S^t, S^(t−1))."""
    x, y = scattered(clean.series, points)
    mode = predict(model, True, unit).nearest(power_spectrum(clean.series[:4096]).peak())
    try:
        loop = _clean_loop(x, y, mode)
    except NoLoopError as error:
        return Broadening(error.shape, np.array([x, y]))
    closed = np.append(loop.vertices, loop.vertices[0])
    output, stored = (loop.offsets(*scattered(x, points)) for x in (noisy.output, noisy.series))
    predicted = output_width(model, mode) if mode else None
    return Broadening("loop", np.array([closed.real, closed.imag]), output, stored, predicted)


def _clean_loop(x: Floats, y: Floats, mode: Mode | None) -> Loop:
    try:
        return Loop.through(x, y)
    except NoLoopError as error:
        if error.shape != "cycle" or mode is None or not mode.oscillates:
            raise
        # Gaps remain in a short record, or a saturated one. Theory fills them if it fits the rest.
        now, before = mode.loop(points=4097)
        loop = Loop.along(now + 1j * before)
        if abs(loop.offsets(x, y)).max() > 5e-3 * np.ptp(x):
            raise
        return loop


def noise_scale(model: Model, before_noise: bool) -> float:
    """The typical distance that noise puts between two delay vectors: √(2m) s at m = 4."""
    return math.sqrt(8) * (output_noise(model) if before_noise else model.sigma)


def dimension(model: Model, run: Run, before_noise: bool) -> Dimension:
    x = run.output if before_noise else run.series
    if abs(x).max() < AT_REST:
        return Dimension(None, None, "The series has decayed to zero, a single point.")
    return correlation_dimension(
        x, (2, 3, 4), noise_scale=noise_scale(model, before_noise), seed=model.seed
    )

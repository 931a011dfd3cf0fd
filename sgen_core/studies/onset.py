"""The Hopf diagram: the size of the noise-free orbit against the gain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..models.model import Model
from ..models.parameters import ParameterError
from ..theory.orbit import predict
from .observation import observe, settle_within
from .study import Study

SAMPLE_BUDGET = 2e7  # nominal nanoseconds
SAMPLES = 1 << 16


@dataclass(frozen=True)
class Size:
    """Of the orbit at one gain."""

    model: Model
    peak: float  # of the output
    amplitude: float  # of the field, if it is one sinusoid and tanh is not saturated
    settled: bool


def onset_study(model: Model, gains: Sequence[float], budget: float = 5e7) -> Study[list[Size]]:
    """A task for each gain, which settles from the model's start within `budget` nanoseconds."""
    if math.isinf(model.beta_c):
        raise ParameterError("phi", "and R must give weights that have an onset")
    return Study([partial(size, model.replace(gain=g, sigma=0), budget) for g in gains], list)


def size(model: Model, budget: float) -> Size:
    run = settle_within(model, budget, shortcut=True)
    if model.is_ring:  # whose units hold every phase of the orbit at once
        output = np.asarray(run.state)
    else:
        output = observe(model, run, int(min(SAMPLE_BUDGET / model.wiring.cost, SAMPLES))).output
    peak = float(abs(output).max())
    amplitude = math.sqrt(2 * np.mean(np.arctanh(output) ** 2)) if peak < 1 else math.nan
    return Size(model, peak, amplitude, bool(run.settled))


def predicted_peak(model: Model, gain: float) -> float:
    """Σ |w| tanh A over the modes that live at this gain (eq 5 and 6)."""
    survivors = predict(model.replace(gain=gain)).survivors
    return sum(abs(mode.weight) * math.tanh(mode.amplitude) for mode in survivors)

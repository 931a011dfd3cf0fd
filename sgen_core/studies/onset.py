"""The Hopf diagram: the size of the noise-free orbit against the gain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.parameters import ParameterError
from ..theory.orbit import memory, predict
from .observation import observe, oscillation, settle_within
from .study import Study

SAMPLE_BUDGET = 5e6  # nominal nanoseconds


@dataclass(frozen=True)
class Size:
    """Of the orbit at one gain."""

    model: Model
    rms: float  # of the output
    amplitude: float | None  # of the field, where one unit's output shows it
    settled: bool


def onset_study(model: Model, gains: Sequence[float], budget: float = 5e7) -> Study[list[Size]]:
    """A task for each gain, which settles from the model's start within `budget` nanoseconds."""
    if math.isinf(model.beta_c):
        raise ParameterError("phi", "must give weights that have an onset")
    return Study([partial(size, model.replace(gain=g, sigma=0), budget) for g in gains], list)


def size(model: Model, budget: float) -> Size:
    samples = int(np.clip(SAMPLE_BUDGET / model.wiring.cost, 64, max(2**16, 8 * memory(model))))
    run = observe(model, settle_within(model, budget, shortcut=True), samples)
    rms = math.sqrt(np.mean(run.output**2))
    amplitude = oscillation(model, run).amplitude if predict(model).active else math.sqrt(2) * rms
    return Size(model, rms, amplitude, bool(run.settled))


def predicted_sizes(model: Model, gains: Floats) -> tuple[Floats, Floats]:
    """At each gain, the RMS of the output and the strongest field's amplitude (eq 5 and 6)."""
    phase = (np.arange(64) + 0.5) / 128
    rms, amplitude = np.zeros((2, len(gains)))
    for index, gain in enumerate(gains):
        survivors = predict(model.replace(gain=gain)).survivors
        for mode in survivors:
            rms[index] += np.mean(mode.output(0 * phase if mode.is_steady else phase) ** 2)
        amplitude[index] = max((mode.amplitude for mode in survivors), default=0)
    return np.sqrt(rms), amplitude

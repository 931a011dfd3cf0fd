"""Samples of the disorder, and measurements that several figures make on one."""

import math

import numpy as np

from ...analysis.spectrum import Spectrum
from ...charts import Colour, Curve
from ...models.model import Model
from ...models.streams import Stream, random_stream
from ...studies.exponents import NEUTRAL, lyapunov
from ..verdict import Claim

TRANSIENT, SWEEPS = 1000, 1024
ZERO_EXPONENT = Claim(0, allowance=NEUTRAL, scale=0.1)
DECADES = 10  # of a spectrum that are drawn


def seeds(seed: int, count: int, *index: int) -> list[int]:
    """Fresh disorder for every run. More runs only append."""
    return random_stream(seed, Stream.SAMPLING, *index).integers(2**32, size=count).tolist()


def measured_onset(model: Model) -> float:
    """The β at which a disturbance of rest neither grows nor shrinks, by the secant method."""

    def growth(log_beta: float) -> float:
        trial = model.replace(beta=math.exp(log_beta))
        return lyapunov(trial, 512, transient=0, initial=np.zeros(model.N + 1)).value

    low, high = (math.log(share * model.beta_c) for share in (0.97, 1.01))
    below, above = growth(low), growth(high)
    return math.exp(low - below * (high - low) / (above - below))


def spectrum_curve(spectrum: Spectrum, N: int, name: str, colour: Colour) -> Curve:
    """On the wave-number axis, relative to its peak."""
    power = np.maximum(spectrum.power / spectrum.power.max(), 10.0**-DECADES)
    return Curve(N * spectrum.frequency, power, name, colour, width=1.2)

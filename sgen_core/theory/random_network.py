"""Mean-field theory of the fully random network, for large N, with noise, a bias and a drive.

Each field is Gaussian about the bias and the drive, with variance β² ⟨S²⟩, and ⟨S²⟩ = ⟨f²⟩ + σ².
A disturbance's square is multiplied by G = β² ⟨f′²⟩ as it passes a unit.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.rest import NORMAL, ODDS, is_symmetric, random_spread, steady_bias

SMALLEST = 100  # N
STIRRING = 0.2  # the σ from which noise keeps the units from settling
FORGOTTEN, FOLLOWED = 32, (256, 4096)  # sweeps under a drive: to settle, and to average over


@dataclass(frozen=True)
class MeanField:
    variance: float  # of the stored values, over units and time
    exponent: float  # the largest, per sweep, of two copies that get the same noise


def against_mean_field(model: Model) -> str:
    """Why a network of this size is not expected to follow it, or ""."""
    if SMALLEST * max(1, model.beta / 2) > model.N or not model.beta:
        return "The mean field needs a larger network at this gain."
    is_forced = model.is_driven or not is_symmetric(model)
    if is_forced and model.sigma < STIRRING and mean_field(model).exponent < 0:
        return "The units settle into one pattern, which hangs on the draw of the weights."
    return ""


def mean_field(model: Model) -> MeanField:
    f, fields = model.f, _fields(model)
    values = f.value(fields)
    variance = np.mean(values**2 @ ODDS) - np.mean(values @ ODDS) ** 2 + model.sigma**2
    gains = model.beta**2 * (f.slope(fields) ** 2 @ ODDS)
    if not gains.all():
        return MeanField(float(variance), -math.inf)
    log_gain = float(np.log(gains).mean())
    growth = log_gain if model.rule == "parallel" else _swept_in_order(log_gain)
    return MeanField(float(variance), growth / 2)


def _fields(model: Model) -> Floats:
    """A row for each sweep, with a column for each of the `ODDS`. Undriven, all are alike."""
    f, beta, bias = model.f, model.beta, steady_bias(model)
    spread = random_spread(f, bias, beta, model.sigma)
    if not model.is_driven:
        return bias + spread * NORMAL[None]
    period = 1 / abs(math.remainder(model.drive_k / model.N, 1))
    sweeps = min(round(period * math.ceil(FOLLOWED[0] / period)), FOLLOWED[1])
    rows = []
    for forcing in bias + model.drive * np.cos(2 * np.pi / period * np.arange(FORGOTTEN + sweeps)):
        rows.append(forcing + spread * NORMAL)
        spread = beta * math.sqrt(f.value(rows[-1]) ** 2 @ ODDS + model.sigma**2)
    return np.array(rows[FORGOTTEN:])


def _swept_in_order(log_gain: float) -> float:
    """A unit hears values of every age up to one sweep, so exp(μt) needs G (1 − e^−μ)/μ = 1."""
    from scipy.optimize import brentq
    from scipy.special import exprel

    return brentq(lambda mu: log_gain + math.log(exprel(-mu)), -700, math.exp(log_gain) + 1)

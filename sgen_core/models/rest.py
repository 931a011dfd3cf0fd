"""The state of rest. A bias moves it along f to another slope, and that shifts the onset."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats
from .resonance import resonances, transfer
from .transfer import Transfer
from .wiring import DenseLayer, DenseLine, Line

if TYPE_CHECKING:
    from .model import Model

LARGEST_OUTPUT = 4  # of any f, with room to spare
NORMAL = np.linspace(-6, 6, 1200)  # the places of a Gaussian field, and then their odds
ODDS = np.exp(-(NORMAL**2) / 2) / np.exp(-(NORMAL**2) / 2).sum()
SEARCHED = np.geomspace(0.25, 1024, 37)  # for the onset, in units of that at slope 1


class Rest(NamedTuple):
    field: float
    slope: float  # of f there; of a random network, the RMS over its units
    is_known: bool = True  # False if there are several, or the units' differ


def steady_bias(model: "Model") -> float:
    """With a drive that does not oscillate."""
    return model.bias + (0 if model.is_driven else model.drive)


def is_symmetric(model: "Model") -> bool:
    """Whether −S is as good a series as S. Rest is then at 0, and a wave has no mean."""
    has_own_biases = not model.is_ring and isinstance(model.wiring, DenseLayer)
    return model.f.is_odd and not steady_bias(model) and not has_own_biases


def is_random(model: "Model") -> bool:
    """Whether the weights are all disorder, with no modes."""
    return bool(model.incoherent_gain) and not model.resonances


def rest_of(model: "Model", beta: float | None = None) -> Rest:
    """Without the noise, and without a drive that varies."""
    f, bias, beta = model.f, steady_bias(model), model.beta if beta is None else beta
    if is_symmetric(model):
        return Rest(0.0, float(f.slope(0.0)))
    if is_random(model):
        fields = bias + random_spread(f, bias, beta) * NORMAL
        return Rest(bias, math.sqrt(f.slope(fields) ** 2 @ ODDS))
    total = _sum_of_weights(model)
    found = [] if total is None else _constant_fields(f, bias, beta * total)
    field = next(iter(found), bias)
    return Rest(field, float(f.slope(field)), len(found) == 1)


def random_spread(f: Transfer, bias: float, beta: float, sigma: float = 0.0) -> float:
    """The standard deviation s of a random network's fields: s² = β² (⟨f(bias + sz)²⟩ + σ²)."""
    from scipy.optimize import brentq

    def excess(spread: float) -> float:
        return beta * math.sqrt(f.value(bias + spread * NORMAL) ** 2 @ ODDS + sigma**2) - spread

    return brentq(excess, 1e-9, beta * (LARGEST_OUTPUT + sigma)) if excess(1e-9) > 0 else 0.0


def loop_gain(model: "Model", beta: float | None = None) -> float:
    """What the strongest small disturbance of rest is multiplied by, once round the loop."""
    beta = model.beta if beta is None else beta
    slope = rest_of(model, beta).slope
    return beta * abs(slope) * _response(model, is_inverted=slope < 0)


def onset_of(model: "Model") -> float:
    """The lowest β at which rest gives way."""
    if model.f.jumps:  # rest is either on the jump, or where nothing is passed on
        return math.inf if steady_bias(model) else 0.0
    if is_symmetric(model) or not (is_random(model) or _sum_of_weights(model)):
        return 1 / gain if (gain := loop_gain(model, 1.0)) else math.inf
    if not (response := _response(model)):
        return math.inf
    below = 0.0
    for beta in (SEARCHED / response).tolist():  # here rest itself moves with β
        if loop_gain(model, beta) > 1:
            from scipy.optimize import brentq  # only here: it would slow every start

            return brentq(lambda one: loop_gain(model, one) - 1, below, beta, rtol=1e-8)
        below = beta
    return math.inf


def _response(model: "Model", is_inverted: bool = False) -> float:
    """Where f falls, the network acts as one with the opposite weights."""
    found = model.exact_resonances
    if is_inverted:
        lines = [_opposite(model.feedback(unit)) for unit in {one.unit for one in found}]
        found = [one for line in lines for one in resonances(line, model.rule == "parallel", True)]
    return max([model.incoherent_gain, *(one.response for one in found)])


def _opposite(line: Line) -> Line:
    if isinstance(line, DenseLine):
        return DenseLine(-line.J)
    return replace(line, coefficient=-line.coefficient)


def _sum_of_weights(model: "Model") -> float | None:
    """Through which a constant output returns to the field; None where the units' sums differ."""
    K = getattr(model.wiring, "K", None)
    if K is not None and (K % model.N).all():
        return 0.0
    if {one.unit for one in model.resonances} != {0} or model.prototype(0) is not None:
        return None
    return float(transfer(model.feedback(0), np.array(0.0)).real)


def _constant_fields(f: Transfer, bias: float, feedback: float) -> list[float]:
    """Up to two roots of h = bias + feedback × f(h): first the one that grew out of the bias."""
    from scipy.optimize import brentq

    def excess(field: Floats) -> Floats:
        return bias + feedback * f.value(field) - field

    if abs(feedback) < 1e-9:
        return [bias]
    fields = bias + LARGEST_OUTPUT * abs(feedback) * np.linspace(-1, 1, 1024)
    crossed = np.flatnonzero(np.diff(excess(fields) > 0))
    ahead = np.sign(feedback * f.value(bias)) * ((fields[crossed] + fields[crossed + 1]) / 2 - bias)
    nearest = crossed[np.lexsort([abs(ahead), ahead < -1e-12])[:2]]
    return [brentq(excess, fields[at], fields[at + 1]) for at in nearest]

"""Escape between two equal modes, at τ = β/β_c − 1."""

import math
from typing import TypeVar

from ..models.model import Model
from .reach import beyond_rest
from .saturation import Saturation

Kind = TypeVar("Kind", bound=Model)

# The paper's fit to its Fig 16, made at σ = 0.1.
PAPER_A, PAPER_B, PAPER_SIGMA = 0.07, 11.2, 0.1
SMALL_WAVE, LEAST_BEND = 0.01, 0.1


def tanh_twin(model: Kind) -> Kind | None:
    """The model under plain tanh whose small waves behave as this one's do; None if there is none.

    Near onset only f's slope and its cubic bend count. They rescale the gain and the noise.
    """
    if model.is_classic:
        return model
    saturation = Saturation.of(model)
    if model.is_driven or beyond_rest(model) or not (slope := float(saturation.slope(0.0))):
        return None
    bend = 4 * (1 - saturation.first_harmonic(SMALL_WAVE) / SMALL_WAVE / slope) / SMALL_WAVE**2
    if bend < LEAST_BEND:
        return None
    beta, sigma = model.beta * slope, model.sigma * math.sqrt(bend) / slope
    return model.replace(transfer="tanh", bias=0, drive=0, beta=beta, sigma=sigma)


def depth(N: int, tau: float, sigma: float) -> float:
    """s = τ√N/σ, the one combination that sets how hard an escape is."""
    return tau * math.sqrt(N) / sigma


def paper_median(N: int, tau: float, sigma: float) -> float:
    """Eq 42 in steps, with its b rescaled by 0.1/σ. A local fit, good for s from 1.5 to 5.5."""
    exponent = PAPER_B * PAPER_SIGMA * depth(N, tau, sigma)
    return PAPER_A * N / tau * math.exp(min(exponent, 600))


def rough_median(N: int, tau: float, sigma: float) -> float:
    """An order of magnitude at any depth, for planning work: eq 42, levelled off below s = 1."""
    return paper_median(N, max(tau, sigma / math.sqrt(N)), sigma)

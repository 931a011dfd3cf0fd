"""How fast an orbit forgets its phase, and a disturbance of its amplitude. For weak noise."""

import math

from ..models.model import Model
from .mode import Mode


def phase_diffusion(model: Model, mode: Mode) -> float:
    """D in Var ΔΦ = D t, in rad² a step, or a sweep of the parallel rule.

    Each noise value kicks the phase with variance 2σ²/a₁². The parallel rule averages N + 1 kicks;
    the sequential rule divides each by the mean delay, (N + 1)/2.
    """
    line = mode.weight * float(mode.saturation.first_harmonic(mode.amplitude))
    kick = 2 * (model.sigma / line) ** 2
    return kick / (model.N + 1) if model.is_ring else 4 * kick / (model.N + 1) ** 2


def coherence_time(D: float) -> float:
    """When the ensemble's mean oscillation, exp(−Dt/2), has fallen to 1/e."""
    return 2 / D if D else math.inf


def line_width(D: float) -> float:
    """The full width at half height of the Lorentzian line, in cycles per sample."""
    return D / (2 * math.pi)


def relaxation_time(model: Model, mode: Mode) -> float:
    """Steps in which a disturbed amplitude recovers by a factor e, on a delay line at φ = 0.

    The disturbance is g a₁′(A) times its own mean over the last N steps, so for exp(−λt/N),
    g a₁′(A) (e^λ − 1) = λ.
    """
    from scipy.optimize import brentq

    kept = mode.gain * mode.saturation.first_harmonic_slope(mode.amplitude)
    return (model.N + 1) / brentq(lambda rate: kept * math.expm1(rate) / rate - 1, 1e-12, 100)

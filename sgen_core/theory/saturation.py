"""What tanh makes of a sinusoid, and the amplitude at which a wave sustains itself (eq 6)."""

import math

import numpy as np

from ..arrays import Floats

_ANGLES = (np.arange(256) + 0.5) * np.pi / 512
_COSINES = np.cos(_ANGLES)
_ONE = np.ones(1)


def first_harmonic(A: float) -> float:
    """a₁(A) = (1/π) ∫ tanh(A cos θ) cos θ dθ. Eq 6 has its series, which diverges at A = π/2."""
    return 2 * float(np.tanh(A * _COSINES) @ _COSINES) / len(_COSINES)


def harmonics(A: float, orders: Floats) -> Floats:
    """The same for any odd orders."""
    return 2 * np.cos(np.outer(orders, _ANGLES)) @ np.tanh(A * _COSINES) / len(_COSINES)


def first_harmonic_slope(A: float) -> float:
    """da₁/dA."""
    return 2 * float((1 - np.tanh(A * _COSINES) ** 2) @ _COSINES**2) / len(_COSINES)


def mean_slope(A: float) -> float:
    """⟨tanh′(A cos θ)⟩: the share of its gain that a wave leaves to a small rival."""
    return float(np.mean(1 - np.tanh(A * _COSINES) ** 2))


def amplitude(gain: float) -> float:
    """The field's amplitude at β = gain × β_c: the root of A = gain × a₁(A), or 0 up to onset."""
    return float(amplitudes(np.array([gain]))[0])


def amplitudes(gains: Floats, sizes: Floats = _ONE, weights: Floats = _ONE) -> Floats:
    """The roots of A = gain × Σ weight × a₁(A size)/size. Newton's method, from above."""
    found = np.zeros(len(gains))
    above = gains > 1 + 1e-12
    gain = gains[above]
    A = np.minimum(4 / np.pi * gain, 2 * np.sqrt(gain * (gain - 1))) / sizes.min()
    for _ in range(60):
        output = np.tanh(np.multiply.outer(np.outer(A, sizes), _COSINES))
        harmonic, slope = output @ _COSINES / sizes, (1 - output**2) @ _COSINES**2
        scale = 2 * gain / len(_COSINES)
        step = (A - scale * (harmonic @ weights)) / (1 - scale * (slope @ weights))
        A = A - step
        if (abs(step) < 1e-9 * abs(A)).all():
            break
    found[above] = abs(A)
    return found


def steady_amplitude(gain: float) -> float:
    """The root of A = gain × tanh A. Newton's steps fall to it from above."""
    if gain <= 1 + 1e-12:
        return 0.0
    A = gain
    for _ in range(50):
        A -= (A - gain * math.tanh(A)) / (1 - gain * (1 - math.tanh(A) ** 2))
    return A

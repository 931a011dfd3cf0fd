"""The landscape of two modes' field amplitudes, at any distance from onset.

Eq 26 slides down W = Σ A²/2g − 2⟨ln cosh(A₁ cos θ₁ + A₂ cos θ₂)⟩, where g is a mode's β over its
own onset. The paper's quartic potential is the start of its series.
"""

import math
from functools import lru_cache

import numpy as np

from ..arrays import Floats

# A quarter turn of one angle and a half turn of the other cover both circles, by symmetry.
_COSINES = np.cos((np.arange(16) + 0.5) * np.pi / 16)
_FIRST, _SECOND = np.repeat(_COSINES[:8], 16), np.tile(_COSINES, 8)

Gains = tuple[float, float]


def potential(first: Floats, second: Floats, gains: Gains) -> Floats:
    field = first[..., None] * _FIRST + second[..., None] * _SECOND
    log_cosh = np.log1p(2 * np.sinh(np.minimum(abs(field), 700) / 2) ** 2)
    return (first**2 / gains[0] + second**2 / gains[1]) / 2 - 2 * log_cosh.mean(axis=-1)


def temperature(N: int, sigma: float, gain: float) -> float:
    """The odds of a state go as exp(−W/temperature): N/2 steps add the variance 4σ²g²/N to A."""
    return 2 * sigma**2 * gain / N


def valley(gains: Gains, angles: Floats) -> tuple[Floats, Floats]:
    """The lowest point along each ray from the origin. Newton's steps fall to it from above."""
    x, y = np.cos(angles), np.sin(angles)
    wave, stiffness = np.outer(x, _FIRST) + np.outer(y, _SECOND), x**2 / gains[0] + y**2 / gains[1]
    radius = np.full(len(angles), 3 * math.sqrt(max(gains) * (max(gains) - 1)))
    for _ in range(12):
        output = np.tanh(radius[:, None] * wave)
        excess = radius * stiffness - 2 * (output * wave).mean(axis=1)
        radius -= excess / (stiffness - 2 * ((1 - output**2) * wave**2).mean(axis=1))
    return radius * x, radius * y


@lru_cache(256)
def climb(gains: Gains, ratio: float = 1.0) -> float:
    """The rise in W from the first mode's well until A₂ = ratio × A₁; 0 if it has no well."""
    heights = potential(*valley(gains, np.linspace(0, math.atan(ratio), 65)), gains)
    return float(heights.max() - heights[0])


def rival_decay(gains: Gains) -> float:
    """The share of its amplitude that a small rival loses in N/2 steps: about 2τ₁ − τ₂."""
    (well,), _ = valley(gains, np.zeros(1))
    return 1 - gains[1] * float(np.mean(1 - np.tanh(well * _COSINES) ** 2))


def kramers_log_time(N: int, tau: float, barrier: float, modes: int = 2) -> float:
    """ln of the mean steps to the saddle between equal modes, for a high barrier and small τ.

    Eyring and Kramers' formula for amplitudes that have phases: (N/2τ) (3/4) √(π/B) exp B. The
    rival's phase is free at the saddle but not in the well, which is where the 1/√B comes from.
    Every further mode adds a saddle, and as a bystander has three times the room on each.
    """
    ways = math.log(modes - 1) + (modes - 2) * math.log(3)
    return barrier + math.log(3 * N / (8 * tau)) + math.log(math.pi / barrier) / 2 - ways


def map_barrier(N: int, sigma: float, own: float, rival: float) -> float:
    """Of the paper's quartic potential, out of the well of the mode whose τ is `own`."""
    return N * (2 * own - rival) ** 2 / (6 * sigma**2)


def map_crossing_time(N: int, sigma: float, own: float, rival: float) -> float:
    """Eyring and Kramers' mean steps from that well into the other. Each τ must be below twice
    the other, or the weaker mode has no well."""
    x, y = math.sqrt(4 * (2 * rival - own) / 3), math.sqrt(4 * (2 * own - rival) / 3)
    falling, rising = np.linalg.eigvalsh([[x * x / 2, x * y], [x * y, y * y / 2]])
    room = x * y * (2 * own - rival) / math.sqrt(4 * math.pi * temperature(N, sigma, 1))
    rate = room * math.sqrt(-falling / rising) * math.exp(-map_barrier(N, sigma, own, rival))
    return N / (2 * rate)

"""The two modes' amplitudes as a map of the plane (eq 29), and the potential it slides down.

The potential is in the units of eq 32, where amplitudes are divided by √τ.
"""

import math

import numpy as np

from ..arrays import Floats

WELL = 2.0
SADDLE = 2 / math.sqrt(3)
BARRIER = 1 / 3
# Eyring and Kramers' prefactor, for first reaching either of the two saddles beside a well.
PREFACTOR = math.pi * math.sqrt(6) / 4


def step(amplitudes: Floats, tau: float) -> Floats:
    """Eq 29. The first index counts the two modes."""
    return (1 + tau) * amplitudes * (1 - amplitudes**2 / 4 - amplitudes[::-1] ** 2 / 2)


def potential(x: Floats, y: Floats) -> Floats:
    return -(x**2 + y**2) / 2 + (x**4 + y**4) / 16 + (x * y) ** 2 / 4


def escape_time(tau: float, ratio: Floats) -> Floats:
    """Eq 41, in steps of the map. `ratio` is τ/ε, where ε is the noise's variance in eq 32."""
    return PREFACTOR / tau * np.exp(2 * BARRIER * ratio)

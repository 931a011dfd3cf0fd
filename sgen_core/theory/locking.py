"""Locking: a harmonic that the sampling folds back onto the wave's own line pulls at its phase."""

import numpy as np

from ..models.model import Model
from .mode import Mode
from .saturation import first_harmonic, harmonics

LONGEST_PINNED = 400  # samples in a period


def pull(A: float, period: int) -> float:
    """The relative size of the odd harmonics on either side of a period, or of twice an odd one."""
    if period > LONGEST_PINNED:
        return 0.0
    even = period * (1 + period % 2)
    orders = np.array([max(even - 1, 3), even + 1], float)
    return float(abs(harmonics(A, orders)).sum() / first_harmonic(A))


def pinning_period(model: Model, mode: Mode, weakest: float) -> int | None:
    """The shortest period whose harmonics can pull the wave into step, or nearly.

    A pull counts from `weakest` on, in wave numbers of the harmonic.
    """
    periods = np.arange(2, LONGEST_PINNED)
    in_space, in_time = periods * mode.wave_number / model.N, periods * mode.frequency
    misfits = model.N * abs(in_space - in_space.round())
    if model.rule == "parallel":
        misfits += abs(in_time - in_time.round())
    near = misfits < 0.5
    for period, misfit in zip(periods[near].tolist(), misfits[near], strict=True):
        if period * pull(mode.amplitude, period) > max(weakest, misfit):
            return period
    return None

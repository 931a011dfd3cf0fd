"""Locking: a harmonic that the sampling folds back onto the wave's own line pulls at its phase."""

import numpy as np

from ..models.model import Model
from .mode import Mode

LONGEST_PINNED = 400  # samples in a period


def pull(mode: Mode, period: int) -> float:
    """The relative size of the harmonics on either side of a period; where there are only odd
    ones, of twice an odd period."""
    if period > LONGEST_PINNED:
        return 0.0
    saturation, A = mode.saturation, mode.amplitude
    whole = period * (1 + period % 2 * saturation.is_odd)
    orders = np.array([max(whole - 1, 2 + saturation.is_odd), whole + 1], float)
    return float(abs(saturation.harmonics(A, orders)).sum() / saturation.first_harmonic(A))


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
        if period * pull(mode, period) > max(weakest, misfit):
            return period
    return None

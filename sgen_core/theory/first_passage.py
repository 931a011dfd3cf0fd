"""The wait until a rival draws level, for two amplitudes that diffuse in their landscape.

The backward equation is solved on a grid, so it holds from a barrier of none to a high one, where
it becomes Kramers' law.
"""

import math
from functools import lru_cache

import numpy as np

from . import wells
from .committor import passage_moments

CELLS = 56


@lru_cache(256)
def mean_and_median(N: int, gain: float, sigma: float) -> tuple[float, float]:
    """In steps, between two equal modes at φ = 0, from the bottom of the first one's well."""
    # Twice the weights' delay, to which each mode and its mirror image add half a step.
    lap = N + 4
    gains, heat = (gain, gain), wells.temperature(lap, sigma, gain)
    (well,), _ = wells.valley(gains, np.zeros(1))
    # As far out as the noise ever carries an amplitude, in a square well or a quartic one.
    reach = well + min(5 * math.sqrt(heat * gain / (gain - 1) / 2), 3.5 * heat**0.25)
    spacing = reach / CELLS
    x, y = np.meshgrid(*[(np.arange(CELLS) + 0.5) * spacing] * 2, indexing="ij")
    energy = wells.potential(x, y, gains) / heat - np.log(x * y)  # the phases' entropy
    mean, square = passage_moments(energy, spacing, y >= x)
    mean, square = (np.interp(well, x[:, 0], moment[:, 0]) for moment in (mean, square))
    # After a delay the wait is exponential, with the whole wait's scatter as its mean.
    scatter = mean * math.sqrt(max(square / mean / mean - 1, 0))
    steps = lap / (2 * gain * heat)  # for each unit of the grid's time
    # The start has no noise in it, and the lead is read from the past: half a lap each.
    return float(steps * mean + N), float(steps * (mean - (1 - math.log(2)) * scatter) + N)

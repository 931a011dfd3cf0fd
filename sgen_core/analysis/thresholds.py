"""Where a noisy, rising curve crosses a level."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from .estimate import Estimate

RESAMPLES = 100


def crossing(x: Floats, y: Floats, level: float) -> float:
    """On the nearest curve that never falls, interpolated in ln x. NaN outside the range."""
    from scipy.optimize import isotonic_regression

    rising = isotonic_regression(y).x
    at = int(np.searchsorted(rising, level))
    if not 0 < at < len(x):
        return math.nan
    return math.exp(np.interp(level, rising[at - 1 : at + 1], np.log(x[at - 1 : at + 1])))


def threshold(x: Floats, samples: Floats, summary: Callable[..., Floats], level: float) -> Estimate:
    """The crossing of `summary` over each row of `samples`, with a bootstrap error.

    It is NaN unless four resamples in five cross as well.
    """
    picks = np.random.default_rng(0).integers(samples.shape[1], size=(RESAMPLES, *samples.shape))
    curves = summary(np.take_along_axis(samples[None], picks, axis=2), axis=-1)
    again = np.array([crossing(x, curve, level) for curve in curves])
    if np.isnan(again).mean() > 0.2:
        return Estimate(math.nan, math.nan)
    return Estimate(crossing(x, summary(samples, axis=-1), level), float(np.nanstd(again, ddof=1)))

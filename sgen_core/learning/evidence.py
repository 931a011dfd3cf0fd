"""What the series says by itself, with no net: how it unfolds, and how its neighbours part."""

from dataclasses import dataclass

import numpy as np

from ..analysis.unfolding import divergence, false_neighbours, mutual_information
from ..arrays import Floats
from .judging import portrait_delay
from .samples import Samples

MOST_DIMS = 8
FEW_FALSE = 0.02  # more than the fewest, as a share of the neighbours
FEWEST_DIMS = 3  # in which neighbours are followed
SATURATED = 0.7  # of the way from nearest neighbours to strangers
ALLOWED_GAP, ALLOWED_SHARE = 0.25, 0.2  # in ln distance; and of the whole rise


@dataclass(frozen=True, eq=False)
class Unfolding:
    delay: int
    theiler: int
    information: Floats  # by lag, from 0
    false_shares: Floats  # by dimension, from 1

    @staticmethod
    def of(samples: Samples) -> "Unfolding":
        x = samples.x
        delay = min(portrait_delay(samples), len(x) // (4 * MOST_DIMS))
        theiler = min(round(2 * samples.period), len(x) // 20, 100)
        shares = [false_neighbours(x, m, delay, theiler) for m in range(1, MOST_DIMS + 1)]
        lags = min(max(30, round(5 * samples.period)), len(x) // 4)
        return Unfolding(delay, theiler, mutual_information(x, lags), np.array(shares))

    @property
    def first_minimum(self) -> int | None:
        rises = np.flatnonzero(np.diff(self.information) > 0)
        return int(rises[0]) if len(rises) else None

    @property
    def dims(self) -> int:
        """The fewest with hardly more false neighbours than any."""
        return 1 + int(np.argmax(self.false_shares <= self.false_shares.min() + FEW_FALSE))


@dataclass(frozen=True, eq=False)
class Parting:
    """ln of the distance between nearest neighbours as they go on, in the series and in a loop.

    The slope of such a curve is a biased reading of the exponent. But the loop's runs have the
    series' length and noise, and so its bias: the two curves must agree.
    """

    series: Floats
    loop: Floats

    @staticmethod
    def of(samples: Samples, unfolding: Unfolding, runs: Floats, leads: int) -> "Parting":
        settings = max(unfolding.dims, FEWEST_DIMS), unfolding.delay, unfolding.theiler, leads
        theirs = np.mean([divergence(run[-len(samples.x) :], *settings) for run in runs], axis=0)
        return Parting(divergence(samples.x, *settings), theirs)

    @property
    def leads(self) -> int:
        """Those that are compared: until the series' neighbours are nearly strangers."""
        is_far = np.r_[self.series[1:-1] > (1 - SATURATED) * self.series[0], True]
        return 1 + int(np.argmax(is_far))

    @property
    def agrees(self) -> bool:
        ours, theirs = (curve[: self.leads + 1] - curve[0] for curve in (self.series, self.loop))
        return bool(abs(ours - theirs).max() <= ALLOWED_GAP + ALLOWED_SHARE * ours.max())

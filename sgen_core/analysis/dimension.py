"""The correlation dimension: the slope of ln C(r) where it is flat in r and the same in m."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..models.streams import Stream, generator
from .embedding import as_series, autocorrelation, first_lag_below
from .pairs import CorrelationSum, correlation_sum

RADII_PER_OCTAVE = 4
OCTAVES = 13
FEWEST_SAMPLES = 200
FEWEST_PAIRS = 300  # below this, counting noise shakes a slope by more than the tolerance
LARGEST_FRACTION = 0.3  # above this, the attractor's size bends the curve
NARROWEST_REGION = 1.0  # octaves
FLATNESS = 0.07  # how far, relative to the dimension, slopes may stray within a region
SYSTEMATIC_ERROR = 0.02


@dataclass(frozen=True)
class Dimension:
    """`value` is None where no dimension can be read; `reason` says why, or how it was read."""

    value: float | None
    interval: tuple[float, float] | None
    reason: str
    region: tuple[float, float] | None = None  # the radii between which it was read
    sums: CorrelationSum | None = None
    delay: int | None = None
    theiler: int | None = None


def correlation_dimension(
    x: ArrayLike,
    dims: tuple[int, ...] = (2, 3, 4),
    delay: int | None = None,
    theiler: int | None = None,
    vectors: int = 10_000,
    noise_scale: float = 0.0,
    seed: int = 1,
    workers: int | None = 1,
) -> Dimension:
    """Read the dimension from the two largest of `dims`, at radii above `noise_scale`.

    A longer series is sampled at `vectors` random times, which cover an attractor more evenly
    than consecutive ones. The delay and the Theiler window come from the autocorrelation.
    """
    x = as_series(x)
    if len(x) < FEWEST_SAMPLES:
        return Dimension(None, None, f"{len(x)} samples are too few; {FEWEST_SAMPLES} are needed.")
    if np.ptp(x) <= 1e-12 * abs(x).max() or not np.ptp(x):
        return Dimension(None, None, "The series is constant: a point, with nothing to scale.")
    correlation = autocorrelation(x[: 1 << 16] / np.ptp(x))
    if delay is None:
        delay = min(first_lag_below(correlation, 1 / math.e), len(x) // (4 * max(dims)))
    if theiler is None:
        theiler = min(10 * delay, len(x) // 4)
    available = len(x) - (max(dims) - 1) * delay
    times = None
    if available > vectors:
        times = generator(seed, Stream.SAMPLING).choice(available, vectors, replace=False)
    radii = 2 * np.ptp(x) * 2 ** (np.arange(-OCTAVES * RADII_PER_OCTAVE, 1) / RADII_PER_OCTAVE)
    sums = correlation_sum(x, radii, dims, delay, theiler, workers, times)
    return replace(_read(sums, noise_scale), sums=sums, delay=delay, theiler=theiler)


def local_slopes(sums: CorrelationSum) -> Floats:
    """d ln C/d ln r between each radius's neighbours; NaN where pairs are too few to say."""
    counts = np.log(np.where(sums.pairs >= FEWEST_PAIRS / 10, sums.pairs, np.nan))
    return np.gradient(counts, np.log(sums.radii), axis=1)


def fitted_slopes(sums: CorrelationSum, low: float, high: float) -> Floats:
    """For each embedding dimension, the least-squares slope of ln C on ln r between two radii."""
    inside = (sums.radii >= low) & (sums.radii <= high)
    return np.polyfit(np.log(sums.radii[inside]), np.log(sums.pairs[:, inside].T), 1)[0]


def _read(sums: CorrelationSum, noise_scale: float) -> Dimension:
    top = np.argsort(sums.dims)[-2:]
    pairs, fraction = sums.pairs[top], sums.fraction[top]
    if pairs[-1, 0] >= FEWEST_PAIRS and pairs[-1, 2 * RADII_PER_OCTAVE] < 1.2 * pairs[-1, 0]:
        reason = "The series keeps returning to the same few points, so C(r) is a staircase."
        return Dimension(None, None, reason)
    usable = (pairs >= FEWEST_PAIRS).all(axis=0) & (fraction <= LARGEST_FRACTION).all(axis=0)
    usable &= sums.radii >= noise_scale
    slopes = np.where(usable, local_slopes(sums)[top], np.nan)
    first, last = _widest_plateau(slopes)
    octaves = (last - first) / RADII_PER_OCTAVE
    if octaves < NARROWEST_REGION:
        return Dimension(None, None, _why_no_plateau(slopes, noise_scale))
    region = float(sums.radii[first]), float(sums.radii[last])
    value = float(fitted_slopes(sums, *region)[top].mean())
    # A short plateau may be a mere turning point between noise and curvature, so it counts less.
    error = math.hypot(2 * slopes[:, first : last + 1].std(), value * SYSTEMATIC_ERROR)
    error = math.hypot(error, value * 0.15 / octaves**2)
    dims = " and ".join(str(sums.dims[row]) for row in top)
    reason = f"The slopes for m = {dims} are flat and agree over {octaves:g} octaves."
    return Dimension(value, (value - error, value + error), reason, region)


def _widest_plateau(slopes: Floats) -> tuple[int, int]:
    """The first and last radius of the longest stretch in which all the slopes stay together."""
    low, high = slopes.min(axis=0), slopes.max(axis=0)
    best = (0, 0)
    for first in range(len(low)):
        lowest, highest = np.minimum.accumulate(low[first:]), np.maximum.accumulate(high[first:])
        length = int(np.sum((highest - lowest <= FLATNESS * (highest + lowest)) & (lowest > 0)))
        if length - 1 > best[1] - best[0]:
            best = (first, first + length - 1)
    return best


def _why_no_plateau(slopes: Floats, noise_scale: float) -> str:
    measured = slopes[:, np.isfinite(slopes).all(axis=0)]
    if measured.shape[1] <= NARROWEST_REGION * RADII_PER_OCTAVE:
        below = "the noise" if noise_scale else "the gaps between points"
        return f"There is no room for a scaling region between {below} and the attractor's size."
    if np.median(measured[-1] / measured[0].clip(1e-9)) > 1 + 2 * FLATNESS:
        return "The slope keeps rising with m, as it does for noise or a higher dimension."
    return "The slope changes with r and is nowhere flat for a whole octave."

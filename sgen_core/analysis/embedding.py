"""Delay vectors, and the time scales that a series suggests for them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..models.parameters import ParameterError
from ..models.streams import Stream, random_stream
from .signals import autocorrelation

SAMPLES_SEEN = 1 << 15
THEILER_DECAYS = 10
RECURRENCE = 0.95


def values_of(x: Any) -> np.ndarray:
    """The one series in a run or a recording; anything else, as an array."""
    try:
        return np.asarray(x.one_series() if hasattr(x, "one_series") else x)
    except ValueError:  # rows of unequal lengths
        return np.asarray(x, object)


def as_series(x: ArrayLike, key: str = "x") -> Floats:
    """`x` as a contiguous float64 vector, or a ParameterError that says why it is not one."""
    values = values_of(x)
    if values.ndim != 1 or values.dtype.kind not in "iuf":
        found = f"shape {values.shape} and type {values.dtype}"
        raise ParameterError(key, f"must be a vector of real numbers, not of {found}")
    if not np.isfinite(values).all():
        place = np.argmin(np.isfinite(values))
        raise ParameterError(key, f"must be finite, but entry {place} is {values[place]}")
    return np.ascontiguousarray(values, np.float64)


def delay_vectors(x: Floats, dims: int, delay: int, times: Integers) -> Floats:
    """Row k is (x_t, x_(t+delay), ...) for t = times[k], with NaN past the end of the series."""
    index = times[:, None] + delay * np.arange(dims)
    return np.where(index < len(x), x[np.minimum(index, len(x) - 1)], np.nan)


def scattered(x: Floats, count: int, lags: tuple[int, ...] = (0, 1)) -> Floats:
    """Rows x[t − lag] at up to `count` times, spread over the series in step with no period."""
    times = np.arange(max(lags), len(x))
    if len(times) > count:
        bounds = np.linspace(max(lags), len(x), count + 1).astype(int)
        times = random_stream(0, Stream.SAMPLING).integers(bounds[:-1], bounds[1:])
    return x[times - np.array(lags)[:, None]]


def first_lag_below(correlation: Floats, level: float) -> int:
    """The first lag at which an autocorrelation is at most `level`, or its length."""
    below = np.flatnonzero(correlation <= level)
    return int(below[0]) if len(below) else len(correlation)


@dataclass(frozen=True)
class TimeScales:
    """What the autocorrelation says about how to embed a series."""

    lags: Integers
    correlation: Floats
    decay: int  # the first lag at which the autocorrelation is down to 1/e
    recurs: bool  # whether it comes back to 1 long afterwards, as on a loop or a torus
    delay: int
    short_delay: int  # a second choice, for a map that lingers: the first lag down to 0.9
    rhythm: float  # the height to which it comes back after ten decays

    @property
    def theiler(self) -> int:
        return THEILER_DECAYS * self.decay


def time_scales(x: Floats) -> TimeScales:
    """A slowly varying series is looked at through a stride, so the cost stays bounded."""
    stride = 1
    while True:
        seen = x[: stride * SAMPLES_SEEN : stride]
        unbiased = autocorrelation(seen - seen.mean()) if np.ptp(seen) else np.ones(len(seen))
        correlation = unbiased * (1 - np.arange(len(seen)) / len(seen))  # damps the rough tail
        decay = first_lag_below(correlation, 1 / math.e)
        if decay * 500 < len(seen) or stride * SAMPLES_SEEN >= len(x):
            break
        stride *= 4
    correlation = correlation[: len(seen) // 4]
    unbiased = unbiased[: len(correlation)]
    rhythm = float(unbiased[10 * decay + 40 :].max(initial=0))
    has_lines = rhythm > RECURRENCE
    # Narrow-band noise has lines too, for a while, so only the latest lags can tell.
    recurs = bool(has_lines and unbiased[len(unbiased) // 2 :].max() > RECURRENCE)
    delay = _unfolding_delay(unbiased, decay) if has_lines else math.ceil(decay / 2)
    short = first_lag_below(correlation, 0.9)
    lags = stride * np.arange(len(correlation))
    return TimeScales(
        lags, correlation, stride * decay, recurs, stride * delay, stride * short, rhythm
    )


def _unfolding_delay(correlation: Floats, decay: int) -> int:
    """The shortest delay at which four coordinates span nearly the largest volume that they can.

    Two frequencies that look alike at one delay flatten a torus; another delay tells them apart.
    """
    delays = np.arange(1, min(25 * decay, len(correlation) // 4))
    distance = abs(np.arange(4) - np.arange(4)[:, None])
    covariance = correlation[delays[:, None, None] * distance] + 0.02 * np.eye(4)
    volume = abs(np.linalg.det(covariance))
    return int(delays[np.argmax(volume >= 0.6 * volume.max())])


def sampled_times(available: int, wanted: int, seed: int) -> Integers | None:
    """Random times, which cover an attractor more evenly than consecutive ones; None for all."""
    if available <= wanted:
        return None
    return random_stream(seed, Stream.SAMPLING).choice(available, wanted, replace=False)

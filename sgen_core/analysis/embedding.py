"""Delay vectors, and the time scales that a series suggests for them."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..models.parameters import ParameterError


def as_series(x: ArrayLike, key: str = "x") -> Floats:
    """`x` as a contiguous float64 vector, or a ParameterError that says why it is not one."""
    values = np.asarray(x)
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


def autocorrelation(x: Floats) -> Floats:
    """At lags 0, 1, ..., with the mean removed and the value at lag 0 equal to 1."""
    size = 1 << (2 * len(x)).bit_length()
    covariance = np.fft.irfft(abs(np.fft.rfft(x - x.mean(), size)) ** 2)[: len(x)]
    return covariance / covariance[0]


def first_lag_below(correlation: Floats, level: float) -> int:
    """The first lag at which an autocorrelation is at most `level`, or its length."""
    below = np.flatnonzero(correlation <= level)
    return int(below[0]) if len(below) else len(correlation)

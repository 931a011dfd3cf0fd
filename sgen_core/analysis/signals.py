"""Measures of many series at once, each a column."""

import numpy as np

from ..arrays import Floats

LINE_BINS = 3  # either side of a peak: a Hann window's main lobe, and a little more


def powers(columns: Floats, size: int | None = None) -> Floats:
    """Each column's power under a Hann window, zero-padded to `size`, in arbitrary units."""
    window = np.hanning(len(columns) + 1)[:-1, None]
    transform = np.fft.rfft(columns * window, size, axis=0)
    return transform.real**2 + transform.imag**2


def concentration(columns: Floats) -> float:
    """The mean share of a column's power in its strongest line: 1 for a sinusoid, NaN for zeros."""
    power = powers(columns)
    power = power[:, power.sum(axis=0) > 0]
    if not power.size:
        return np.nan
    near = abs(np.arange(len(power))[:, None] - power.argmax(axis=0)) <= LINE_BINS
    return float(np.mean(power.sum(axis=0, where=near) / power.sum(axis=0)))


def autocorrelation(columns: Floats, lags: int | None = None) -> Floats:
    """⟨x^t x^(t+τ)⟩ over t and the columns, for τ from 0 to `lags`, relative to its value at 0.

    No mean is taken off. One series may be given as a vector.
    """
    length = len(columns)
    lags = length - 1 if lags is None else lags
    size = 1 << (length + lags - 1).bit_length()
    transform = np.fft.rfft(np.ascontiguousarray(np.atleast_2d(columns.T)), size)
    power = (transform.real**2 + transform.imag**2).mean(axis=0)
    products = np.fft.irfft(power, size)[: lags + 1] / (length - np.arange(lags + 1))
    return products / (products[0] or 1)

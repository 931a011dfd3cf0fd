"""Weights drawn by hand, point by point or through the bars of their spectrum."""

import math
from collections.abc import Mapping

import numpy as np

from ..arrays import Floats


def rounded(J: Floats) -> Floats:
    """To about a hundredth of the largest weight, which keeps a link short."""
    return J.round(2 - round(math.log10(max(abs(J).max(), 1e-100))))


def stretched(J: Floats, N: int) -> Floats:
    """The same drawing over N delays."""
    if len(J) == N:
        return J
    return rounded(np.interp(np.linspace(0, 1, N), np.linspace(0, 1, len(J)), J))


def spectrum(J: Floats) -> Floats:
    """R at each K from 0 to N/2, where J_j = Σ R cos(2πKj/N − πφ)."""
    return abs(np.fft.rfft(J)) / _unit_heights(len(J))


def with_points(J: Floats, weights: Mapping[int, float]) -> Floats:
    """With new weights at some delays j, counted from 1."""
    J = J.copy()
    J[[j - 1 for j in weights]] = list(weights.values())
    return rounded(J)


def with_bars(J: Floats, amplitudes: Mapping[int, float]) -> Floats:
    """With a new R at some K. A mode keeps its phase; one that was all but absent gets φ = 0."""
    modes, present = np.fft.rfft(np.roll(J, 1)), spectrum(J) > 0.01 * abs(J).max()
    heights = _unit_heights(len(J))
    for K, R in amplitudes.items():
        modes[K] = R * heights[K] * (modes[K] / abs(modes[K]) if present[K] else 1)
    return rounded(np.roll(np.fft.irfft(modes, len(J)), -1))


def _unit_heights(N: int) -> Floats:
    """The Fourier sum of a mode with R = 1. K = 0 and K = N/2 are their own mirror images."""
    return np.where(2 * np.arange(N // 2 + 1) % N == 0, N, N / 2)

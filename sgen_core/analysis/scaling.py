"""Slopes of ln C(r), and the search for a range of radii in which they are flat and agree."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats

if TYPE_CHECKING:
    from .pairs import CorrelationSum

RADII_PER_OCTAVE = 4
FEWEST_PAIRS = 300  # below this, counting noise shakes a slope by more than the tolerance
LARGEST_FRACTION = 0.3  # above this, the attractor's size bends the curve
NARROWEST_REGION = 1.0  # octaves
SHORTNESS = 0.10  # the doubt about a region one octave wide, which may be a mere turning point
CURVATURE = 0.3  # the doubt for each unit of C(r) at the top, where the whole shape begins to tell


@dataclass(frozen=True)
class Plateau:
    """A range of radii, and the slope that some successive embeddings have in it."""

    dims: tuple[int, ...]
    region: tuple[float, float]
    slope: float
    disagreement: float  # between the embeddings; this and the next are relative to the slope
    doubt: float  # all told: disagreement, bending, ripple, shortness and curvature

    @property
    def octaves(self) -> float:
        return math.log2(self.region[1] / self.region[0])


def local_slopes(sums: CorrelationSum) -> Floats:
    """d ln C/d ln r between each radius's neighbours; NaN where pairs are too few to say."""
    counts = np.log(np.where(sums.pairs >= FEWEST_PAIRS / 10, sums.pairs, np.nan))
    return np.gradient(counts, np.log(sums.radii), axis=1)


def fitted_slopes(sums: CorrelationSum, low: float, high: float) -> Floats:
    """For each embedding dimension, the least-squares slope of ln C on ln r between two radii.

    NaN for one that has no pairs at the lower radius.
    """
    inside = (sums.radii >= low) & (sums.radii <= high)
    u = np.log(sums.radii[inside])
    u -= u.mean()
    return np.log(np.where(sums.pairs > 0, sums.pairs, np.nan)[:, inside]) @ u / (u @ u)


def usable(sums: CorrelationSum, smallest: float) -> np.ndarray:
    """(dims, radii): where a count is neither too small, nor too large, nor inside the noise."""
    enough = (sums.pairs >= FEWEST_PAIRS) & (sums.fraction <= LARGEST_FRACTION)
    return enough & (sums.radii >= smallest)


def best_plateau(
    sums: CorrelationSum,
    groups: list[list[int]],
    smallest: float = 0.0,
    region: tuple[float, float] | None = None,
) -> Plateau | None:
    """Of all ranges of radii and these groups of rows, the one that leaves the least doubt.

    Every range is tried at once, through running sums. None if there is no room for any.
    """
    allowed = usable(sums, smallest) if region is None else sums.pairs > 0
    first, last = np.triu_indices(len(sums.radii), round(NARROWEST_REGION * RADII_PER_OCTAVE))
    if region is not None:
        ends = [np.argmin(abs(np.log(sums.radii) - math.log(radius))) for radius in region]
        first, last = (index[(first == ends[0]) & (last == ends[1])] for index in (first, last))
    y = np.log2(np.maximum(sums.pairs, 1))
    octaves, middle = (last - first) / RADII_PER_OCTAVE, (first + last) // 2
    slope, scatter = _lines(y, first, last)
    bend = _lines(y, middle, last)[0] - _lines(y, first, middle)[0]
    inside = allowed[:, first] & allowed[:, last] & (slope > 0)
    found = []
    for rows in groups:
        at = np.flatnonzero(inside[rows].all(axis=0))
        if not len(at):
            continue
        mean = slope[rows][:, at].mean(axis=0)
        disagreement = np.ptp(slope[rows][:, at], axis=0) / mean
        bending = _rms(bend[rows][:, at]) / 2 / mean
        ripple = 4 * _rms(scatter[rows][:, at]) / octaves[at] / mean
        shortness = SHORTNESS / octaves[at]
        size = CURVATURE * sums.fraction[rows][:, last[at]].mean(axis=0)
        doubt = np.sqrt(disagreement**2 + bending**2 + ripple**2 + shortness**2 + size**2)
        k = np.argmin(doubt)
        dims = tuple(sums.dims[row] for row in rows)
        radii = float(sums.radii[first[at[k]]]), float(sums.radii[last[at[k]]])
        found.append(Plateau(dims, radii, *(float(v[k]) for v in (mean, disagreement, doubt))))
    return min(found, key=lambda plateau: plateau.doubt, default=None)


def is_shelf(sums: CorrelationSum, plateau: Plateau) -> bool:
    """Whether a short plateau lies under a long, much steeper stretch."""
    row, top = sums.dims.index(max(plateau.dims)), plateau.region[1]
    end = sums.radii[sums.fraction[row] <= LARGEST_FRACTION][-1]
    if plateau.octaves >= 2.5 or end < 3 * top:
        return False
    return bool(fitted_slopes(sums, top, end)[row] > 1.4 * plateau.slope)


def _lines(y: Floats, first: np.ndarray, last: np.ndarray) -> tuple[Floats, Floats]:
    """Each row's least-squares slope, per octave, and RMS residual in each range of columns."""
    k, count = np.arange(y.shape[1]), last - first + 1

    def mean(values: Floats) -> Floats:
        running = np.cumsum(np.pad(values, ((0, 0), (1, 0))), axis=1)
        return (running[:, last + 1] - running[:, first]) / count

    level, spread = mean(y), (count**2 - 1) / 12
    slope = (mean(y * k) - level * (first + last) / 2) / spread
    residual = mean(y * y) - level**2 - slope**2 * spread
    return slope * RADII_PER_OCTAVE, np.sqrt(residual.clip(0))


def _rms(values: Floats) -> Floats:
    return np.sqrt(np.mean(values**2, axis=0))

"""Counting a series' close pairs, and reading a dimension from the best plateau of their slope."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats
from ..charts import Drawn, Row, View
from .dimension_charts import dimension_charts
from .embedding import TimeScales, sampled_times
from .neighbours import Cloud
from .pairs import CorrelationSum, correlation_sum
from .scaling import RADII_PER_OCTAVE, Plateau, best_plateau, is_shelf, local_slopes, usable
from .screening import resolution

AUTOMATIC_DIMS = tuple(range(1, 9))
THINNED_DIMS, THINNED_VECTORS = (4, 5), 4000
RADII = 2 * 2 ** (np.arange(-62, 1) / RADII_PER_OCTAVE)  # in units of the series' range
LARGEST_DOUBT, LOOSE_DOUBT = 0.10, 0.15
# The interval's half-width, relative to the value, is the hypotenuse of these two parts.
DOUBT_FACTOR, SYSTEMATIC_ERROR = 1.3, 0.04
STAIRCASE = "The series keeps returning to the same few points, so C(r) is a staircase."


@dataclass(frozen=True)
class Dimension(Drawn):
    """`value` is None where no dimension can be read; `reason` says why, or how it was read."""

    value: float | None
    interval: tuple[float, float] | None
    reason: str
    region: tuple[float, float] | None = None  # the radii between which it was read
    sums: CorrelationSum | None = None
    delay: int | None = None
    theiler: int | None = None
    embedding: tuple[int, ...] | None = None  # the embedding dimensions that it was read from
    scales: TimeScales | None = None
    noise_scale: float = 0.0  # the radius below which noise was said to rule

    @property
    def is_whole(self) -> bool:
        """Whether the interval holds a whole number, as that of a loop or a torus must."""
        return bool(self.interval and math.ceil(self.interval[0]) <= self.interval[1])

    def withheld(self, reason: str) -> Self:
        return replace(self, value=None, interval=None, region=None, embedding=None, reason=reason)

    def view(self) -> View:
        row = Row("Dimension", "none can be read")
        if self.interval:
            row = Row("Dimension", f"{self.value:.2f}", "{:.2f} to {:.2f}".format(*self.interval))
        charts = dimension_charts(self.sums, self.region, self.value, self.noise_scale)
        return View(charts, [row], self.reason, arrangement="row", columns=("Measured", "Interval"))


@dataclass(frozen=True)
class Search:
    """One series from 0 to 1, and the settings that hold whatever the delay."""

    x: Floats
    scales: TimeScales
    dims: tuple[int, ...] | None
    theiler: int
    vectors: int
    seed: int
    workers: int | None
    region: tuple[float, float] | None
    noise_scale: float

    @property
    def vouched(self) -> bool:
        """The caller knows the noise or the region, so a short plateau is no accident."""
        return bool(self.noise_scale or self.region)

    @cached_property
    def smallest(self) -> float:
        return max(self.noise_scale, 3 * resolution(self.x))

    def at(self, delay: int) -> Dimension:
        dims = self.dims or AUTOMATIC_DIMS
        times = sampled_times(len(self.x) - (max(dims) - 1) * delay, self.vectors, self.seed)
        sums = correlation_sum(self.x, RADII, dims, delay, self.theiler, self.workers, times)
        triples = [[row, row + 1, row + 2] for row in range(len(dims) - 2)]
        return self._read(sums, [np.argsort(dims)[-2:].tolist()] if self.dims else triples, delay)

    def thinned(self, delay: int, radius: float) -> Dimension:
        """From two embeddings, each thinned where its own vectors crowd within a radius."""
        dims, rows = tuple(sorted(self.dims or THINNED_DIMS)[-2:]), []
        for m in dims:
            times = Cloud(self.x, m, delay, self.theiler, self.seed).thinned(radius)[
                :THINNED_VECTORS
            ]
            rows.append(
                correlation_sum(self.x, RADII, (m,), delay, self.theiler, self.workers, times)
            )
        pairs, total = (
            np.vstack([row.pairs for row in rows]),
            np.hstack([row.total for row in rows]),
        )
        sums = CorrelationSum(RADII, dims, pairs, total)
        # Well inside that radius the points bunch as they did.
        above = replace(self, noise_scale=max(self.noise_scale, radius / 3))
        return above._read(sums, [list(range(len(dims)))], delay)

    def _read(self, sums: CorrelationSum, groups: list[list[int]], delay: int) -> Dimension:
        plateau = best_plateau(sums, groups, self.smallest, self.region)
        found = Dimension(None, None, "", None, sums, delay, self.theiler, None, self.scales)
        if plateau is None or not self._convinced_by(plateau):
            return replace(found, reason=self._why_not(sums, groups[-1], plateau))
        if not self.vouched and is_shelf(sums, plateau):
            reason = (
                "The slope is flat only briefly, and steeper at larger radii, as on a torus near "
                "resonance that the record has not yet filled."
            )
            return replace(found, reason=reason)
        value = plateau.slope
        error = value * math.hypot(DOUBT_FACTOR * plateau.doubt, SYSTEMATIC_ERROR)
        reason = (
            f"The slopes for m = {listed(plateau.dims)} are flat and agree over "
            f"{plateau.octaves:.3g} octaves."
        )
        found = replace(found, value=value, interval=(value - error, value + error), reason=reason)
        return replace(found, region=plateau.region, embedding=plateau.dims)

    def _convinced_by(self, plateau: Plateau) -> bool:
        if not 0.1 < plateau.slope < max(plateau.dims) - 0.7:  # near m, the embedding is just full
            return False
        if self.vouched:
            return plateau.doubt <= LOOSE_DOUBT and plateau.disagreement <= LARGEST_DOUBT
        return plateau.doubt <= LARGEST_DOUBT and plateau.octaves > 1.4

    def _why_not(self, sums: CorrelationSum, rows: list[int], plateau: Plateau | None) -> str:
        top = rows[-1]
        slopes = local_slopes(sums)[top]
        between = (
            (sums.pairs[top] > 1000) & (sums.fraction[top] < 0.9) & (sums.radii > self.smallest)
        )
        if np.sum(slopes[between] < 0.05) > RADII_PER_OCTAVE:
            return STAIRCASE
        if plateau is None and self.region:
            return "The chosen region reaches down to radii at which there are no pairs."
        if plateau is None and usable(sums, 0)[rows].all(axis=0).sum() > 2 * RADII_PER_OCTAVE:
            return (
                "There is no room for a scaling region between the noise and the attractor's size."
            )
        if plateau is None:
            return (
                "There are too few close pairs for a scaling region, as in noise or a short record."
            )
        if plateau.disagreement > LARGEST_DOUBT / 2 or plateau.slope > max(plateau.dims) - 0.7:
            return "The slope keeps rising with m, as it does for noise or a higher dimension."
        return "The slope changes with r and is nowhere flat for long enough."


def listed(items: tuple[object, ...]) -> str:
    """As in "3, 4 and 5"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last

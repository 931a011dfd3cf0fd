"""The correlation dimension: the slope of ln C(r) where it is flat in r and the same in m."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..charts import Drawn, Row, View
from ..models.parameters import Parameter, ParameterError, whole_number
from ..models.streams import Stream, random_stream
from .dimension_charts import dimension_charts
from .embedding import TimeScales, as_series, delay_vectors, sampled_times, time_scales, values_of
from .limits import check_magnitude
from .pairs import DIMS, CorrelationSum, correlation_sum
from .scaling import (
    NARROWEST_REGION,
    RADII_PER_OCTAVE,
    Plateau,
    best_plateau,
    is_shelf,
    local_slopes,
    usable,
)
from .screening import obstacle, resolution
from .surrogates import Excerpt, SurrogateTest

AUTOMATIC_DIMS = tuple(range(1, 9))
RADII = 2 * 2 ** (np.arange(-62, 1) / RADII_PER_OCTAVE)  # in units of the series' range
FEWEST_DECAYS = 100  # a record must span this many correlation times
LARGEST_DOUBT, LOOSE_DOUBT = 0.10, 0.15
SHARE = 0.7  # of the vectors, which must have a neighbour at the top of a scaling region
EXCESS_IF_WIDE, EXCESS_IF_SHORT = 2, 10  # close pairs that a plateau needs, over a surrogate's
# The interval's half-width, relative to the value, is the hypotenuse of these two parts.
DOUBT_FACTOR, SYSTEMATIC_ERROR = 1.3, 0.04
NOISE_SCALE = Parameter("noise_scale", "Noise scale", "", number=float)
REGION = Parameter("region", "Scaling region", "", number=float, many=True)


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

    def __repr__(self) -> str:
        return f"Dimension(value={self.value}, interval={self.interval}, reason={self.reason!r})"

    def view(self) -> View:
        row = Row("Dimension", "none can be read")
        if self.interval:
            row = Row("Dimension", f"{self.value:.2f}", "{:.2f} to {:.2f}".format(*self.interval))
        charts = dimension_charts(self.sums, self.region, self.value, self.noise_scale)
        return View(charts, [row], self.reason, arrangement="row", columns=("Measured", "Interval"))


def correlation_dimension(
    x: ArrayLike,
    dims: tuple[int, ...] | None = None,
    delay: int | None = None,
    theiler: int | None = None,
    vectors: int | None = None,
    noise_scale: float = 0.0,
    seed: int = 1,
    workers: int | None = 1,
    region: tuple[float, float] | None = None,
) -> Dimension:
    """The dimension with an interval if there are grounds for one, and otherwise the reason.

    Whatever is left at None is chosen from the data. With `dims`, it is read from the largest two.
    `region` gives the radii to read between, and `noise_scale` the smallest to consider, in the
    series' units. A long series is sampled at `vectors` random times.
    """
    stored_as, x = values_of(x).dtype, as_series(x)
    dims = None if dims is None else DIMS.check(dims)
    delay = None if delay is None else whole_number("delay", delay, 1)
    theiler = None if theiler is None else whole_number("theiler", theiler)
    vectors = whole_number("vectors", vectors or (10_000 if dims else 16_000), 100)
    noise_scale, seed = NOISE_SCALE.check(noise_scale), whole_number("seed", seed)
    if dims == ():
        raise ParameterError("dims", "must list at least one embedding dimension")
    check_magnitude(abs(x).max(initial=0))
    if reason := obstacle(x, stored_as):
        return Dimension(None, None, reason)
    # Work on a range of 1, so that neither units nor an offset can matter.
    span = float(np.ptp(x))
    x = (x - x.min()) / span
    scales = time_scales(x)
    if len(x) < FEWEST_DECAYS * scales.decay:
        reason = (
            f"The record spans only about {len(x) // scales.decay} correlation times of the "
            f"{FEWEST_DECAYS} needed: it is too short, or it drifts like strongly coloured noise."
        )
        return Dimension(None, None, reason, scales=scales)
    longest = len(x) // (2 * max(dims or AUTOMATIC_DIMS))
    delay = delay and whole_number("delay", delay, 1, longest)
    theiler = whole_number(
        "theiler", scales.theiler if theiler is None else theiler, 0, len(x) // 4
    )
    smallest = max(noise_scale / span, 3 * resolution(x))
    region, vouched = _unit(region, span), bool(noise_scale or region)
    search = _Search(x, scales, dims, theiler, vectors, seed, workers, smallest, region, vouched)
    found = search.at(delay or max(1, min(scales.delay, longest)))
    lingers = found.value is None and not (delay or dims) and 2 * scales.short_delay <= scales.delay
    if lingers and replace(search, vectors=4000).at(scales.short_delay).value:
        second = search.at(scales.short_delay)
        found = second if second.value else found
    # A caller who states the noise knows that the series is more than noise.
    if not (scales.recurs or noise_scale) and (reason := search.imitation(found)):
        found = replace(
            found, value=None, interval=None, region=None, embedding=None, reason=reason
        )
    return replace(_in_units(found, span), noise_scale=noise_scale)


@dataclass(frozen=True)
class _Search:
    """One series from 0 to 1, and the settings that hold whatever the delay."""

    x: Floats
    scales: TimeScales
    dims: tuple[int, ...] | None
    theiler: int
    vectors: int
    seed: int
    workers: int | None
    smallest: float
    region: tuple[float, float] | None
    vouched: bool  # the caller knows the noise or the region, so a short plateau is no accident

    def at(self, delay: int) -> Dimension:
        dims = self.dims or AUTOMATIC_DIMS
        times = sampled_times(len(self.x) - (max(dims) - 1) * delay, self.vectors, self.seed)
        sums = correlation_sum(self.x, RADII, dims, delay, self.theiler, self.workers, times)
        triples = [[row, row + 1, row + 2] for row in range(len(dims) - 2)]
        groups = [np.argsort(dims)[-2:].tolist()] if self.dims else triples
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
            return "The series keeps returning to the same few points, so C(r) is a staircase."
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

    def imitation(self, found: Dimension) -> str | None:
        """Two kinds of noise show a false plateau. Say so if this is one of them."""
        if not (found.value and found.embedding and found.delay and found.region):
            return None
        share = self._share_with_neighbours(max(found.embedding), found.delay, found.region[1])
        if share < SHARE and not self.region:
            return (
                "The slopes look flat, but only where the values are heaped up: most of the series "
                "has no neighbours at those radii, as in skewed noise."
            )
        excerpt = Excerpt.of(
            self.x, max(found.embedding), found.delay, self.theiler, self.seed, False
        )
        test = SurrogateTest(excerpt.count(excerpt.x), (excerpt.count_surrogate(0),), False)
        is_wide = found.region[1] >= 8 * found.region[0]
        if test.excess < (EXCESS_IF_WIDE if is_wide else EXCESS_IF_SHORT):
            return (
                "The slopes look flat, but noise with the same spectrum is packed as tightly: "
                "this may be narrow-band noise."
            )
        return None

    def _share_with_neighbours(self, m: int, delay: int, radius: float) -> float:
        """Of a few vectors, how many have one of a few thousand others within a radius."""
        rng = random_stream(self.seed, Stream.SAMPLING)
        times = rng.integers(len(self.x) - (m - 1) * delay, size=4000)
        vectors = delay_vectors(self.x, m, delay, times)
        squares = sum((column[:100, None] - column) ** 2 for column in vectors.T)
        close = (squares <= radius**2) & (abs(times[:100, None] - times) > self.theiler)
        return float(close.any(axis=1).mean())


def listed(items: tuple[object, ...]) -> str:
    """As in "3, 4 and 5"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def _unit(region: tuple[float, float] | None, span: float) -> tuple[float, float] | None:
    if region is None:
        return None
    radii = np.clip(np.array(REGION.check(region)) / span, RADII[0], RADII[-1])
    if len(radii) != 2 or radii[1] < 2**NARROWEST_REGION * radii[0]:
        limits = f"from {RADII[0] * span:.3g} to {RADII[-1] * span:.3g}"
        raise ParameterError(
            "region", f"must be two radii {limits}, the second twice the first or more"
        )
    return float(radii[0]), float(radii[1])


def _in_units(found: Dimension, span: float) -> Dimension:
    sums = found.sums and replace(found.sums, radii=found.sums.radii * span)
    region = found.region and (found.region[0] * span, found.region[1] * span)
    return replace(found, sums=sums, region=region)

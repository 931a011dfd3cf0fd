"""Ways in which a flat slope can mislead, and one in which a true one can be hidden."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .dimension_search import RADII, STAIRCASE, SYSTEMATIC_ERROR, Dimension, Search
from .embedding import RECURRENCE
from .neighbours import Cloud
from .surrogates import Excerpt, SurrogateTest

RHYTHM = 0.7  # a series whose autocorrelation comes back to this has a rhythm
STRETCHES, LARGEST_SWING = 8, 0.22  # of a rhythm's RMS, between stretches of the record
LARGEST_DEPARTURE = 2.2
LARGEST_PARTING = 0.08
# Bunches are sought at this radius, or at one that holds this share of pairs and clears the noise.
BUNCH_RADIUS, BUNCH_SHARE, NOISE_MARGIN = 0.12, 0.02, 1.5
EVEN, BUNCHED, HEAPED = 0.2, 0.45, 0.6  # of `Cloud.unevenness`
WIDE_PLATEAU = 4.5  # octaves
SHARE = 0.7  # of the vectors, which must have a neighbour at the top of a scaling region
EXCESS_IF_WIDE, EXCESS_IF_SHORT = 2, 10  # close pairs that a plateau needs, over a surrogate's
AT_THE_CORNERS = (
    "The points bunch at the corners of the orbit, which bends the slope at every radius within "
    "reach."
)


def checked(search: Search, found: Dimension) -> Dimension:
    """What is left of a reading after every doubt. A chosen region is doubted only as noise."""
    has_rhythm = search.scales.rhythm > RHYTHM and not search.region
    if has_rhythm and _wanders(search.x):
        return found.withheld(
            "The rhythm's size wanders through the record, as in narrow-band noise, or in a beat "
            "too slow for this record to cover."
        )
    if has_rhythm:
        found = _allowing_for_bunches(search, found)
    if not (found.value and found.interval and found.region):
        return found
    cloud = _cloud(search, found)
    # A caller who states the noise knows that the series is more than noise.
    may_be_noise = not (search.scales.recurs or search.noise_scale)
    if may_be_noise and (reason := _imitation(cloud, found.region, bool(search.region))):
        return found.withheld(reason)
    is_surface = 0.75 < found.value < cloud.dims - 0.5
    if has_rhythm and is_surface and cloud.departure(round(found.value)) > LARGEST_DEPARTURE:
        return found.withheld(
            "The orbit drifts sideways through the record, as on a torus near resonance that the "
            "record has not yet filled."
        )
    is_flow = search.scales.rhythm > RHYTHM or search.scales.short_delay > 1
    if is_flow and found.value > 1.5 and found.interval[1] < 2:
        reason = (
            f"{found.reason} A flow that is not a loop has a dimension of about 2 or more, which "
            "the slope may near only slowly, so the interval reaches that far."
        )
        return replace(found, interval=(found.interval[0], 2 + 2 * SYSTEMATIC_ERROR), reason=reason)
    return found


def _cloud(search: Search, found: Dimension) -> Cloud:
    dims = max(found.embedding or search.dims or (4,))
    return Cloud(search.x, dims, found.delay or 1, search.theiler, search.seed)


def _wanders(x: Floats) -> bool:
    """On an attractor a rhythm keeps its size. That of filtered noise does not."""
    sizes = np.array([stretch.std() for stretch in np.array_split(x, STRETCHES)])
    return bool(np.ptp(sizes) > LARGEST_SWING * sizes.mean())


def _noise_share(search: Search) -> float:
    """Of the series' variance, for a noise scale of √8 σ."""
    return min(search.noise_scale / math.sqrt(8) / float(search.x.std()), 1) ** 2


def _repeats(search: Search) -> bool:
    """Whether it comes back to itself; under a known noise, as nearly as that allows."""
    noise = _noise_share(search)
    return search.scales.recurs or (noise > 0 and search.scales.rhythm > RECURRENCE * (1 - noise))


def _allowing_for_bunches(search: Search, found: Dimension) -> Dimension:
    """Where points bunch, the slope nears the dimension only at tiny radii.

    A series that repeats is a loop or a torus, so thinning is safe and its dimension is whole.
    """
    if found.sums is None:
        return found
    cloud = _cloud(search, found)
    fraction = found.sums.fraction[found.sums.dims.index(cloud.dims)]
    holding = RADII[np.argmax(fraction >= BUNCH_SHARE)]
    radius = max(BUNCH_RADIUS, holding, NOISE_MARGIN * search.smallest)
    unevenness = cloud.unevenness(radius)
    is_wide = found.region and found.region[1] > 2**WIDE_PLATEAU * found.region[0]
    if not _repeats(search):
        return found if is_wide or unevenness < HEAPED else found.withheld(AT_THE_CORNERS)
    # A fractal can repeat too, as at the end of period doubling, and it shows over a wide range.
    if unevenness < BUNCHED and (found.is_whole or is_wide):
        return found
    if unevenness < EVEN and found.reason == STAIRCASE:
        return found
    if unevenness < EVEN:
        return found.withheld(
            "The series repeats like a loop or a torus, but there is no room for a scaling region "
            "between the orbit's bends and the noise, or the spacing of its points."
        )
    even = found
    if not (found.is_whole and is_wide):
        even = search.thinned(cloud.delay, radius)
        even = replace(even, reason=f"{even.reason} Bunches of points were thinned first.")
    # A saturated torus keeps to its edges, which are curves, but there neighbours soon part.
    allowed = LARGEST_PARTING**2 + 2 * _noise_share(search)
    if even.is_whole and _cloud(search, even).parting(radius) ** 2 < allowed:
        return even
    return found.withheld(AT_THE_CORNERS)


def _imitation(cloud: Cloud, region: tuple[float, float], is_chosen: bool) -> str | None:
    """Two kinds of noise show a false plateau. Say so if this is one of them."""
    if not is_chosen and cloud.share_with_neighbours(region[1]) < SHARE:
        return (
            "The slopes look flat, but only where the values are heaped up: most of the series "
            "has no neighbours at those radii, as in skewed noise."
        )
    excerpt = Excerpt.of(cloud.x, cloud.dims, cloud.delay, cloud.theiler, cloud.seed, False)
    test = SurrogateTest(excerpt.count(excerpt.x), (excerpt.count_surrogate(0),), False)
    is_wide = region[1] >= 8 * region[0]
    if test.excess < (EXCESS_IF_WIDE if is_wide else EXCESS_IF_SHORT):
        return (
            "The slopes look flat, but noise with the same spectrum is packed as tightly: "
            "this may be narrow-band noise."
        )
    return None

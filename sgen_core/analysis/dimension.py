"""The correlation dimension: the slope of ln C(r) where it is flat in r and the same in m."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..models.parameters import Parameter, ParameterError, whole_number
from .dimension_search import AUTOMATIC_DIMS, RADII, Dimension, Search, listed
from .doubts import checked
from .embedding import as_series, time_scales, values_of
from .limits import check_magnitude
from .pairs import DIMS
from .scaling import NARROWEST_REGION
from .screening import obstacle

__all__ = ["Dimension", "correlation_dimension", "listed"]

FEWEST_DECAYS = 100  # a record must span this many correlation times
NOISE_SCALE = Parameter("noise_scale", "Noise scale", "", number=float)
REGION = Parameter("region", "Scaling region", "", number=float, many=True)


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

    It is the slope of ln C(r) against ln r, where that is flat in r and the same in successive
    embedding dimensions m. Whatever is left at None is chosen from the data.

    Parameters
    ----------
    x : the series, or a run or a recording that holds one.
    dims : the embedding dimensions to count; it is read from the largest two. By default 1 to 8.
    delay : the samples between the coordinates of a delay vector.
    theiler : vectors within this many samples of each other are not counted as a pair.
    vectors : how many are drawn from a long series; by default 16,000, or 10,000 with `dims`.
    noise_scale : the smallest radius to read at: √8 σ for a known noise σ, in the series' units.
    seed : for the random draws.
    workers : threads that count pairs; None for one on each core.
    region : two radii to read between, in the series' units.

    Returns
    -------
    A Dimension: `value` and `interval`, which are None if no dimension can be read, and `reason`.

    Examples
    --------
    >>> loop = sg.simulate(sg.Perceptron(N=50, K=17, phi=0.123, gain=1.5), 10_000)
    >>> print(f"{sg.correlation_dimension(loop.series).value:.1f}")
    1.0
    >>> print(sg.correlation_dimension(np.random.default_rng(1).normal(size=3000)).reason)
    The slope keeps rising with m, as it does for noise or a higher dimension.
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
    search = Search(
        x, scales, dims, theiler, vectors, seed, workers, _unit(region, span), noise_scale / span
    )
    found = search.at(delay or max(1, min(scales.delay, longest)))
    lingers = found.value is None and not (delay or dims) and 2 * scales.short_delay <= scales.delay
    if lingers and replace(search, vectors=4000).at(scales.short_delay).value:
        second = search.at(scales.short_delay)
        found = second if second.value else found
    return replace(_in_units(checked(search, found), span), noise_scale=noise_scale)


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

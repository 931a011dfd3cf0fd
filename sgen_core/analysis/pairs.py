"""Exact counts of close pairs of delay vectors (Grassberger and Procaccia's correlation sum).

Vectors are sorted into the leaves of a k-d tree, one pack to a leaf. The boxes of two leaves bound
their distances, which settles most radii at once; only radii between the bounds need comparing.
All embedding dimensions share one pass, since each adds a term to the distances of the last.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..charts import Drawn, Row, View
from ..jit import inlined, kernel
from ..models.parameters import Parameter, ParameterError, whole_number
from ..notation import format_number
from ..simd import WIDTH, at_most, count_bits, load, store
from ..workers import map_in_order
from .dimension_charts import dimension_charts
from .embedding import as_series, delay_vectors

DIMS = Parameter("dims", "Embedding dimensions", "", number=int, low=1, high=64, many=True)
LEAVES_PER_TASK = 64


@dataclass(frozen=True)
class CorrelationSum(Drawn):
    """How many pairs of delay vectors lie within each radius, in each embedding dimension."""

    radii: Floats
    dims: tuple[int, ...]
    pairs: Integers  # (dims, radii): pairs at most each radius apart
    total: Integers  # (dims,): all the pairs that were considered

    @property
    def fraction(self) -> Floats:
        """C(r)."""
        return self.pairs / np.maximum(self.total, 1)[:, None]

    def view(self) -> View:
        radii, places = np.unique(self.radii, return_index=True)
        drawn = replace(self, radii=radii[radii > 0], pairs=self.pairs[:, places[radii > 0]])
        charts = dimension_charts(drawn, None, None, 0) if len(drawn.radii) > 1 else []
        counts = zip(self.dims, self.pairs[:, places[-1]], self.total, strict=True)
        rows = [Row(f"m = {m}", f"{close:,}", f"{total:,}") for m, close, total in counts]
        note = f"Close pairs are those within the largest radius, {format_number(radii[-1])}."
        return View(charts, rows, note, arrangement="row", columns=("Close pairs", "Of all"))


def correlation_sum(
    x: ArrayLike,
    radii: ArrayLike,
    dims: tuple[int, ...] = (2, 3, 4),
    delay: int = 1,
    theiler: int = 0,
    workers: int | None = 1,
    times: ArrayLike | None = None,
) -> CorrelationSum:
    """Count the pairs i < j with j − i > `theiler` and Euclidean distance ≤ r, exactly.

    Vector i is (x_i, x_(i+delay), ...), with m coordinates. Nothing is rescaled.

    Parameters
    ----------
    x : the series, or a run or a recording that holds one.
    radii : the distances r, in any order.
    dims : the embedding dimensions m.
    delay : the samples between the coordinates of a vector.
    theiler : vectors within this many samples of each other are not counted as a pair.
    workers : threads that count; None for one on each core.
    times : the i of the vectors that take part; by default all.

    Returns
    -------
    A CorrelationSum: `pairs`, with a row for each m and a column for each r, the `total` that were
    considered, and their ratio `fraction`, which is C(r).

    Examples
    --------
    >>> sums = sg.correlation_sum([0, 1, 3, 7], radii=[1, 3], dims=(1,))
    >>> print(sums.pairs, sums.total)
    [[1 3]] [6]
    """
    x, radii, dims = as_series(x), as_series(radii, "radii"), DIMS.check(dims)
    delay, theiler = whole_number("delay", delay, 1), whole_number("theiler", theiler)
    if not dims:
        raise ParameterError("dims", "must list at least one embedding dimension")
    if not len(radii) or radii.min() < 0:
        raise ParameterError("radii", "must be one or more distances, none negative")
    if len(x) < (needed := (max(dims) - 1) * delay + 2):
        raise ParameterError("x", f"must have {needed} values for this embedding, not {len(x)}")
    starts = _starts(times, len(x), len(x) - (min(dims) - 1) * delay)
    vectors = delay_vectors(x, max(dims), delay, starts)
    wanted = np.isin(np.arange(1, max(dims) + 1), dims)
    order = np.argsort(radii)
    limits = _squared_limits(radii[order])

    leaves = _leaves(vectors)
    bounds = np.fmin.reduce(leaves, axis=2), np.fmax.reduce(leaves, axis=2)
    count = partial(_count_leaves, leaves, *bounds, (leaves == leaves).sum(axis=2), wanted, limits)
    shells = sum(map_in_order(count, range(0, len(leaves), LEAVES_PER_TASK), workers))
    shells -= _count_neighbours_in_time(vectors, starts, min(theiler, len(x)), wanted, limits)
    within = np.cumsum(shells, axis=1)[np.array(dims) - 1]
    return CorrelationSum(radii, dims, within[:, np.argsort(order)], within[:, -1])


def _starts(times: ArrayLike | None, length: int, vectors: int) -> Integers:
    if times is None:
        return np.arange(vectors)
    starts = np.unique(times)
    if starts.dtype.kind not in "iu" or len(starts) < 2 or starts[0] < 0 or starts[-1] >= length:
        raise ParameterError("times", "must be two or more positions in the series")
    return starts.astype(np.int64)


def _squared_limits(radii: Floats) -> Floats:
    """The largest squares whose roots round to at most each radius; padded to whole packs."""
    with np.errstate(over="ignore"):
        limits = radii * radii
        for _ in range(3):
            larger = np.nextafter(limits, np.inf)
            limits = np.where(np.sqrt(larger) <= radii, larger, limits)
    return np.r_[limits, np.full(WIDTH - len(radii) % WIDTH, np.inf)]


def _leaves(vectors: Floats) -> Floats:
    """(leaves, dims, WIDTH), padded with NaN, which no comparison counts."""
    order = _kd_order(vectors)
    padding = np.full((-len(vectors) % WIDTH, vectors.shape[1]), np.nan)
    packed = np.concatenate([vectors[order], padding]).reshape(-1, WIDTH, vectors.shape[1])
    return np.ascontiguousarray(packed.transpose(0, 2, 1))


def _kd_order(vectors: Floats) -> Integers:
    """Halve along the widest coordinate, at a whole number of leaves, until one leaf is left."""
    order, parts = np.arange(len(vectors)), [(0, len(vectors))]
    while parts:
        begin, end = parts.pop()
        if end - begin > WIDTH:
            part = order[begin:end]
            half = (len(part) + WIDTH - 1) // (2 * WIDTH) * WIDTH
            part[:] = part[_widest_coordinate(vectors, part).argpartition(half)]
            parts += [(begin, begin + half), (begin + half, end)]
    return order


@kernel
def _widest_coordinate(vectors: Floats, part: Integers) -> Floats:
    widest, widest_span = 0, -1.0
    for d in range(vectors.shape[1]):
        low, high = np.inf, -np.inf
        for i in part:
            low = vectors[i, d] if vectors[i, d] < low else low
            high = vectors[i, d] if vectors[i, d] > high else high
        if high - low > widest_span:
            widest, widest_span = d, high - low
    values = np.empty(len(part))
    for k, i in enumerate(part):
        values[k] = vectors[i, widest]
    return values


@inlined
def _shell(limits: Floats, square: float) -> int:
    """The first limit that a squared distance does not exceed."""
    shell = len(limits)
    for row in range(len(limits) // WIDTH):
        shell -= count_bits(at_most(square, load(limits, row)))
    return shell


@kernel
def _count_leaves(
    leaves: Floats,
    low: Floats,
    high: Floats,
    size: Integers,
    wanted: np.ndarray,
    limits: Floats,
    first_leaf: int,
) -> Integers:
    """Pairs in each shell between limits, from some leaves to themselves and all later ones."""
    dims = len(wanted)
    shells = np.zeros((dims, len(limits)), np.int64)
    squares = np.empty((WIDTH, WIDTH))
    for a in range(first_leaf, min(first_leaf + LEAVES_PER_TASK, len(leaves))):
        for b in range(a, len(leaves)):
            nearest, farthest, summed = 0.0, 0.0, 0
            for d in range(dims):
                if size[a, d] == 0 or size[b, d] == 0:
                    break
                nearest += max(0.0, low[a, d] - high[b, d], low[b, d] - high[a, d]) ** 2
                farthest += max(high[a, d] - low[b, d], high[b, d] - low[a, d]) ** 2
                if not wanted[d]:
                    continue
                inner, outer = _shell(limits, nearest), _shell(limits, farthest)
                while inner < outer and summed <= d:
                    column = load(leaves, b * dims + summed)
                    for i in range(WIDTH):
                        gap = column - leaves[a, summed, i]
                        store(squares, i, load(squares, i) + gap * gap if summed else gap * gap)
                    summed += 1
                counted = 0
                for shell in range(inner, outer + 1):
                    within = size[a, d] * size[b, d]
                    if shell < outer:
                        within, limit = 0, limits[shell]
                        for i in range(WIDTH):
                            within += count_bits(at_most(load(squares, i), limit))
                    if a == b:
                        within = (within - size[a, d]) // 2
                    shells[d, shell] += within - counted
                    counted = within
    return shells


@kernel
def _count_neighbours_in_time(
    vectors: Floats, starts: Integers, window: int, wanted: np.ndarray, limits: Floats
) -> Integers:
    shells = np.zeros((len(wanted), len(limits)), np.int64)
    for i in range(len(vectors)):
        for j in range(i + 1, len(vectors)):
            if starts[j] - starts[i] > window:
                break
            square = 0.0
            for d in range(len(wanted)):
                square += (vectors[i, d] - vectors[j, d]) ** 2
                if wanted[d] and square == square:
                    shells[d, _shell(limits, square)] += 1
    return shells

"""Exact counts of close pairs of delay vectors (Grassberger and Procaccia's correlation sum).

Vectors are sorted into leaves of near neighbours, and each leaf is compared with all later ones.
All embedding dimensions share one pass, since each adds a term to the distances of the last.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from ..charts import Drawn, Row, View
from ..models.parameters import Parameter, ParameterError, whole_number
from ..notation import format_number
from ..workers import map_in_order
from .dimension_charts import dimension_charts
from .embedding import as_series
from .pair_kernel import count_shells
from .pair_leaves import Tree

DIMS = Parameter("dims", "Embedding dimensions", "", number=int, low=1, high=64, many=True)
# A pass over the pairs of two leaves takes tens of nanoseconds. Tasks are short, so that Ctrl-C is
# soon heard, and many, so that threads can share them.
PASSES_PER_TASK, LEAVES_PER_TASK = 2**21, 64
PASSES_FOR_DISTANCES = 4  # in each dimension, where a radius takes at most one
LARGEST_DISTANCE = 1e150  # the squares of larger ones may overflow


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
    if min(radii.max(), abs(x).max(initial=0)) > LARGEST_DISTANCE:
        raise ParameterError("radii", f"must be at most {LARGEST_DISTANCE:g}; change the units")
    if len(x) < (needed := (max(dims) - 1) * delay + 2):
        raise ParameterError("x", f"must have {needed} values for this embedding, not {len(x)}")
    starts = _starts(times, len(x), len(x) - (min(dims) - 1) * delay)
    wanted = np.isin(np.arange(1, max(dims) + 1), dims)
    tree = Tree(x, starts, wanted, delay, min(theiler, len(x)))
    distinct, columns = np.unique(radii, return_inverse=True)
    shells = _shells(tree, theiler > 0, _squared_limits(distinct), workers)
    rows = np.array(dims) - 1
    vectors = np.searchsorted(starts, len(x) - rows * delay)
    total = np.array([tree.before_window[:count].sum(dtype=np.int64) for count in vectors])
    return CorrelationSum(radii, dims, np.cumsum(shells, axis=1)[rows][:, columns], total)


def _starts(times: ArrayLike | None, length: int, vectors: int) -> Integers:
    if times is None:
        return np.arange(vectors)
    starts = np.unique(times)
    if starts.dtype.kind not in "iu" or len(starts) < 2 or starts[0] < 0 or starts[-1] >= length:
        raise ParameterError("times", "must be two or more positions in the series")
    return starts.astype(np.int64)


def _squared_limits(radii: Floats) -> Floats:
    """The largest squares whose roots round to at most each radius."""
    with np.errstate(over="ignore"):
        limits = radii * radii
        for _ in range(3):
            larger = np.nextafter(limits, np.inf)
            limits = np.where(np.sqrt(larger) <= radii, larger, limits)
    return np.minimum(limits, np.finfo(float).max)


def _shells(tree: Tree, has_window: bool, limits: Floats, workers: int | None) -> Integers:
    """(dims, limits): the pairs above one squared limit and up to the next."""
    block_size = tree.block_size
    passes_for_a_leaf = block_size * len(tree.wanted) * (len(limits) + PASSES_FOR_DISTANCES)
    task_size = min(max(1, PASSES_PER_TASK // passes_for_a_leaf), LEAVES_PER_TASK)
    block = lru_cache(maxsize=4)(tree.block)  # tasks come in order, and most share their blocks

    def count(task: tuple[int, int, int]) -> Integers:
        first, second, leaf = task
        these, offset = block(first).part(leaf, task_size), (first - second) * block_size + leaf
        return count_shells(these, block(second), offset, has_window, tree.wanted, limits)

    boxes = np.array([block(number).box() for number in range(tree.block_count)])
    tasks = (
        (first, second, leaf)
        for first in range(tree.block_count)
        for second in _within_reach(boxes[:, : np.argmax(tree.wanted) + 1], first, limits[-1])
        for leaf in range(0, min(block_size, tree.leaf_count - first * block_size), task_size)
    )
    counted_twice = np.zeros((len(tree.wanted), len(limits)), np.int64)
    for shells in map_in_order(count, tasks, workers):
        counted_twice += shells
    return counted_twice // 2


def _within_reach(boxes: Floats, first: int, limit: float) -> list[int]:
    """The boxes, from `first` on, whose squared distance from that one is at most the limit."""
    low, high = boxes[first:, :, 0], boxes[first:, :, 1]
    with np.errstate(over="ignore", invalid="ignore"):
        clearance = np.fmax(np.fmax(low - high[0], low[0] - high), 0)
        nearest = np.cumsum(clearance**2, axis=1)[:, -1]  # in order, so it rounds as distances do
    return (first + np.flatnonzero(nearest <= limit)).tolist()

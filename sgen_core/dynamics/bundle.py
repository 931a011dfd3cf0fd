"""The tangent map for many disturbances at once, one in each lane, through the full weights.

They are made orthonormal as often as the spread of their growths asks, and not once a lap. In
strong chaos a single lap would bury the later ones under the rounding of the first.
"""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..jit import inlined, kernel
from ..models.model import Model
from ..simd import WIDTH, Pack, aligned_zeros, fma, load, store
from .fields import Stretch, fields_along, full_weights, readout_of
from .line import dot

SPREAD = 16.0  # e-folds between the fastest and the slowest in a leg; a float holds 36
MOST_LEGS = 64  # in a lap


def lap_cost(model: Model, count: int) -> float:
    """Nominal nanoseconds, for a lap of one leg."""
    packs, size = math.ceil(count / WIDTH), model.N + 1
    return size * (packs * (size + 2 * (packs + 1) * min(count, WIDTH) / 2) + 30)


def carrier(model: Model, weights: Floats, vectors: Floats) -> Callable[[Stretch], Floats]:
    """Carries orthonormal disturbances through `weights`, and gives ln growth (laps, vectors)."""
    J, readout, vectors = full_weights(model), readout_of(model), vectors.copy()
    rows = np.ascontiguousarray(weights if model.is_ring else weights[:, ::-1])
    leg = 1

    def carry(stretch: Stretch) -> Floats:
        nonlocal leg
        slopes = readout * model.f.slope(fields_along(model, J, stretch))
        slopes = slopes.reshape(-1, model.N + 1, len(readout))
        growth = np.zeros((len(slopes), len(vectors)))
        leg = _laps(rows, model.is_ring, model.rule == "parallel", slopes, leg, vectors, growth)
        return growth

    return carry


@kernel
def _laps(
    rows: Floats,
    is_ring: bool,
    parallel: bool,
    slopes: Floats,
    leg: int,
    vectors: Floats,
    growth: Floats,
) -> int:
    """A leg is the updates until they are next made orthonormal. Returns the last one's length."""
    (count, size), updates = vectors.shape, slopes.shape[1]
    shortest = updates if parallel else math.ceil(updates / MOST_LEGS)
    panel = aligned_zeros((size + updates) * WIDTH).reshape(-1, WIDTH)
    grown = np.zeros(count)
    for lap in range(len(growth)):
        begin = 0
        while begin < updates:
            leg = min(max(leg, shortest), updates)
            end = min(begin + leg, updates)
            for first in range(0, count, WIDTH):
                _deal(vectors[first : first + WIDTH], panel)
                if is_ring:
                    moved = _round_ring(rows, parallel, slopes[lap], begin, end, panel)
                else:
                    moved = _along_line(rows, slopes[lap, begin:end], panel)
                _orthonormalise(moved, first, vectors, grown)
            fastest, slowest = 0.0, 0.0
            for k in range(count):
                growth[lap, k] += grown[k]
                fastest, slowest = max(fastest, grown[k]), min(slowest, grown[k])
            spread = fastest - slowest
            if end - begin == leg or spread > SPREAD:
                leg = int((end - begin) * min(SPREAD / spread, 2.0))
            begin = end
    return leg


@inlined
def _deal(vectors: Floats, panel: Floats) -> None:
    """A row of the panel for each value, and a lane for each vector."""
    for j in range(vectors.shape[1]):
        for lane in range(WIDTH):
            panel[j, lane] = vectors[lane, j] if lane < len(vectors) else 0.0


@inlined
def _weighted_sum(weights: Floats, panel: Floats, first: int) -> Pack:
    """Σ weights[j] × panel[first + j], in two chains so that neither waits for the other."""
    last = len(weights) - 1
    even = (weights[last] if last % 2 == 0 else 0.0) * load(panel, first + last)
    odd = 0 * even
    for j in range(0, last, 2):
        even = fma(weights[np.uint64(j)], load(panel, first + j), even)
        odd = fma(weights[np.uint64(j + 1)], load(panel, first + j + 1), odd)
    return even + odd


@kernel
def _round_ring(
    rows: Floats, parallel: bool, slopes: Floats, begin: int, end: int, panel: Floats
) -> Floats:
    size = len(rows)
    moved = panel[size:] if parallel else panel[:size]
    for i in range(size - 1 - begin, size - 1 - end, -1):
        store(moved, i, slopes[i, 0] * _weighted_sum(rows[i], panel, 0))
    return moved


@kernel
def _along_line(rows: Floats, slopes: Floats, panel: Floats) -> Floats:
    """The hidden units act as one, whose weights are theirs times their slopes."""
    N = rows.shape[1]
    joint = np.empty(N)
    for t in range(len(slopes)):
        joint[:] = 0
        for h in range(len(rows)):
            row, slope = rows[h], slopes[t, h]
            for j in range(N):
                joint[j] += slope * row[j]
        store(panel, N + t, _weighted_sum(joint, panel, t))
    return panel[len(slopes) : len(slopes) + N]


@kernel
def _orthonormalise(panel: Floats, first: int, vectors: Floats, grown: Floats) -> None:
    """Modified Gram–Schmidt, from the panel's lanes into the vectors from `first` on."""
    last = min(first + WIDTH, len(vectors)) - 1
    for k in range(last + 1):
        vector = vectors[k]
        if k >= first:
            for j in range(len(vector)):
                vector[j] = panel[j, k - first]
            length = math.sqrt(dot(vector, vector))
            grown[k] = np.log(length)
            vector *= 1 / length if length else 0.0
        if k < last:
            overlaps = 0 - _weighted_sum(vector, panel, 0)
            for j in range(len(vector)):
                store(panel, j, fma(vector[j], overlaps, load(panel, j)))

"""The tangent map for many disturbances at once, one in each lane, through the full weights.

They are made orthonormal as often as the spread of their growths asks, and not once a lap. In
strong chaos a single lap would bury the later ones under the rounding of the first.
"""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..jit import inlined, kernel, part
from ..models.model import Model
from ..simd import WIDTH, Pack, aligned_zeros, fma, load, store
from .fields import Stretch, fields_along, full_weights, readout_of
from .neuron import ROUNDING, largest_pull
from .orthonormal import four_sums, orthonormalise, project_out

# E-folds between the fastest and the slowest in a leg, of the 36 that a float holds: what is aimed
# at, and beyond which the leg is run again in shorter ones.
SPREAD, WIDEST_SPREAD = 16.0, 24.0
MOST_LEGS = 64  # in a lap


def lap_cost(model: Model, count: int) -> float:
    """Nominal nanoseconds, with as many legs as chaos at a slope of about 1 would ask for."""
    packs, size = math.ceil(count / WIDTH), model.N + 1
    rate = math.log1p(largest_pull(model) ** 2 / (2 * model.N)) / 2
    legs = 1 if model.rule == "parallel" else min(1 + size * rate / SPREAD, size, MOST_LEGS)
    return size * (packs * size + legs * (count * (count / 12 + 2) + 15) + 30)


def carrier(model: Model, weights: Floats, vectors: Floats) -> Callable[[Stretch], Floats]:
    """Carries orthonormal disturbances through `weights`, and gives ln growth (laps, vectors)."""
    J, readout, vectors = full_weights(model), readout_of(model), vectors.copy()
    rows = np.ascontiguousarray(weights if model.is_ring else weights[:, ::-1])
    leg, parallel = 1, model.rule == "parallel"

    def carry(stretch: Stretch) -> Floats:
        nonlocal leg, vectors
        slopes = readout * model.f.slope(fields_along(model, J, stretch))
        slopes = slopes.reshape(-1, model.N + 1, len(readout))
        growth = np.zeros((len(slopes), len(vectors)))
        leg, vectors = _laps(rows, model.is_ring, parallel, slopes, leg, vectors, growth)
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
) -> tuple[int, Floats]:
    """A leg is the updates between two orthonormalisations. Returns its length, and the vectors."""
    (count, size), updates = vectors.shape, slopes.shape[1]
    shortest = updates if parallel else math.ceil(updates / MOST_LEGS)
    panel = aligned_zeros((size + updates) * WIDTH).reshape(-1, WIDTH)
    grown, joint, fresh = np.empty(count), np.empty(size), np.empty((count, size))
    for lap in range(len(growth)):
        begin = 0
        while begin < updates:
            leg = min(max(leg, shortest), updates)
            end = min(begin + leg, updates)
            for first in range(0, count, WIDTH):
                _deal(vectors[first : first + WIDTH], panel)
                moved = panel
                if parallel:
                    moved = panel[size:]
                    _sweep_at_once(rows, slopes[lap], panel, moved)
                elif is_ring:
                    _round_ring(rows, slopes[lap], begin, end, panel)
                else:
                    moved = panel[end - begin :]
                    _along_line(rows, slopes[lap, begin:end], joint, panel)
                project_out(fresh[:first], moved)
                _gather(moved, fresh[first : first + WIDTH])
                orthonormalise(fresh[first : first + WIDTH], grown[first:])
            length, spread = end - begin, _spread(grown)
            if is_ring:  # a shorter leg would still have a unit's one small slope in it
                spread = max(spread - _deepest(slopes[lap, size - end : size - begin]), 0.0)
            if length == leg or spread > SPREAD:
                leg = int(length * min(SPREAD / spread, 2.0))
            if spread < WIDEST_SPREAD or length <= shortest:
                vectors, fresh, begin = fresh, vectors, end
                for k in range(count):
                    growth[lap, k] += grown[k]
    return leg, vectors


@part
def _spread(grown: Floats) -> float:
    """Counted from no growth at all, so that a lone disturbance cannot overflow either."""
    fastest = slowest = 0.0
    for one in grown:
        if math.isnan(one):
            return math.inf
        fastest, slowest = max(fastest, one), min(slowest, one)
    return fastest - slowest


@part
def _deepest(slopes: Floats) -> float:
    """The e-folds by which the smallest lies below 1."""
    least = 1.0
    for i in range(len(slopes)):
        least = min(least, abs(slopes[i, 0]))
    return -math.log(max(least, ROUNDING))


@part
def _deal(vectors: Floats, panel: Floats) -> None:
    """Spare lanes repeat the first."""
    for j in range(vectors.shape[1]):
        for lane in range(WIDTH):
            panel[j, lane] = vectors[np.uint64(lane if lane < len(vectors) else 0), j]


@part
def _gather(panel: Floats, vectors: Floats) -> None:
    for j in range(vectors.shape[1]):
        for lane in range(len(vectors)):
            vectors[lane, j] = panel[j, lane]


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


@part
def _sweep_at_once(rows: Floats, slopes: Floats, panel: Floats, moved: Floats) -> None:
    spare = len(rows) % 4
    for i in range(spare):
        store(moved, i, slopes[i, 0] * _weighted_sum(rows[i], panel, 0))
    for i in range(spare, len(rows), 4):
        a, b, c, d = four_sums(rows, i, panel)
        store(moved, i, slopes[i, 0] * a)
        store(moved, i + 1, slopes[i + 1, 0] * b)
        store(moved, i + 2, slopes[i + 2, 0] * c)
        store(moved, i + 3, slopes[i + 3, 0] * d)


@part
def _round_ring(rows: Floats, slopes: Floats, begin: int, end: int, panel: Floats) -> None:
    for i in range(len(rows) - 1 - begin, len(rows) - 1 - end, -1):
        store(panel, i, slopes[i, 0] * _weighted_sum(rows[i], panel, 0))


@part
def _along_line(rows: Floats, slopes: Floats, joint: Floats, panel: Floats) -> None:
    """The hidden units act as one, whose `joint` weights are theirs times their slopes."""
    N = rows.shape[1]
    for t in range(len(slopes)):
        joint[:] = 0
        for h in range(len(rows)):
            row, slope = rows[h], slopes[t, h]
            for j in range(N):
                joint[j] += slope * row[j]
        store(panel, N + t, _weighted_sum(joint, panel, t))

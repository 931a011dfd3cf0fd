"""Sorting the pairs of two leaves, of WIDTH vectors each, into the shells between radii.

The boxes of two leaves bound their distances, which settles most radii at once. For the radii
between the bounds, squared distances are compared by their keys, and in full only where those tie.
"""

import numpy as np

from ..arrays import Floats, Integers
from ..jit import inlined, kernel
from ..simd import WIDTH, aligned_zeros, at_most, count_bits, load, store
from .pair_keys import count_up_to, keys_of, marked_keys
from .pair_leaves import Leaves

PAIRS = WIDTH * WIDTH  # of two leaves


def count_shells(
    these: Leaves, those: Leaves, offset: int, has_window: bool, wanted: np.ndarray, limits: Floats
) -> Integers:
    """(dims, limits): the pairs above one squared limit and up to the next, each counted twice.

    Leaf a of `these` would be leaf a + offset of `those`, and is paired with them from there on.
    """
    padded = np.concatenate([np.full(-len(limits) % WIDTH, -1.0), limits])
    limit_keys = keys_of(padded)
    shells = np.zeros((len(wanted), len(padded) + 1), np.int64)
    squares = aligned_zeros(PAIRS)
    keys, marks = aligned_zeros(PAIRS).view(np.int32).reshape(2, PAIRS)
    _count(
        *these, *those, offset, has_window, wanted, padded, limit_keys, squares, keys, marks, shells
    )
    return shells[:, -len(limits) - 1 : -1]


@inlined
def _shell(limits: Floats, square: float) -> int:
    """The first limit that a squared distance does not exceed."""
    shell = len(limits)
    for row in range(len(limits) // WIDTH):
        shell -= count_bits(at_most(square, load(limits, row)))
    return shell


@kernel
def _count(
    coordinates: Floats,
    boxes: Floats,
    places: np.ndarray,
    other_coordinates: Floats,
    other_boxes: Floats,
    other_places: np.ndarray,
    offset: int,
    has_window: bool,
    wanted: np.ndarray,
    limits: Floats,
    limit_keys: np.ndarray,
    squares: Floats,
    keys: np.ndarray,
    marks: np.ndarray,
    shells: Integers,
) -> None:
    dims, largest, apart = len(wanted), limits[len(limits) - 1], 0
    for a in range(len(boxes)):
        itself = a + offset
        for b in range(itself if itself > 0 else 0, len(other_boxes)):
            nearest, farthest, summed = 0.0, 0.0, 0
            # With no window, marks that leave no pair out serve for the next leaf too.
            needs_marks = has_window or b == itself or apart < PAIRS
            times_counted = 1 if b == itself else 2  # a leaf's own pairs come in both orders
            for d in range(dims):
                above = boxes[a, d, 0] - other_boxes[b, d, 1]
                below = other_boxes[b, d, 0] - boxes[a, d, 1]
                clearance, reach = (below, above) if above < below else (above, below)
                nearest += clearance * clearance if clearance > 0 else 0.0
                farthest += reach * reach
                if nearest > largest:
                    break
                if not wanted[d]:
                    continue
                if needs_marks:  # negative, for the pairs that are far enough apart in time
                    place, cutoff = load(other_places, 2 * b), load(other_places, 2 * b + 1)
                    for i in range(places.shape[2]):
                        store(marks, i, (place - places[a, 1, i]) | (places[a, 0, i] - cutoff))
                    apart, needs_marks = count_up_to(marks, -1)[0], False
                inner, shell = _shell(limits, nearest), _shell(limits, farthest)
                if inner < shell:  # add the terms that the squares still lack
                    for k in range(summed, d + 1):
                        column = load(other_coordinates, b * dims + k)
                        for i in range(WIDTH):
                            gap = column - coordinates[a, k, i]
                            row = load(squares, i) + gap * gap if k else gap * gap
                            store(squares, i, row)
                            if k == d:
                                store(keys, i, marked_keys(row, load(marks, i)))
                    summed = d + 1
                left = apart
                while inner < shell:  # peel the shells off, from the outside in
                    limit, key = limits[shell - 1], limit_keys[shell - 1]
                    closer, top = count_up_to(keys, key)
                    if top == key:  # a tie, which the whole squares decide
                        for k in range(PAIRS):
                            closer -= (keys[k] == key) & (squares[k] > limit)
                    shells[d, shell] += times_counted * (left - closer)
                    left, shell = closer, shell - 1
                    while inner < shell and limit_keys[shell - 1] > top:  # an empty shell
                        shell -= 1
                shells[d, shell] += times_counted * left

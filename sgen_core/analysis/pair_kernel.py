"""Sorting the pairs of two leaves, of WIDTH vectors each, into the shells between radii.

The boxes of two leaves bound their distances, which settles most radii at once. For the radii
between the bounds, squared distances are compared by their keys: their first 32 bits, which have
the same order and go twice as fast. Only where a key equals a limit's are all 64 bits compared.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int32, types, uint32

from ..arrays import Floats, Integers
from ..jit import inlined, kernel
from ..simd import WIDTH, PackType, aligned_zeros, at_most, count_bits, intrinsic, load, store
from .pair_leaves import Leaves

PAIRS = WIDTH * WIDTH  # of two leaves


def count_shells(
    these: Leaves, those: Leaves, offset: int, has_window: bool, wanted: np.ndarray, limits: Floats
) -> Integers:
    """(dims, limits): the pairs above one squared limit and up to the next, each counted twice.

    Leaf a of `these` is paired with `those` from a + offset on, which is itself if it is there.
    """
    padded = np.concatenate([np.full(-len(limits) % WIDTH, -1.0), limits])
    limit_keys = (padded.view(np.int64) >> 32).astype(np.int32)
    shells = np.zeros((len(wanted), len(padded) + 1), np.int64)
    squares = aligned_zeros(PAIRS)
    keys, marks = aligned_zeros(PAIRS).view(np.int32).reshape(2, PAIRS)
    _count(
        *these, *those, offset, has_window, wanted, padded, limit_keys, squares, keys, marks, shells
    )
    return shells[:, -len(limits) - 1 : -1]


@intrinsic
def _keys(typing: Any, squares: Any, marks: Any) -> Any:
    """The keys of a pack of squares, but the largest key of all where a mark is not negative."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        wide, narrow = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (64, 32))
        keys = builder.trunc(builder.lshr(builder.bitcast(values[0], wide), wide(32)), narrow)
        keys = builder.or_(keys, builder.not_(builder.ashr(values[1], narrow(31))))
        return builder.and_(keys, narrow(2**31 - 1))  # a NaN may have either sign

    return PackType(types.int32)(squares, marks), generate


@inlined
def _shell(limits: Floats, square: float) -> int:
    """The first limit that a squared distance does not exceed."""
    shell = len(limits)
    for row in range(len(limits) // WIDTH):
        shell -= count_bits(at_most(square, load(limits, row)))
    return shell


@inlined
def _mark(places: np.ndarray, a: int, other_places: np.ndarray, b: int, marks: np.ndarray) -> int:
    """Give a negative mark to each pair that is far enough apart in time, and count those."""
    other, before_other = load(other_places, 2 * b), load(other_places, 2 * b + 1)
    for i in range(WIDTH):
        store(marks, i, (other - places[a, 1, i]) | (places[a, 0, i] - before_other))
    apart = int32(0)
    for k in range(PAIRS):
        apart = int32(apart - (marks[k] >> 31))
    return int(apart)


@inlined
def _within(squares: Floats, keys: np.ndarray, limit: float, key: int) -> tuple[int, int]:
    """How many squares are at most a limit, which has this key; and a key that none exceeds."""
    within, least_room = int32(PAIRS), uint32(2**32 - 1)
    for k in range(PAIRS):
        room = int32(key - keys[k])
        within = int32(within + (room >> 31))  # one less if it is negative
        least_room = uint32(room) if uint32(room) < least_room else least_room
    if least_room == 0:
        for k in range(PAIRS):
            within -= (keys[k] == key) & (squares[k] > limit)
    return int(within), int(key - least_room)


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
                if needs_marks:
                    apart, needs_marks = _mark(places, a, other_places, b, marks), False
                inner, shell = _shell(limits, nearest), _shell(limits, farthest)
                if inner < shell:
                    for k in range(summed, d + 1):
                        column = load(other_coordinates, b * dims + k)
                        for i in range(WIDTH):
                            gap = column - coordinates[a, k, i]
                            row = load(squares, i) + gap * gap if k else gap * gap
                            store(squares, i, row)
                            if k == d:
                                store(keys, i, _keys(row, load(marks, i)))
                    summed = d + 1
                left = apart
                while inner < shell:
                    closer, top = _within(squares, keys, limits[shell - 1], limit_keys[shell - 1])
                    shells[d, shell] += times_counted * (left - closer)
                    left, shell = closer, shell - 1
                    while inner < shell and limit_keys[shell - 1] > top:  # an empty shell
                        shell -= 1
                shells[d, shell] += times_counted * left

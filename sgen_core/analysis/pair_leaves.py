"""Sorting delay vectors into the leaves of a k-d tree, one pack to a leaf.

Only their order is kept. Their coordinates, m times the size of the series, are read from it a
block of leaves at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..jit import kernel
from ..simd import WIDTH
from ..stopping import stop_point

BLOCK_COORDINATES = 2**18
SPAN_SAMPLE = 64  # about this many vectors show which way a part is widest


class Leaves(NamedTuple):
    """A coordinate past the end of the series, or of the last leaf, is infinitely far away."""

    coordinates: Floats  # (leaves, dims, WIDTH)
    boxes: Floats  # (leaves, dims, 2): the least and the greatest
    places: np.ndarray  # (leaves, 2, WIDTH): each vector's place in time, and `before_window`

    def part(self, first: int, count: int) -> "Leaves":
        return Leaves(*(array[first : first + count] for array in self))

    def box(self) -> Floats:
        """(dims, 2): the one round them all."""
        return np.stack([self.boxes[..., 0].min(axis=0), self.boxes[..., 1].max(axis=0)], axis=1)


class Tree:
    """The vectors that start at `starts`, which are in order, for the `wanted` dimensions."""

    def __init__(
        self, x: Floats, starts: Integers, wanted: np.ndarray, delay: int, theiler: int
    ) -> None:
        self._x, self._starts = np.append(x, np.inf), starts
        self._lags = delay * np.arange(len(wanted))
        self.wanted = wanted
        self.leaf_count = math.ceil(len(starts) / WIDTH)
        self.block_size = min(self.leaf_count, BLOCK_COORDINATES // (WIDTH * len(wanted)))
        self.block_count = math.ceil(self.leaf_count / self.block_size)
        # For each vector, how many come before its Theiler window.
        self.before_window = np.searchsorted(starts, starts - theiler).astype(np.int32)
        # A split helps only the embeddings that have its coordinate, so the first count for more.
        self._order = self._sorted(weights=np.cumsum(wanted[::-1])[::-1].astype(float))

    def _sorted(self, weights: Floats) -> Integers:
        """Halve the widest way, at a whole number of leaves, until one leaf is left."""
        order, values = np.arange(len(self._starts)), np.empty(len(self._starts))
        parts = [order]
        while parts:
            part = parts.pop()
            if len(part) > WIDTH:
                stop_point()
                half = (len(part) + WIDTH - 1) // (2 * WIDTH) * WIDTH
                _read_widest(self._x, self._starts, self._lags, weights, part, values)
                part[:] = part[values[: len(part)].argpartition(half)]
                parts += [part[:half], part[half:]]
        return order

    def block(self, number: int) -> Leaves:
        stop_point()
        size = self.block_size * WIDTH
        vectors = self._order[number * size : (number + 1) * size]
        padding = -len(vectors) % WIDTH
        starts = np.append(self._starts[vectors], np.full(padding, len(self._x)))
        coordinates = self._x.take(starts.reshape(-1, 1, WIDTH) + self._lags[:, None], mode="clip")
        boxes = np.stack([coordinates.min(axis=2), coordinates.max(axis=2)], axis=2)
        vectors = np.append(vectors, np.zeros(padding, int)).reshape(-1, WIDTH)
        places = np.stack([vectors, self.before_window[vectors]], axis=1, dtype=np.int32)
        return Leaves(coordinates, boxes, places)


@kernel
def _read_widest(
    x: Floats, starts: Integers, lags: Integers, weights: Floats, part: Integers, values: Floats
) -> None:
    """Fill `values` with the coordinate in which a part has the largest weighted span."""
    end, widest, widest_span = len(x) - 1, 0, -1.0
    for d in range(len(lags)):
        low, high = np.inf, -np.inf
        for k in range(0, len(part), len(part) // SPAN_SAMPLE + 1):
            time = starts[part[k]] + lags[d]
            if time < end:
                low = x[time] if x[time] < low else low
                high = x[time] if x[time] > high else high
        span = (high - low) * weights[d]
        if span > widest_span:
            widest, widest_span = d, span
    for k in range(len(part)):
        time = starts[part[k]] + lags[widest]
        values[k] = x[time if time < end else end]

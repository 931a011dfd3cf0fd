"""How many neighbours single delay vectors have, where a correlation sum gives only their mean."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..jit import kernel
from ..models.streams import Stream, random_stream
from .embedding import delay_vectors

CENTRES, OTHERS = 500, 4000  # the vectors that stand for a whole cloud
CANDIDATES, GAUGES = 20_000, 1200  # for thinning: the vectors chosen from, and those counted
SPARSE = 0.05  # the share of the vectors that are too thinly spread for any to be dropped
PROBES = 100
BENDING = 1.5  # a curved surface leaves its tangent by about this times the distance squared
THINNEST = 1e-6


@dataclass(frozen=True)
class Cloud:
    """The delay vectors of a series from 0 to 1. Neighbours are over `theiler` samples apart."""

    x: Floats
    dims: int
    delay: int
    theiler: int
    seed: int

    @property
    def size(self) -> int:
        return len(self.x) - (self.dims - 1) * self.delay

    def sample(self, count: int, draw: int = 0) -> Integers:
        """The times of up to `count` vectors, at random."""
        stream = random_stream(self.seed, Stream.SAMPLING, draw)
        return stream.choice(self.size, min(count, self.size), replace=False)

    def at(self, times: Integers) -> Floats:
        return delay_vectors(self.x, self.dims, self.delay, times)

    def neighbours(self, centres: Integers, others: Integers, radius: float) -> Integers:
        """How many of the others lie within a radius of each centre."""
        points, columns = self.at(centres).astype("f4"), self.at(others).T.astype("f4", order="C")
        squares, counts = np.empty(len(others), "f4"), np.empty(len(centres), np.int64)
        _count(points, centres, columns, others, self.theiler, radius**2, squares, counts)
        return counts

    def share_with_neighbours(self, radius: float) -> float:
        return float(
            np.mean(self.neighbours(self.sample(CENTRES), self.sample(OTHERS), radius) > 0)
        )

    def unevenness(self, radius: float) -> float:
        """The standard deviation of the number of neighbours, beyond chance, over its mean."""
        times = self.sample(OTHERS)
        counts = self.neighbours(times[:CENTRES], times, radius)
        mean = float(counts.mean())
        return math.sqrt(max(0, counts.var() - mean)) / (mean or 1)

    def thinned(self, radius: float) -> Integers:
        """Times in random order, with crowded places thinned until all are about as dense.

        The chance of keeping a vector has a bound below, so the dimension stays what it was.
        """
        times = self.sample(CANDIDATES)
        crowd = self.neighbours(times, self.sample(GAUGES, 1), radius) + 1
        luck = random_stream(self.seed, Stream.SAMPLING, 2).random(len(times))
        return times[luck * crowd <= np.quantile(crowd, SPARSE)]

    def parting(self, radius: float) -> float:
        """How far the series goes on to differ after the nearest pairs in uncrowded places.

        It is an RMS over the series' own, and small if the vectors hold the whole state.
        """
        stream = random_stream(self.seed, Stream.SAMPLING, 4)
        ahead = stream.integers(min(8 * self.dims * self.delay, self.size // 8), size=PROBES)
        times = self.sample(CANDIDATES // 2)
        times = times[times + ahead.max() < len(self.x)]
        crowd = self.neighbours(times[:OTHERS], times[-CENTRES:], radius)
        centres = times[np.argsort(crowd, kind="stable")[: math.ceil(SPARSE * len(crowd))]]
        nearest = times[self._squares(centres, times).argmin(axis=1)]
        differences = self.x[centres[:, None] + ahead] - self.x[nearest[:, None] + ahead]
        return float(np.median(differences.std(axis=1)) / self.x.std())

    def _squares(self, centres: Integers, others: Integers) -> Floats:
        from scipy.spatial.distance import cdist  # slow to import, and only rhythms need it

        squares = cdist(self.at(centres), self.at(others), "sqeuclidean")
        squares[abs(centres[:, None] - others) <= min(self.theiler, self.size // 16)] = np.inf
        return squares

    def departure(self, dimension: int) -> float:
        """How far the last quarter lies from the surface of the first, over that one's thickness.

        About 1, or less, if the series stays on one surface of this dimension.
        """
        quarter = self.size // 4
        stream = random_stream(self.seed, Stream.SAMPLING, 3)
        surface = stream.choice(quarter, min(quarter, GAUGES), replace=False)
        early = stream.choice(quarter, PROBES)
        thickness, _ = self._heights(early, surface, dimension)
        heights, reach = self._heights(self.size - 1 - early, surface, dimension)
        return float(np.median(heights - BENDING * reach**2) / max(np.median(thickness), THINNEST))

    def _heights(self, times: Integers, surface: Integers, dimension: int) -> tuple[Floats, Floats]:
        """Of each vector: its height above the flat through its neighbours, and their distance."""
        points, known, count = self.at(times), self.at(surface), 4 * dimension
        squares = self._squares(times, surface)
        near = known[np.argpartition(squares, count, axis=1)[:, :count]] - points[:, None]
        middle = near.mean(axis=1)
        across = np.linalg.svd(near - middle[:, None])[2][:, dimension:]
        heights = np.linalg.norm(np.einsum("pij,pj->pi", across, middle), axis=1)
        return heights, np.sqrt(np.square(near).sum(axis=2).mean(axis=1))


@kernel
def _count(
    points: np.ndarray,
    centres: Integers,
    columns: np.ndarray,
    others: Integers,
    window: int,
    limit: float,
    squares: np.ndarray,
    counts: Integers,
) -> None:
    for i in range(len(points)):
        for d in range(len(columns)):
            value = points[i, d]
            for j in range(len(squares)):
                gap = columns[d, j] - value
                squares[j] = squares[j] + gap * gap if d else gap * gap
        within, centre = 0, centres[i]
        for j in range(len(squares)):
            within += (squares[j] <= limit) & (abs(others[j] - centre) > window)
        counts[i] = within

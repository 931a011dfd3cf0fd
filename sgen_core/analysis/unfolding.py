"""The classical evidence on an embedding: mutual information, false neighbours and divergence."""

import numpy as np

from ..arrays import Floats, Integers
from .embedding import delay_vectors

CENTRES = 1500
FALSE_RATIO, FALSE_SIZE = 10, 2  # Kennel, Brown and Abarbanel's two tests
CLOSEST = 1e-3  # standard deviations: ties in a rounded series count as this far apart


def mutual_information(x: Floats, lags: int) -> Floats:
    """Between x(t) and x(t + lag), in bits, for lags from 0. The bins hold equal shares."""
    bins = max(4, round((len(x) / 20) ** 0.5))
    cell = np.searchsorted(np.sort(x), x) * bins // len(x)
    information = np.empty(lags + 1)
    for lag in range(lags + 1):
        pairs = bins * cell[lag:] + cell[: len(x) - lag]
        joint = np.bincount(pairs, minlength=bins**2).reshape(bins, bins) / len(pairs)
        apart, seen = np.outer(joint.sum(axis=1), joint.sum(axis=0)), joint > 0
        information[lag] = joint[seen] @ np.log2(joint[seen] / apart[seen])
    return information


def false_neighbours(x: Floats, dims: int, delay: int, theiler: int) -> float:
    """The share of nearest neighbours in so many dimensions that one more dimension parts."""
    vectors = _vectors(x, dims + 1, delay)
    centres, nearest = _nearest(vectors[:, :-1], theiler)
    gaps = vectors[centres] - vectors[nearest]
    before = np.maximum(np.linalg.norm(gaps[:, :-1], axis=1), CLOSEST * x.std())
    jumps = abs(gaps[:, -1]) > FALSE_RATIO * before
    return float(np.mean(jumps | (np.linalg.norm(gaps, axis=1) > FALSE_SIZE * x.std())))


def divergence(x: Floats, dims: int, delay: int, theiler: int, leads: int) -> Floats:
    """The mean ln of the distance between nearest neighbours, 0 to `leads` samples on.

    This is Rosenstein's curve. Distances are RMS over the coordinates, in standard deviations.
    """
    vectors = _vectors(x / x.std(), dims, delay)
    centres, nearest = _nearest(vectors[: len(vectors) - leads], theiler)
    squares = (
        np.square(vectors[centres + lead] - vectors[nearest + lead]).mean(axis=1)
        for lead in range(leads + 1)
    )
    return np.array([np.log(square + CLOSEST**2).mean() / 2 for square in squares])


def _vectors(x: Floats, dims: int, delay: int) -> Floats:
    return delay_vectors(x, dims, delay, np.arange(len(x) - (dims - 1) * delay))


def _nearest(vectors: Floats, theiler: int) -> tuple[Integers, Integers]:
    """Some vectors' times, and those of their nearest neighbours over `theiler` samples away."""
    from scipy.spatial import KDTree  # slow to import

    centres = np.random.default_rng(0).permutation(len(vectors))[:CENTRES]
    found = KDTree(vectors).query(vectors[centres], 2 * theiler + 2)[1]
    first = np.argmax(abs(found - centres[:, None]) > theiler, axis=1)
    return centres, found[np.arange(len(centres)), first]

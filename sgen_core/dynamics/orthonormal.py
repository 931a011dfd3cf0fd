"""Keeping disturbances orthonormal: one by one, or with one in each lane of a panel.

A panel has a row for each value of the state, and a lane for each disturbance.
"""

import math

import numpy as np

from ..arrays import Floats
from ..jit import inlined, kernel, part
from ..simd import Pack, fma, load, store
from .line import dot


@kernel
def orthonormalise(vectors: Floats, growth: Floats) -> None:
    """Modified Gram–Schmidt. A disturbance that has vanished has grown by −∞.

    One that has overflowed is NaN from then on.
    """
    for k in range(len(vectors)):
        vector = vectors[k]
        for before in range(k):
            earlier = vectors[before]
            overlap = dot(earlier, vector)
            for i in range(len(vector)):
                vector[i] -= overlap * earlier[i]
        length = math.sqrt(dot(vector, vector))
        length = length if length < math.inf else math.nan
        growth[k], scale = np.log(length), 1 / length if length else 0.0
        for i in range(len(vector)):
            vector[i] *= scale


@inlined
def four_sums(rows: Floats, first: int, panel: Floats) -> tuple[Pack, Pack, Pack, Pack]:
    """Σ_j rows[i, j] × panel[j] for four rows, which share the reading of the panel."""
    four = rows[first : first + 4]
    a = b = c = d = 0 * load(panel, 0)
    for j in range(rows.shape[1]):
        x = load(panel, j)
        a, b = fma(four[0, j], x, a), fma(four[1, j], x, b)
        c, d = fma(four[2, j], x, c), fma(four[3, j], x, d)
    return a, b, c, d


@part
def project_out(vectors: Floats, panel: Floats) -> None:
    """Take orthonormal vectors out of a panel's, four at a time.

    Each overlap is corrected for the rounding among the four, which makes this as stable as taking
    them out in turn.
    """
    for first in range(0, len(vectors), 4):
        p, q, r, s = vectors[first], vectors[first + 1], vectors[first + 2], vectors[first + 3]
        a, b, c, d = four_sums(vectors, first, panel)
        b -= dot(q, p) * a
        c -= dot(r, p) * a + dot(r, q) * b
        d -= dot(s, p) * a + dot(s, q) * b + dot(s, r) * c
        for j in range(len(p)):
            store(panel, j, load(panel, j) - fma(p[j], a, fma(q[j], b, fma(r[j], c, s[j] * d))))

"""Kernels for a ring of N + 1 units: S_i ← tanh(β Σ_j J_ij S_j) + η_i, for i from N + 1 down to 1.

The sequential rule uses each new value at once; the parallel rule uses only the last sweep's.
`values` holds the state in its first row and a sweep's noise in each later one. A kernel adds the
output to that noise in place, which leaves the stored states there.
"""

import numpy as np

from ..arrays import Complexes, Floats, Integers
from ..jit import kernel
from .elementary import tanh
from .line import dot


@kernel
def advance_modes(
    turn: Complexes,
    drive: Complexes,
    first_mode: Integers,
    parallel: bool,
    values: Floats,
    output: Floats,
) -> None:
    """O(N × modes) a sweep. `turn` is z = exp(2πiK/N) and `drive` is β c, a row for each unit.

    Unit i's field is Re(β c Z) with Z = Σ_{d=1..N} z^d S_{i+d}, which slides from unit to unit.
    The sums are rebuilt every sweep, or their rounding would act as a mode that never decays.
    """
    N = values.shape[1] - 1
    sums = np.empty_like(turn)
    for t in range(len(output)):
        old, new, out = values[t], values[t + 1], output[t]
        for m in range(len(turn)):
            total = 0j
            for j in range(N - 1, -1, -1):
                total = turn[m] * (total + old[j])
            sums[m] = total
        for i in range(N, -1, -1):
            field = 0.0
            for g in range(drive.shape[1]):
                field += (drive[i, g] * sums[first_mode[i] + g]).real
            if parallel:
                out[i], entering = field, old[i]
            else:
                out[i] = tanh(field)
                new[i] = entering = new[i] + out[i]
            change = entering - old[i - 1]
            for m in range(len(turn)):
                sums[m] = turn[m] * (sums[m] + change)
        if parallel:
            for i in range(N + 1):
                out[i] = tanh(out[i])
                new[i] += out[i]


@kernel
def advance_dense(J: Floats, beta: float, parallel: bool, values: Floats, output: Floats) -> None:
    """O(N²) a sweep."""
    for t in range(len(output)):
        state = values[t].copy()
        for i in range(len(state) - 1, -1, -1):
            output[t, i] = tanh(beta * dot(J[i], state))
            values[t + 1, i] += output[t, i]
            if not parallel:
                state[i] = values[t + 1, i]

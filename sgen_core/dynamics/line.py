"""Kernels for a delay line: S^t = Σ_h w_h tanh(β Σ_j J^h_j S^(t−j)) + η^t.

`values` holds N past values, oldest first, and then the noise of each step to come. A kernel adds
the output to that noise in place, which leaves the stored series there.
"""

from ..arrays import Complexes, Floats
from ..jit import kernel, reordering_kernel
from ..simd import fma
from .elementary import lone_tanh

# Left alone, rounding in the sliding sums would act as a mode that never decays.
LAPS_BETWEEN_REBUILDS = 8


@kernel
def advance_modes(
    turn: Complexes, drive: Complexes, readout: Floats, values: Floats, output: Floats
) -> None:
    """O(modes) a step. `turn` is z = exp(2πiK/N) and `drive` is β c, grouped by hidden unit.

    The field is Re(β c Z) with the sliding sum Z = Σ_j z^j S^(t−j). Each step must wait for the one
    before, so the newest value is kept out of the sums and enters the field last.
    """
    N = len(values) - len(output)
    modes_per_unit = len(turn) // len(readout)
    drive = drive * turn
    newest_weight = drive.real.copy().reshape(len(readout), modes_per_unit).sum(axis=1)
    older = turn.copy()  # Σ_{j=2..N} z^(j−1) S^(t−j)
    span = max(LAPS_BETWEEN_REBUILDS * N, 256)
    for begin in range(0, len(output), span):
        older[:] = 0
        for t in range(begin, begin + N - 1):
            for m in range(len(turn)):
                older[m] = turn[m] * (older[m] + values[t])
        newest = values[begin + N - 1]
        for t in range(begin, min(begin + span, len(output))):
            oldest, total = values[t], 0.0
            for h in range(len(readout)):
                field = 0.0
                for m in range(h * modes_per_unit, (h + 1) * modes_per_unit):
                    field += (drive[m] * older[m]).real
                    older[m] = turn[m] * (older[m] + newest) - oldest
                total = fma(readout[h], lone_tanh(fma(newest_weight[h], newest, field)), total)
            output[t] = total
            values[t + N] = newest = total + values[t + N]


@reordering_kernel
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def advance_dense(drive: Floats, values: Floats, output: Floats) -> None:
    """O(N) a step. `drive` is β J, with the weight of the oldest value first."""
    N = len(drive)
    for t in range(len(output)):
        output[t] = lone_tanh(dot(drive, values[t : t + N]))
        values[t + N] += output[t]

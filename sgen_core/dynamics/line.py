"""Kernels for a delay line: S^t = Σ_h w_h f(β Σ_j J^h_j S^(t−j) + forcing) + η^t.

`values` holds N past values, oldest first, and then the noise of each step to come. A kernel adds
the output to that noise in place, which leaves the stored series there.
"""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Complexes, Floats
from ..jit import kernel, reordering_kernel
from ..models.transfer import Transfer
from ..models.wiring import DenseLayer, ModeLine, waves
from ..simd import WIDTH, fma, load, total
from .neuron import respond, respond_soon

# Left alone, rounding in the sliding sums would act as a mode that never decays.
LAPS_BETWEEN_REBUILDS = 8


class Modes(NamedTuple):
    """A line of modes as the kernels read it, grouped by hidden unit."""

    turn: Complexes  # z = exp(2πiK/N)
    coupling: Complexes  # β c
    ahead: Complexes  # β c z
    newest_weight: Floats  # of each hidden unit
    readout: Floats

    @classmethod
    def of(cls, line: ModeLine, beta: float) -> Self:
        z, c = waves(line.K, line.N, 1), beta * line.coefficient
        # In real arithmetic and in order, so that no CPU's fused operations change the last bit.
        real, imag = c.real * z.real - c.imag * z.imag, c.real * z.imag + c.imag * z.real
        newest_weight = real.reshape(len(line.readout), -1).cumsum(axis=1)[:, -1].copy()
        return cls(z, c, real + 1j * imag, newest_weight, line.readout)


@kernel
def slide_modes(modes: Modes, f: Transfer, values: Floats, output: Floats) -> None:
    """O(modes) a step.

    The field is Re(β c Z) with the sliding sum Z = Σ_j z^j S^(t−j). Each step must wait for the one
    before, so the newest value is kept out of the sums and enters the field last.
    """
    turn, _, ahead, newest_weight, readout = modes
    N = len(values) - len(output)
    modes_per_unit = len(turn) // len(readout)
    older = np.empty(len(turn), np.complex128)  # Σ_{j=2..N} z^(j−1) S^(t−j)
    span = max(LAPS_BETWEEN_REBUILDS * N, 256)
    for begin in range(0, len(output), span):
        older[:] = 0
        for t in range(begin, begin + N - 1):
            for m in range(len(turn)):
                older[m] = turn[m] * (older[m] + values[t])
        newest = values[begin + N - 1]
        for t in range(begin, min(begin + span, len(output))):
            oldest, summed = values[t], 0.0
            for h in range(len(readout)):
                field = output[t]
                for m in range(h * modes_per_unit, (h + 1) * modes_per_unit):
                    field += (ahead[m] * older[m]).real
                    older[m] = turn[m] * (older[m] + newest) - oldest
                field = fma(newest_weight[h], newest, field)
                summed = fma(readout[h], respond_soon(f, field, t), summed)
            output[t] = summed
            values[t + N] = newest = summed + values[t + N]


@kernel
def advance_modes(modes: Modes, f: Transfer, time: int, values: Floats, output: Floats) -> None:
    """As `slide_modes`, with rounding that does not depend on where a run was interrupted.

    Chaos would magnify such a difference. So the clock is cut into laps of N steps, and a field has
    two parts that only ever grow: what is left of the last lap, summed backwards, and this lap.
    """
    turn, coupling, ahead, newest_weight, readout = modes
    N, hidden = len(values) - len(output), len(readout)
    modes_per_unit = len(turn) // hidden
    left, older = np.empty((hidden, N)), np.empty(len(turn), np.complex128)
    for lap in range(-(time % N), len(output), N):
        begin = max(lap, 0)
        left[:] = 0
        for m in range(len(turn)):
            cos, sin, x, y, own = turn[m].real, -turn[m].imag, 0.0, 0.0, left[m // modes_per_unit]
            for slot in range(N - 1, begin - lap - 1, -1):
                x, y = fma(cos, x, fma(-sin, y, values[lap + slot])), fma(sin, x, cos * y)
                own[slot] += coupling[m].real * x - coupling[m].imag * y
        older[:], newest = 0, 0.0
        for t in range(lap, begin):
            for m in range(len(turn)):
                older[m] = turn[m] * (older[m] + newest)
            newest = values[t + N]
        for t in range(begin, min(lap + N, len(output))):
            summed = 0.0
            for h in range(hidden):
                field = output[t] + left[h, t - lap]
                for m in range(h * modes_per_unit, (h + 1) * modes_per_unit):
                    field += (ahead[m] * older[m]).real
                    older[m] = turn[m] * (older[m] + newest)
                field = fma(newest_weight[h], newest, field)
                summed = fma(readout[h], respond_soon(f, field, t), summed)
            output[t] = summed
            values[t + N] = newest = summed + values[t + N]


@reordering_kernel
def dot(a: Floats, b: Floats) -> float:
    summed = 0.0
    for i in range(len(a)):
        summed += a[i] * b[i]
    return summed


@kernel
def advance_dense(coupling: Floats, f: Transfer, values: Floats, output: Floats) -> None:
    """O(N) a step. `coupling` is β J, with the weight of the oldest value first."""
    N = len(coupling)
    for t in range(len(output)):
        output[t] = respond_soon(f, dot(coupling, values[t : t + N]) + output[t], t)
        values[t + N] += output[t]


class PackedLayer(NamedTuple):
    """A layer as the kernel reads it: a hidden unit in each lane, padded with silent ones."""

    coupling: Floats  # β J as (N, hidden), with the weights of the oldest value first
    biases: Floats
    readout: Floats
    offset: float

    @classmethod
    def of(cls, layer: DenseLayer, beta: float) -> Self:
        rows = np.vstack([beta * layer.J.T[::-1], layer.biases, layer.readout])
        rows = np.ascontiguousarray(np.pad(rows, ((0, 0), (0, -len(layer.J) % WIDTH))))
        return cls(rows[:-2], rows[-2], rows[-1], float(layer.offset))


@kernel
def advance_layer(layer: PackedLayer, f: Transfer, values: Floats, output: Floats) -> None:
    """O(N × hidden) a step."""
    coupling, biases, readout, offset = layer
    N, packs = len(coupling), len(biases) // WIDTH
    for t in range(len(output)):
        terms = 0 * load(readout, 0)
        for pack in range(packs):
            fields = load(biases, pack) + output[t]
            for j in range(N):
                fields = fma(load(coupling, j * packs + pack), values[t + j], fields)
            terms = fma(load(readout, pack), respond(f, fields, t), terms)
        output[t] = offset + total(terms)
        values[t + N] += output[t]

"""Kernels for a ring of N + 1 units: S_i ← f(β Σ_j J_ij S_j + forcing) + η_i, from the last down.

The sequential rule uses each new value at once; the parallel rule uses only the last sweep's.
`values` holds the state in its first row and a sweep's noise in each later one. A kernel adds the
output to that noise in place, which leaves the stored states there.

A kernel overwrites the forcing in `fields` with the whole fields. They and `output` have a row for
each sweep, and may be one array. Slopes as the response serve every sweep alike.
"""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Integers
from ..jit import kernel, part
from ..models.wiring import FEW_MODES, ModeRing, waves
from ..simd import WIDTH, aligned_zeros, fma, load, store, total
from .convolution import turned
from .line import dot
from .neuron import Response, respond


class PackedModes(NamedTuple):
    """A ring of modes as the kernel reads it. Lists read in packs are padded with zeros."""

    cos: Floats  # of z = exp(2πiK/N)
    sin: Floats
    real: Floats  # of the conjugate of β c z, a row for each unit
    imag: Floats
    newest: Floats  # each unit's weight for the one updated just before it
    first: Integers  # the mode that each row starts at

    @classmethod
    def of(cls, ring: ModeRing, beta: float) -> Self:
        turn = waves(ring.K, ring.N, 1)
        own = ring.first_mode[:, None] + np.arange(ring.coefficient.shape[1])
        coupling = beta * ring.coefficient * turn[own]
        first = ring.first_mode
        if own.shape[1] > FEW_MODES:
            first = first // WIDTH * WIDTH  # so that a row's packs are those that hold the sums
        places = own - first[:, None]
        real, imag = np.zeros((2, len(own), _room(places.max() + 1)))
        np.put_along_axis(real, places, coupling.real, axis=1)
        np.put_along_axis(imag, places, -coupling.imag, axis=1)
        cos, sin = np.zeros((2, _room(len(turn))))
        cos[: len(turn)], sin[: len(turn)] = turn.real, turn.imag
        return cls(cos, sin, real, imag, coupling.real.sum(axis=1), first)


def _room(count: int) -> int:
    return count + (-count % WIDTH if count > FEW_MODES else 0)


@part
def _one_sum(z: complex, values: Floats, lanes: Floats) -> complex:
    """Σ z^d values[d]. Too few modes to fill a pack, so its lanes share the terms instead."""
    stride = z
    for _ in range(WIDTH - 1):
        stride *= z
    packs, left = divmod(len(values), WIDTH)
    for lane in range(WIDTH):
        lanes[0, lane], lanes[1, lane] = values[packs * WIDTH + lane] if lane < left else 0.0, 0.0
    u, v = load(lanes, 0), load(lanes, 1)
    for pack in range(packs - 1, -1, -1):
        u, v = turned(stride.real, stride.imag, u, v)
        u += load(values, pack)
    store(lanes, 0, u)
    store(lanes, 1, v)
    result = 0j
    for lane in range(WIDTH - 1, -1, -1):
        result = z * result + complex(lanes[0, lane], lanes[1, lane])
    return result


@part
def _rebuild(cos: Floats, sin: Floats, state: Floats, x: Floats, y: Floats, lanes: Floats) -> None:
    """x + iy = Σ_{d=1..N−1} z^d S_d, by Horner's rule."""
    for m in range(len(cos) if len(cos) <= FEW_MODES else 0):
        one = _one_sum(complex(cos[m], sin[m]), state[:-1], lanes) - state[0]
        x[m], y[m] = one.real, one.imag
    for pack in range(len(cos) // WIDTH):
        c, s = load(cos, pack), load(sin, pack)
        u = v = 0 * c
        for j in range(len(state) - 2, 0, -1):
            u, v = turned(c, s, u + state[j], v)
        store(x, pack, u)
        store(y, pack, v)


@kernel
def advance_modes(
    modes: PackedModes,
    parallel: bool,
    response: Response,
    values: Floats,
    fields: Floats,
    output: Floats,
) -> None:
    """O(N × modes) a sweep. Unit i's field is Re(β c Z), and Z = Σ_d z^d S_{i+d} slides with i.

    Each unit must wait for the one before, so that one's value is kept out of the sums and enters
    last. The sums are rebuilt every sweep, or their rounding would be a mode that never decays.
    """
    cos, sin, real, imag, newest_weight, first = modes
    own = real.shape[1]
    x, y = aligned_zeros(len(cos) + WIDTH), aligned_zeros(len(cos) + WIDTH)
    lanes = np.empty((2, WIDTH))
    for t in range(len(output)):
        old, new, whole, out = values[t], values[t + 1], fields[t], output[t]
        _rebuild(cos, sin, old, x, y, lanes)
        newest = old[0]
        for i in range(len(old) - 1, -1, -1):
            field = whole[i]
            if own <= FEW_MODES:
                for g in range(own):
                    at = np.uint64(first[i] + g)
                    field = fma(real[i, g], x[at], fma(imag[i, g], y[at], field))
            else:
                terms = 0 * load(cos, 0)
                for pack in range(own // WIDTH):
                    row, sums = i * (own // WIDTH) + pack, first[i] // WIDTH + pack
                    terms = fma(load(real, row), load(x, sums), terms)
                    terms = fma(load(imag, row), load(y, sums), terms)
                field += total(terms)
            leaving = old[i - 1]
            for m in range(len(cos) if len(cos) <= FEW_MODES else 0):
                a, y[m] = turned(cos[m], sin[m], x[m] + newest, y[m])
                x[m] = a - leaving
            for pack in range(len(cos) // WIDTH):
                u, v = turned(
                    load(cos, pack), load(sin, pack), load(x, pack) + newest, load(y, pack)
                )
                store(x, pack, u - leaving)
                store(y, pack, v)
            whole[i] = field = fma(newest_weight[i], newest, field)
            if parallel:
                newest = old[i]
            else:
                out[i] = value = respond(response, field, i)
                new[i] = newest = new[i] + value
        if parallel:
            for i in range(len(old)):
                out[i] = whole[i]
            for i in range(len(old)):
                out[i] = respond(response, out[i], i)
                new[i] += out[i]


@kernel
def advance_dense(
    J: Floats,
    beta: float,
    parallel: bool,
    response: Response,
    values: Floats,
    fields: Floats,
    output: Floats,
) -> None:
    """O(N²) a sweep."""
    seen = np.empty(len(J))
    for t in range(len(output)):
        for i in range(len(J)):
            seen[i] = values[t, i]
        for i in range(len(J) - 1, -1, -1):
            fields[t, i] += beta * dot(J[i], seen)
            output[t, i] = respond(response, fields[t, i], i)
            values[t + 1, i] += output[t, i]
            if not parallel:
                seen[i] = values[t + 1, i]

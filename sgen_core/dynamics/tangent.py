"""Small disturbances carried along a trajectory by the tangent map (Benettin and others, 1980).

Time passes in laps of N + 1 updates: a sweep of a ring, or that many steps of a line. After each
lap the disturbances are made orthonormal again, and the logarithm of each one's growth is kept.
That is quick, but rounding sets a floor under the growth; `steep` reaches below it.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ..arrays import Complexes, Floats
from ..jit import inlined, kernel
from ..models.model import Model
from ..models.wiring import DenseLine, DenseRing, ModeLine, ModeRing, waves
from .elementary import tanh
from .line import dot
from .ring import PackedModes, sweep_dense, sweep_modes

DIGITS = 16  # of a float
ROUNDING = 10.0**-DIGITS  # the error of a slope found from tanh, and the least one used

# From a state, and the whole laps of series and output after it: ln growth, a row for each lap.
Carrier = Callable[[Floats, Floats, Floats], Floats]


def lap_samples(model: Model) -> int:
    return 1 if model.is_ring else model.N + 1


def carrier(model: Model, vectors: Floats) -> Carrier:
    """Carries orthonormal disturbances, starting from these."""
    kernel_of_model, vectors = _bind_kernel(model), vectors.copy()

    def carry(before: Floats, series: Floats, output: Floats) -> Floats:
        output = output.reshape(-1, model.N + 1)
        growth = np.empty((len(output), len(vectors)))
        # A hidden layer's slopes cannot be read from its summed output.
        from_series = isinstance(model.wiring, ModeLine)
        path = np.concatenate([before, series]) if from_series else _slope(output)
        kernel_of_model(path, vectors, growth)
        return growth

    return carry


def above_floor(model: Model, growth: Floats, digits: int = DIGITS) -> int:
    """How many of the leading disturbances grew clear of rounding, in every lap.

    An error can be handed on from one lap to the next, so a disturbance must also stay above
    half of the floor's depth, bar a rare dip.
    """
    if not (pull := _largest_pull(model)):
        return growth.shape[1]
    depth = math.log(max(pull, 1)) - digits * math.log(10)
    relative = growth - np.maximum(growth.max(axis=1, keepdims=True), math.log(min(pull, 1)))
    clear = (relative.min(axis=0) > depth + 8) & (np.mean(relative < depth / 2 + 2, axis=0) < 0.01)
    return int(np.cumprod(clear).sum())


def _largest_pull(model: Model) -> float:
    """About the largest field that a disturbance of length 1 can cause."""
    match model.wiring:
        case DenseLine(J) | DenseRing(J):
            return model.beta * math.sqrt(np.einsum("...j,...j", J, J).max())
        case modes:
            return model.beta * math.sqrt(model.N * np.sum(abs(modes.coefficient) ** 2, -1).max())


def _bind_kernel(model: Model) -> Callable[[Floats, Floats, Floats], None]:
    beta, parallel = model.beta, model.rule == "parallel"
    match model.wiring:
        case DenseLine(J):
            return partial(_along_dense_line, beta * J[::-1])
        case DenseRing(J):
            return partial(_round_dense_ring, J, beta, parallel)
        case ModeLine(N, K, coefficient, readout=readout):
            return partial(_along_mode_line, waves(K, N, 1), beta * coefficient, readout)
        case ModeRing() as modes:
            return partial(_round_mode_ring, PackedModes.of(modes, beta), parallel)
    raise TypeError(f"no kernel advances {type(model.wiring).__name__}")


@inlined
def _slope(output: Floats) -> Floats:
    return np.maximum(1 - output * output, ROUNDING)


@kernel
def orthonormalise(vectors: Floats, growth: Floats) -> None:
    """Modified Gram–Schmidt. A disturbance that has vanished has grown by −∞."""
    for k, vector in enumerate(vectors):
        for earlier in vectors[:k]:
            overlap = dot(earlier, vector)
            for i in range(len(vector)):
                vector[i] -= overlap * earlier[i]
        length = math.sqrt(dot(vector, vector))
        growth[k] = np.log(length)
        vector *= 1 / length if length else 0.0


@kernel
def _round_mode_ring(
    modes: PackedModes, parallel: bool, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    for lap in range(len(growth)):
        for vector in vectors:
            sweep_modes(modes, parallel, vector.copy(), np.zeros_like(vector), vector, slopes[lap])
        orthonormalise(vectors, growth[lap])


@kernel
def _round_dense_ring(
    J: Floats, beta: float, parallel: bool, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    for lap in range(len(growth)):
        for vector in vectors:
            sweep_dense(J, beta, parallel, vector, np.zeros_like(vector), vector, slopes[lap])
        orthonormalise(vectors, growth[lap])


@kernel
def _along_dense_line(drive: Floats, slopes: Floats, vectors: Floats, growth: Floats) -> None:
    N = len(drive)
    values = np.empty(2 * N + 1)
    for lap in range(len(growth)):
        for vector in vectors:
            values[:N] = vector
            for t in range(N + 1):
                values[t + N] = slopes[lap, t] * dot(drive, values[t : t + N])
            vector[:] = values[N + 1 :]
        orthonormalise(vectors, growth[lap])


@kernel
def _along_mode_line(
    turn: Complexes,
    drive: Complexes,
    readout: Floats,
    series: Floats,
    vectors: Floats,
    growth: Floats,
) -> None:
    N = vectors.shape[1]
    slopes, values = np.empty((N + 1, len(readout))), np.empty(2 * N + 1)
    for lap in range(len(growth)):
        _lap_of_modes(turn, drive, readout, series[lap * (N + 1) :], slopes, False)
        for vector in vectors:
            values[:N] = vector
            _lap_of_modes(turn, drive, readout, values, slopes, True)
            vector[:] = values[N + 1 :]
        orthonormalise(vectors, growth[lap])


@kernel
def _lap_of_modes(
    turn: Complexes, drive: Complexes, readout: Floats, values: Floats, slopes: Floats, extend: bool
) -> None:
    """Find the hidden units' slopes along known values; or, with them, extend a disturbance."""
    N, modes_per_unit = len(slopes) - 1, len(turn) // len(readout)
    sums = np.zeros_like(turn)
    for t in range(N):
        for m in range(len(turn)):
            sums[m] = turn[m] * (sums[m] + values[t])
    for t in range(N + 1):
        response = 0.0
        for h in range(len(readout)):
            field = 0.0
            for m in range(h * modes_per_unit, (h + 1) * modes_per_unit):
                field += (drive[m] * sums[m]).real
            if extend:
                response += slopes[t, h] * field
            else:
                slopes[t, h] = readout[h] * _slope(tanh(field))
        if extend:
            values[t + N] = response
        for m in range(len(turn)):
            sums[m] = turn[m] * (sums[m] + (values[t + N] - values[t]))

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
from ..jit import kernel, part
from ..models.model import Model
from ..models.wiring import DenseLayer, DenseLine, DenseRing, ModeLine, ModeRing, waves
from . import bundle, ring
from .fields import Stretch, fields_along, full_weights
from .large import LargeKernel, large_kernel
from .line import dot
from .neuron import DIGITS, forcing, largest_pull, tanh_slope
from .orthonormal import orthonormalise
from .ring import PackedModes

Carrier = Callable[[Stretch], Floats]  # gives ln growth, a row for each lap


def lap_samples(model: Model) -> int:
    return 1 if model.is_ring else model.N + 1


def carrier(model: Model, vectors: Floats) -> Carrier:
    """Carries orthonormal disturbances, starting from these."""
    if isinstance(model.wiring, DenseLayer):
        return bundle.carrier(model, full_weights(model), vectors)
    kernel_of_model, vectors = _bind_kernel(model), vectors.copy()

    def carry(stretch: Stretch) -> Floats:
        growth = np.empty((stretch.output.size // (model.N + 1), len(vectors)))
        kernel_of_model(_slopes(model, stretch), vectors, growth)
        return growth

    return carry


def _slopes(model: Model, stretch: Stretch) -> Floats:
    """(laps, updates); of a line of modes (laps, updates, hidden), and times the output weights."""
    if isinstance(line := model.wiring, ModeLine):
        fields = _hidden_fields(model, line, stretch)
        is_tanh = model.transfer == "tanh"
        return line.readout * (tanh_slope(np.tanh(fields)) if is_tanh else model.f.slope(fields))
    if model.transfer == "tanh":
        return tanh_slope(stretch.output.reshape(-1, model.N + 1))
    return model.f.slope(_fields(model, stretch)).reshape(-1, model.N + 1)


def _hidden_fields(model: Model, line: ModeLine, stretch: Stretch) -> Floats:
    time, before, series, _ = stretch
    fields = np.empty((len(series) // (model.N + 1), model.N + 1, len(line.readout)))
    turn, coupling = waves(line.K, line.N, 1), model.beta * line.coefficient
    _fields_of_modes(turn, coupling, np.concatenate([before, series]), fields)
    return fields + forcing(model, time, len(series)).reshape(len(fields), -1, 1)


def _fields(model: Model, stretch: Stretch) -> Floats:
    """With slopes of 0 a kernel adds nothing to the known values, and only finds their fields."""
    time, before, series, _ = stretch
    values = np.append(before, series).reshape(-1, *series.shape[1:])
    fields = np.repeat(forcing(model, time, len(series)), series[0].size).reshape(series.shape)
    flat, unused = np.zeros(series.size), np.empty_like(fields)
    if advance := large_kernel(model):
        advance(flat, time, values, fields, unused)
    elif isinstance(model.wiring, ModeRing):
        modes = PackedModes.of(model.wiring, model.beta)
        ring.advance_modes(modes, model.rule == "parallel", flat, values, fields, unused)
    else:
        fields = fields_along(model, full_weights(model), stretch)
    return fields


def above_floor(model: Model, growth: Floats, digits: int = DIGITS) -> int:
    """How many of the leading disturbances grew clear of rounding, in every lap.

    An error can be handed on from one lap to the next, so a disturbance must also stay above
    half of the floor's depth, bar a rare dip.
    """
    if model.f.jumps or not (pull := largest_pull(model)):  # nothing is carried at all
        return growth.shape[1]
    depth = math.log(max(pull, 1)) - digits * math.log(10)
    relative = growth - np.maximum(growth.max(axis=1, keepdims=True), math.log(min(pull, 1)))
    clear = (relative.min(axis=0) > depth + 8) & (np.mean(relative < depth / 2 + 2, axis=0) < 0.01)
    return int(np.cumprod(clear).sum())


def _bind_kernel(model: Model) -> Callable[[Floats, Floats, Floats], None]:
    beta, parallel = model.beta, model.rule == "parallel"
    if advance := large_kernel(model):
        return partial(_of_large, advance, (-1, model.N + 1) if model.is_ring else (-1,))
    match model.wiring:
        case DenseLine(J):
            return partial(_along_dense_line, beta * J[::-1])
        case DenseRing(J):
            return partial(_round_dense_ring, J, beta, parallel)
        case ModeLine(N, K, coefficient):
            return partial(_along_mode_line, waves(K, N, 1), beta * coefficient)
        case ModeRing() as modes:
            return partial(_round_mode_ring, PackedModes.of(modes, beta), parallel)
    raise TypeError(f"no kernel advances {type(model.wiring).__name__}")


def _of_large(
    advance: LargeKernel, shape: tuple[int, ...], slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    """A lap is long enough here for the loop round it to be in Python."""
    for lap, its_slopes in enumerate(slopes):
        for vector in vectors:
            fields = np.zeros_like(its_slopes)
            values = np.append(vector, fields)
            advance(its_slopes, 0, values.reshape(shape), *2 * [fields.reshape(shape)])
            vector[:] = values[-len(vector) :]
        orthonormalise(vectors, growth[lap])


@kernel
def _round_mode_ring(
    modes: PackedModes, parallel: bool, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    values, fields = np.empty((2, vectors.shape[1])), np.empty((1, vectors.shape[1]))
    for lap in range(len(growth)):
        for k in range(len(vectors)):
            _set_out(vectors[k], values, fields)
            ring.advance_modes(modes, parallel, slopes[lap], values, fields, vectors[k : k + 1])
        orthonormalise(vectors, growth[lap])


@kernel
def _round_dense_ring(
    J: Floats, beta: float, parallel: bool, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    values, fields = np.empty((2, vectors.shape[1])), np.empty((1, vectors.shape[1]))
    for lap in range(len(growth)):
        for k in range(len(vectors)):
            _set_out(vectors[k], values, fields)
            ring.advance_dense(J, beta, parallel, slopes[lap], values, fields, vectors[k : k + 1])
        orthonormalise(vectors, growth[lap])


@part
def _set_out(vector: Floats, values: Floats, fields: Floats) -> None:
    """For one sweep from a disturbance, which gets no noise and no forcing."""
    for i in range(len(vector)):
        values[0, i], values[1, i], fields[0, i] = vector[i], 0.0, 0.0


@part
def _copy(source: Floats, target: Floats) -> None:
    """Assigning to a slice would compile all of NumPy's broadcasting."""
    for i in range(len(source)):
        target[i] = source[i]


@kernel
def _along_dense_line(coupling: Floats, slopes: Floats, vectors: Floats, growth: Floats) -> None:
    N = len(coupling)
    values = np.empty(2 * N + 1)
    for lap in range(len(growth)):
        for k in range(len(vectors)):
            vector = vectors[k]
            _copy(vector, values)
            for t in range(N + 1):
                values[t + N] = slopes[lap, t] * dot(coupling, values[t : t + N])
            _copy(values[N + 1 :], vector)
        orthonormalise(vectors, growth[lap])


@kernel
def _fields_of_modes(turn: Complexes, coupling: Complexes, series: Floats, fields: Floats) -> None:
    sums = np.empty(len(turn), np.complex128)
    for lap in range(len(fields)):
        _lap_of_modes(turn, coupling, sums, series[lap * fields.shape[1] :], fields[lap], False)


@kernel
def _along_mode_line(
    turn: Complexes, coupling: Complexes, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    N = vectors.shape[1]
    sums, values = np.empty(len(turn), np.complex128), np.empty(2 * N + 1)
    for lap in range(len(growth)):
        for k in range(len(vectors)):
            _copy(vectors[k], values)
            _lap_of_modes(turn, coupling, sums, values, slopes[lap], True)
            _copy(values[N + 1 :], vectors[k])
        orthonormalise(vectors, growth[lap])


@part
def _lap_of_modes(
    turn: Complexes,
    coupling: Complexes,
    sums: Complexes,
    values: Floats,
    slopes: Floats,
    extend: bool,
) -> None:
    """Extend a disturbance by the hidden units' slopes; or put known values' fields in those."""
    N, hidden = len(slopes) - 1, slopes.shape[1]
    modes_per_unit = len(turn) // hidden
    sums[:] = 0
    for t in range(N):
        for m in range(len(turn)):
            sums[m] = turn[m] * (sums[m] + values[t])
    for t in range(N + 1):
        response = 0.0
        for h in range(hidden):
            field = 0.0
            for m in range(h * modes_per_unit, (h + 1) * modes_per_unit):
                field += (coupling[m] * sums[m]).real
            if extend:
                response += slopes[t, h] * field
            else:
                slopes[t, h] = field
        if extend:
            values[t + N] = response
        for m in range(len(turn)):
            sums[m] = turn[m] * (sums[m] + (values[t + N] - values[t]))

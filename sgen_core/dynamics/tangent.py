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
from ..jit import kernel
from ..models.model import Model
from ..models.transfer import Transfer
from ..models.wiring import DenseLayer, DenseLine, DenseRing, ModeLine, ModeRing, waves
from . import bundle
from .by_convolution import Convolver, convolver
from .fields import Stretch, fields_along, full_weights
from .line import dot
from .neuron import DIGITS, forcing, largest_pull, slope, tanh_slope
from .ring import PackedModes, sweep_dense, sweep_modes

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
        kernel_of_model(*_path(model, stretch), vectors, growth)
        return growth

    return carry


def _path(model: Model, stretch: Stretch) -> tuple[Floats, ...]:
    """What a kernel needs to know of the trajectory: as a rule its slopes, a row for each lap."""
    time, before, series, output = stretch
    if isinstance(model.wiring, ModeLine):  # whose kernel finds its hidden units' slopes itself
        return np.concatenate([before, series]), forcing(model, time, len(series))
    if model.transfer == "tanh":
        return (tanh_slope(output.reshape(-1, model.N + 1)),)
    return (model.f.slope(_fields(model, stretch)).reshape(-1, model.N + 1),)


def _fields(model: Model, stretch: Stretch) -> Floats:
    """With slopes of 0 a kernel adds nothing to the known values, and only finds their fields."""
    time, before, series, _ = stretch
    values = np.append(before, series).reshape(-1, *series.shape[1:])
    fields = np.repeat(forcing(model, time, len(series)), series[0].size).reshape(series.shape)
    if convolve := convolver(model):
        convolve(np.zeros(series.size), time, values, fields, np.empty_like(fields))
    elif isinstance(model.wiring, ModeRing):
        modes = PackedModes.of(model.wiring, model.beta)
        _fields_of_modes(modes, model.rule == "parallel", values, fields)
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


def _bind_kernel(model: Model) -> Callable[..., None]:
    beta, parallel = model.beta, model.rule == "parallel"
    if convolve := convolver(model):
        return partial(_by_convolution, convolve, (-1, model.N + 1) if model.is_ring else (-1,))
    match model.wiring:
        case DenseLine(J):
            return partial(_along_dense_line, beta * J[::-1])
        case DenseRing(J):
            return partial(_round_dense_ring, J, beta, parallel)
        case ModeLine(N, K, coefficient, readout=readout):
            return partial(_along_mode_line, waves(K, N, 1), beta * coefficient, readout, model.f)
        case ModeRing() as modes:
            return partial(_round_mode_ring, PackedModes.of(modes, beta), parallel)
    raise TypeError(f"no kernel advances {type(model.wiring).__name__}")


def _by_convolution(
    convolve: Convolver, shape: tuple[int, ...], slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    """A lap is long enough here for the loop round it to be in Python."""
    for lap, its_slopes in enumerate(slopes):
        for vector in vectors:
            fields = np.zeros_like(its_slopes)
            values = np.append(vector, fields)
            convolve(its_slopes, 0, values.reshape(shape), *2 * [fields.reshape(shape)])
            vector[:] = values[-len(vector) :]
        orthonormalise(vectors, growth[lap])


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
def _fields_of_modes(modes: PackedModes, parallel: bool, states: Floats, fields: Floats) -> None:
    flat, unused = np.zeros(states.shape[1]), np.empty(states.shape[1])
    for t in range(len(fields)):
        sweep_modes(modes, parallel, flat, states[t], states[t + 1], fields[t], unused)


@kernel
def _round_mode_ring(
    modes: PackedModes, parallel: bool, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    for lap in range(len(growth)):
        for vector in vectors:
            old, new = vector.copy(), np.zeros_like(vector)
            vector[:] = 0
            sweep_modes(modes, parallel, slopes[lap], old, new, vector, vector)
        orthonormalise(vectors, growth[lap])


@kernel
def _round_dense_ring(
    J: Floats, beta: float, parallel: bool, slopes: Floats, vectors: Floats, growth: Floats
) -> None:
    for lap in range(len(growth)):
        for vector in vectors:
            old, new = vector.copy(), np.zeros_like(vector)
            vector[:] = 0
            sweep_dense(J, beta, parallel, slopes[lap], old, new, vector, vector)
        orthonormalise(vectors, growth[lap])


@kernel
def _along_dense_line(coupling: Floats, slopes: Floats, vectors: Floats, growth: Floats) -> None:
    N = len(coupling)
    values = np.empty(2 * N + 1)
    for lap in range(len(growth)):
        for vector in vectors:
            values[:N] = vector
            for t in range(N + 1):
                values[t + N] = slopes[lap, t] * dot(coupling, values[t : t + N])
            vector[:] = values[N + 1 :]
        orthonormalise(vectors, growth[lap])


@kernel
def _along_mode_line(
    turn: Complexes,
    coupling: Complexes,
    readout: Floats,
    f: Transfer,
    series: Floats,
    forced: Floats,
    vectors: Floats,
    growth: Floats,
) -> None:
    N = vectors.shape[1]
    slopes, values = np.empty((N + 1, len(readout))), np.empty(2 * N + 1)
    for lap in range(len(growth)):
        _lap_of_modes(turn, coupling, series[lap * (N + 1) :], slopes, False)
        for t in range(N + 1):
            for h in range(len(readout)):
                slopes[t, h] = readout[h] * slope(f, slopes[t, h] + forced[lap * (N + 1) + t])
        for vector in vectors:
            values[:N] = vector
            _lap_of_modes(turn, coupling, values, slopes, True)
            vector[:] = values[N + 1 :]
        orthonormalise(vectors, growth[lap])


@kernel
def _lap_of_modes(
    turn: Complexes, coupling: Complexes, values: Floats, slopes: Floats, extend: bool
) -> None:
    """Extend a disturbance by the hidden units' slopes; or put known values' fields in those."""
    N, hidden = len(slopes) - 1, slopes.shape[1]
    modes_per_unit = len(turn) // hidden
    sums = np.zeros_like(turn)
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

"""The kernel and the noise of one trial of a model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.wiring import DenseLayer, DenseLine, DenseRing, ModeLine, ModeRing
from ..stopping import stop_point
from . import line, noise, ring
from .large import large_kernel
from .neuron import forcing

CHUNK_VALUES = 1 << 15

Kernel = Callable[[int, Floats, Floats], None]  # of the time, the values and the output


class Stepper:
    def __init__(self, model: Model, trial: int) -> None:
        self.model, self._trial = model, trial
        self._key = noise.trial_keys(model.seed, range(trial, trial + 1))[0]
        self._kernel = _bind_kernel(model)

    def piece(
        self, state: Floats, time: int, end: int, drive: Floats | None = None
    ) -> tuple[Floats, Floats, Floats]:
        """Go towards the time `end`, only so far that it stays in cache and can be interrupted.

        `drive` is added to the fields, and has a row for each sample from `time` on.
        Returns the new state, the stored series and the output before noise.
        """
        stop_point()
        model = self.model
        width = len(state) if model.is_ring else 1
        shortest = 1 if model.is_ring else line.LAPS_BETWEEN_REBUILDS * model.N
        count = min(max(CHUNK_VALUES // width, shortest), end - time)
        values = np.concatenate([state, noise.draw(model, self._key, time * width, count * width)])
        output = np.empty((count, width))
        output[:] = forcing(model, time, count)[:, None]
        if drive is not None:
            output += drive[:count].reshape(count, -1)
        shape = (-1, width) if model.is_ring else (-1,)
        output = output.reshape(shape)
        self._kernel(time, values.reshape(shape), output)
        return values[-len(state) :].copy(), values[len(state) :].reshape(shape), output

    def __reduce__(self) -> tuple[Any, ...]:
        return Stepper, (self.model, self._trial)


def _bind_kernel(model: Model) -> Kernel:
    beta, f, parallel = model.beta, model.f, model.rule == "parallel"
    if advance := large_kernel(model):
        return lambda time, values, output: advance(f, time, values, output, output)
    match model.wiring:
        case DenseLine(J):
            return _timeless(line.advance_dense, beta * J[::-1], f)
        case DenseLayer() as layer:
            return _timeless(line.advance_layer, line.PackedLayer.of(layer, beta), f)
        case DenseRing(J):
            return _of_ring(ring.advance_dense, J, beta, parallel, f)
        case ModeLine() as weights:
            modes = line.Modes.of(weights, beta)
            if f.name == "tanh":  # whose numbers links already stand for, to the last bit
                return _timeless(line.slide_modes, modes, f)
            return partial(line.advance_modes, modes, f)
        case ModeRing() as rows:
            return _of_ring(ring.advance_modes, ring.PackedModes.of(rows, beta), parallel, f)
    raise TypeError(f"no kernel advances {type(model.wiring).__name__}")


def _of_ring(advance: Callable[..., None], *first: Any) -> Kernel:
    return lambda time, values, output: advance(*first, values, output, output)


def _timeless(advance: Callable[..., None], *first: Any) -> Kernel:
    return lambda time, values, output: advance(*first, values, output)

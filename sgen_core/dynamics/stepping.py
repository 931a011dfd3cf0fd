"""The kernel and the noise of one trial of a model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.wiring import DenseLine, DenseRing, ModeLine, ModeRing, waves
from . import line, noise, ring

CHUNK_VALUES = 1 << 15


class Stepper:
    def __init__(self, model: Model, trial: int) -> None:
        self.model, self._trial = model, trial
        self._key = noise.trial_keys(model.seed, range(trial, trial + 1))[0]
        self._kernel = _bind_kernel(model)

    def piece(self, state: Floats, time: int, end: int) -> tuple[Floats, Floats, Floats]:
        """Go towards the time `end`, only so far that it stays in cache and can be interrupted.

        Returns the new state, the stored series and the output before noise.
        """
        model = self.model
        width = len(state) if model.is_ring else 1
        shortest = 1 if model.is_ring else line.LAPS_BETWEEN_REBUILDS * model.N
        count = min(max(CHUNK_VALUES // width, shortest), end - time)
        kicks = noise.draw(model, self._key, time * width, count * width)
        values = np.concatenate([state, kicks])
        shape = (-1, width) if model.is_ring else (-1,)
        output = np.empty_like(kicks).reshape(shape)
        self._kernel(values.reshape(shape), output)
        return values[-len(state) :].copy(), values[len(state) :].reshape(shape), output

    def __reduce__(self) -> tuple[Any, ...]:
        return Stepper, (self.model, self._trial)


def _bind_kernel(model: Model) -> Callable[[Floats, Floats], None]:
    beta, parallel = model.beta, model.rule == "parallel"
    match model.wiring:
        case DenseLine(J):
            return partial(line.advance_dense, beta * J[::-1])
        case DenseRing(J):
            return partial(ring.advance_dense, J, beta, parallel)
        case ModeLine(N, K, coefficient, readout=readout):
            return partial(line.advance_modes, waves(K, N, 1), beta * coefficient, readout)
        case ModeRing() as modes:
            return partial(ring.advance_modes, ring.PackedModes.of(modes, beta), parallel)
    raise TypeError(f"no kernel advances {type(model.wiring).__name__}")

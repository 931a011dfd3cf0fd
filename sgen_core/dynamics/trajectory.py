"""One trial of a model, advanced in chunks small enough to stay in cache and to be interrupted."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..arrays import Floats, Integers
from ..models.model import Model
from ..models.wiring import DenseLine, DenseRing, ModeLine, ModeRing, waves
from . import line, noise, ring

CHUNK_VALUES = 1 << 15


class Trajectory:
    """`state` is the N past values, oldest first, or the N + 1 units; `time` counts samples."""

    def __init__(self, model: Model, state: Floats, trial: int = 0, time: int = 0) -> None:
        self.model = model
        self.state = state
        self.time = time
        self._key = noise.trial_keys(model.seed, range(trial, trial + 1))[0]
        self._kernel = _bind_kernel(model)

    def chunks(self, samples: int) -> Iterator[tuple[Floats, Floats]]:
        """Advance, yielding successive pieces of the stored series and the output before noise."""
        width = len(self.state) if self.model.is_ring else 1
        shortest = 1 if self.model.is_ring else line.LAPS_BETWEEN_REBUILDS * self.model.N
        size = max(CHUNK_VALUES // width, shortest)
        for begin in range(0, samples, size):
            count = min(size, samples - begin)
            kicks = noise.draw(self.model, self._key, self.time * width, count * width)
            values = np.concatenate([self.state, kicks])
            shape = (-1, width) if self.model.is_ring else (-1,)
            output = np.empty_like(kicks).reshape(shape)
            self._kernel(values.reshape(shape), output)
            self.state = values[-len(self.state) :].copy()
            self.time += count
            yield values[len(self.state) :].reshape(shape), output

    def record(self, samples: int, units: Integers | None = None) -> tuple[Floats, Floats]:
        """Advance, and return the stored series and the output; of a ring, the chosen units."""
        chosen = slice(None) if units is None else units
        shape = (samples, len(self.state[chosen])) if self.model.is_ring else (samples,)
        series, output = np.empty(shape), np.empty(shape)
        begin = 0
        for stored, clean in self.chunks(samples):
            rows = slice(begin, begin := begin + len(stored))
            series[rows], output[rows] = stored[..., chosen], clean[..., chosen]
        return series, output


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
            return partial(ring.advance_modes, ring.Modes.of(modes, beta), parallel)
    raise TypeError(f"no kernel advances {type(model.wiring).__name__}")

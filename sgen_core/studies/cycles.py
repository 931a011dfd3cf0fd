"""The cycle that a run of a few distinct values ends in, found by comparing whole states."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.streams import Stream, random_stream
from .simulation import Simulation

GRAIN = 1e-9  # values are compared as whole numbers of this
SHORTEST_STRETCH = 64


@dataclass(frozen=True)
class Cycle:
    values: Floats  # one period of the series; of a ring, of one unit
    sample_name: str
    is_proved: bool = True  # under a drive, only once its phase has come round with the state

    @property
    def length(self) -> int:
        return len(self.values)

    @property
    def frequency(self) -> Fraction:
        """Of its strongest line, in cycles a sample."""
        lines = abs(np.fft.rfft(self.values - self.values.mean()))
        return Fraction(int(lines.argmax()), self.length)


def find_cycle(simulation: Simulation, longest: int, unit: int = 0) -> Cycle | None:
    """Advance by ever longer stretches, until the whole state repeats throughout one of them.

    A drive's phase is part of the state.
    None if no cycle of up to `longest` samples is reached in about four times as many.
    """
    model = simulation.model
    half = SHORTEST_STRETCH if model.is_ring else max(SHORTEST_STRETCH, 2 * model.N)
    while True:
        codes, values = _coded(simulation, 2 * half, unit)
        if (found := codes.find(codes[: len(codes) // 2], 1)) > 0:
            length = found * len(values) // len(codes)
            is_proved = not model.is_driven or _return_with_drive(model, length) <= half
            if is_proved or half >= longest:
                return Cycle(values[:length], model.sample_name, is_proved)
        if half >= longest:
            return None
        half = min(2 * half, longest)


def _return_with_drive(model: Model, length: int) -> int:
    """The samples that show a state twice, at the same phase of the drive."""
    period = (Fraction(str(model.drive_k)) / model.N).denominator
    return math.lcm(length, period) + (1 if model.is_ring else model.N)


def _coded(simulation: Simulation, samples: int, unit: int) -> tuple[bytes, Floats]:
    """A hash of each sample, which is a whole row in a ring; and one unit's values."""
    model = simulation.model
    width = model.state_size if model.is_ring else 1
    mixers = random_stream(0, Stream.SAMPLING).integers(2**62, size=width) * 2 + 1
    codes, values = [], []
    for series, _ in simulation.pieces(samples):
        rows = series.reshape(-1, width)
        codes.append((np.rint(rows / GRAIN).astype(np.int64) + 1) @ mixers)
        values.append(rows[:, unit].copy())
    return np.concatenate(codes).tobytes(), np.concatenate(values)

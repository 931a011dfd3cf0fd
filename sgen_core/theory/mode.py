"""One wave that a network can sustain: S^t = w tanh(A cos 2πft) (eq 5 and 6)."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.resonance import Resonance
from .saturation import amplitudes, mean_slope, steady_amplitude

_AMPLITUDE_GROUPS = 32


@dataclass(frozen=True)
class Mode(Resonance):
    """A resonance, and the oscillation that it would sustain alone at the model's β."""

    gain: float = 0.0  # β over this mode's own onset
    amplitude: float = 0.0  # A, of the field; the output peaks at weight × tanh A
    is_steady: bool = False  # a constant or an alternation, which has no phase to run through

    @property
    def oscillates(self) -> bool:
        return self.amplitude > 0 and not self.is_steady

    @property
    def slope(self) -> float:
        """The share of their gain that this mode leaves to small rivals."""
        return 1 - math.tanh(self.amplitude) ** 2 if self.is_steady else mean_slope(self.amplitude)

    def output(self, phase: Floats) -> Floats:
        """The output at these phases, in turns."""
        return self.weight * np.tanh(self.amplitude * np.cos(2 * np.pi * phase))

    def loop(self, delay: int = 1, points: int = 361) -> tuple[Floats, Floats]:
        """The closed curve (S^t, S^(t−delay))."""
        phase = np.linspace(0, 1, points)
        return self.output(phase), self.output(phase - delay * self.frequency)


def sustained(model: Model, resonances: list[Resonance]) -> list[Mode]:
    gains = model.beta * np.array([resonance.response for resonance in resonances])
    modes = []
    for resonance, gain, A in zip(resonances, gains.tolist(), amplitudes(gains), strict=True):
        is_steady = abs(math.remainder(2 * resonance.wave_number / model.N, 1)) < 1e-12
        A = steady_amplitude(gain) if is_steady else float(A)
        modes.append(Mode(**vars(resonance), gain=gain, amplitude=A, is_steady=is_steady))
    return modes


def row_amplitudes(model: Model, mode: Mode) -> Floats:
    """A(j) of every unit that has this mode, and 0 of the others: eq 11, without its factor 1/2.

    A(j) is proportional to R(j), and the constant is the one at which the rows sustain it.
    """
    shares = model.shares(mode)
    sizes: Floats = np.abs(shares)
    own = shares[shares != 0]
    if not mode.oscillates or not len(own) or np.ptp(abs(own)) < 1e-9:
        return mode.amplitude * sizes
    groups = np.array_split(own[np.argsort(abs(own))], min(len(own), _AMPLITUDE_GROUPS))
    weights = np.array([group.real.sum() for group in groups]) / own.real.sum()
    means = np.array([abs(group).mean() for group in groups])
    return float(amplitudes(np.array([mode.gain]), means, weights)[0]) * sizes

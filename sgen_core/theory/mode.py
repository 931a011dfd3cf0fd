"""One wave that a network can sustain: S^t = w f(offset + A cos 2πνt) (eq 5 and 6)."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.resonance import Resonance
from .saturation import TANH, Saturation

_AMPLITUDE_GROUPS = 32
_FOLDED = 0.6  # the steepest fall of f round a wave, over its steepest rise


@dataclass(frozen=True)
class Mode(Resonance):
    """A resonance, and the oscillation that it would sustain alone at the model's β."""

    gain: float = 0.0  # β over the onset that this mode has where f has slope 1
    amplitude: float = 0.0  # A, of the field
    is_steady: bool = False  # a constant or an alternation, which has no phase to run through
    saturation: Saturation = TANH

    @property
    def oscillates(self) -> bool:
        return self.amplitude > 0 and not self.is_steady

    @property
    def slope(self) -> float:
        """The share of their gain that this mode leaves to small rivals."""
        return self.saturation.mean_slope(self.amplitude)

    @property
    def folds(self) -> bool:
        """Whether the field swings well past a crest of f, so that the loop crosses itself."""
        slopes = self.saturation.slope(self.amplitude * np.linspace(-1, 1, 17))
        return bool(slopes.min() < -_FOLDED * slopes.max())

    @property
    def margin(self) -> float:
        """How far the gain is above the least that sustains this wave, as a share of that."""
        return self.gain * self.saturation.steepest - 1

    def output(self, phase: Floats) -> Floats:
        """The output at these phases, in turns."""
        return self.weight * self.saturation.value(self.amplitude * np.cos(2 * np.pi * phase))

    def loop(self, delay: int = 1, points: int = 361) -> tuple[Floats, Floats]:
        """The closed curve (S^t, S^(t−delay))."""
        phase = np.linspace(0, 1, points)
        return self.output(phase), self.output(phase - delay * self.frequency)


def sustained(model: Model, resonances: list[Resonance]) -> list[Mode]:
    gains = model.beta * np.array([resonance.response for resonance in resonances])
    modes, usual = [], Saturation.of(model)
    for resonance, gain, A in zip(resonances, gains.tolist(), usual.amplitudes(gains), strict=True):
        turns = resonance.wave_number / model.N
        is_steady, saturation = abs(math.remainder(2 * turns, 1)) < 1e-12, usual
        if is_steady:
            saturation = replace(usual, is_steady=True)
            # Without the symmetry, a constant is no mode: it is part of the state of rest.
            is_rest = not usual.is_odd and abs(math.remainder(turns, 1)) < 1e-12
            A = 0.0 if is_rest else saturation.amplitude(gain)
        own = {"gain": gain, "amplitude": float(A), "is_steady": is_steady}
        modes.append(Mode(**vars(resonance) | own, saturation=saturation))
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
    return float(mode.saturation.amplitudes(np.array([mode.gain]), means, weights)[0]) * sizes

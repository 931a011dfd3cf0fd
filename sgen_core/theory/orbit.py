"""The orbit that a network settles on: S^t = Σ w tanh(A cos 2πft) (eq 5 and 6)."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.resonance import Resonance

_COSINES = np.cos((np.arange(256) + 0.5) * np.pi / 512)


def first_harmonic(A: float) -> float:
    """a₁(A) = (1/π) ∫ tanh(A cos θ) cos θ dθ. Eq 6 has its series, which diverges at A = π/2."""
    return 2 * float(np.tanh(A * _COSINES) @ _COSINES) / len(_COSINES)


def first_harmonic_slope(A: float) -> float:
    """da₁/dA."""
    return 2 * float((1 - np.tanh(A * _COSINES) ** 2) @ _COSINES**2) / len(_COSINES)


def amplitude(gain: float) -> float:
    """The field's amplitude at β = gain × β_c: the root of A = gain × a₁(A), or 0 up to onset."""
    if gain <= 1 + 1e-12:
        return 0.0
    A = min(4 * gain / math.pi, 2 * math.sqrt(gain * (gain - 1)))
    for _ in range(30):
        step = (A - gain * first_harmonic(A)) / (1 - gain * first_harmonic_slope(A))
        A -= step
        if abs(step) < 1e-9 * A:
            break
    return A


@dataclass(frozen=True)
class Mode(Resonance):
    """A resonance, and the oscillation that it would sustain alone at the model's β."""

    gain: float = 0.0  # β over this mode's own onset
    amplitude: float = 0.0  # A, of the field; the output peaks at weight × tanh A

    @property
    def oscillates(self) -> bool:
        return self.amplitude > 0 and not self.is_steady

    @property
    def is_steady(self) -> bool:
        """Whether it is a constant or an alternation, which has no phase to run through."""
        return self.frequency in (0, 0.5)

    def output(self, phase: Floats) -> Floats:
        """The output at these phases, in turns."""
        return self.weight * np.tanh(self.amplitude * np.cos(2 * np.pi * phase))

    def loop(self, delay: int = 1, points: int = 361) -> tuple[Floats, Floats]:
        """The closed curve (S^t, S^(t−delay))."""
        phase = np.linspace(0, 1, points)
        return self.output(phase), self.output(phase - delay * self.frequency)


@dataclass(frozen=True)
class Prediction:
    beta_c: float
    modes: tuple[Mode, ...]
    survivors: tuple[Mode, ...]  # of each unit's modes above onset, the one expected to win

    @property
    def active(self) -> list[Mode]:
        """Every mode above its onset, winner or not."""
        return [mode for mode in self.modes if mode.amplitude]

    @property
    def dimension(self) -> int:
        """Of the attractor, if the surviving frequencies do not lock."""
        return len({mode.frequency for mode in self.survivors if mode.oscillates})

    def nearest(self, frequency: float) -> Mode | None:
        """The active mode that a measured frequency belongs to: rivals can win from some starts."""
        return min(self.active, key=lambda mode: abs(mode.frequency - frequency), default=None)


def predict(model: Model, finite_size: bool = False) -> Prediction:
    """β_c, and each mode's frequency and amplitude.

    These are the paper's, to leading order in N. With `finite_size`, onsets and frequencies come
    from the exact linear response, which matters close to onset and for K near 0 or N/2.
    """
    resonances = model.exact_resonances if finite_size else model.resonances
    modes = tuple(_sustained(resonance, model.beta) for resonance in resonances)
    ranked = sorted(modes, key=lambda mode: mode.gain)
    if isinstance(model.start, int):
        ranked += modes[model.start - 1 : model.start]
    winners = {mode.unit: mode for mode in ranked if mode.amplitude}
    beta_c = min((mode.onset for mode in modes), default=math.inf)
    return Prediction(beta_c, modes, tuple(winners[unit] for unit in sorted(winners)))


def _sustained(resonance: Resonance, beta: float) -> Mode:
    gain = beta * resonance.response
    steady = resonance.frequency in (0, 0.5)
    A = _steady_amplitude(gain) if steady else amplitude(gain)
    return Mode(**vars(resonance), gain=gain, amplitude=A)


def _steady_amplitude(gain: float) -> float:
    """The root of A = gain × tanh A. Newton's steps fall to it from above."""
    if gain <= 1 + 1e-12:
        return 0.0
    A = gain
    for _ in range(50):
        A -= (A - gain * math.tanh(A)) / (1 - gain * (1 - math.tanh(A) ** 2))
    return A


def memory(model: Model) -> float:
    """Samples in which amplitudes are multiplied by their gain once: a sweep, or the mean delay."""
    return 1 if model.is_ring else model.N / 2


def relaxation_rate(model: Model) -> float:
    """How fast the slowest disturbance of the orbit shrinks, per `memory`."""
    modes = predict(model, finite_size=True).modes
    rate = 0.5
    for unit in {mode.unit for mode in modes}:
        gains = sorted(mode.gain for mode in modes if mode.unit == unit)
        contested = len(gains) > 1 and gains[-2] > 1  # rivals part at a third of the rate
        rate = min(rate, abs(gains[-1] - 1) / (3 if contested else 1))
    # At onset itself only noise, through the cubic term, sets a rate.
    return max(rate, min(0.5, model.sigma / math.sqrt(model.N)), 1e-9)

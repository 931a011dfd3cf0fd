"""The orbit that a network settles on: S^t = Σ w tanh(A cos 2πft) (eq 5 and 6)."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..models.generator import SequenceGenerator
from ..models.model import Model
from ..models.resonance import Resonance

_COSINES = np.cos((np.arange(256) + 0.5) * np.pi / 512)
_ONE = np.ones(1)
_AMPLITUDE_GROUPS = 32
# Rates per sweep. Rows that differ disturb each other, which no formula here follows.
_DISORDERED_RATES = (0.02, 0.05)


def first_harmonic(A: float) -> float:
    """a₁(A) = (1/π) ∫ tanh(A cos θ) cos θ dθ. Eq 6 has its series, which diverges at A = π/2."""
    return 2 * float(np.tanh(A * _COSINES) @ _COSINES) / len(_COSINES)


def first_harmonic_slope(A: float) -> float:
    """da₁/dA."""
    return 2 * float((1 - np.tanh(A * _COSINES) ** 2) @ _COSINES**2) / len(_COSINES)


def amplitude(gain: float) -> float:
    """The field's amplitude at β = gain × β_c: the root of A = gain × a₁(A), or 0 up to onset."""
    return float(_amplitudes(np.array([gain]))[0])


def _amplitudes(gains: Floats, sizes: Floats = _ONE, weights: Floats = _ONE) -> Floats:
    """The roots of A = gain × Σ weight × a₁(A size)/size. Newton's method, from above."""
    found = np.zeros(len(gains))
    above = gains > 1 + 1e-12
    gain = gains[above]
    A = np.minimum(4 / np.pi * gain, 2 * np.sqrt(gain * (gain - 1))) / sizes.min()
    for _ in range(60):
        output = np.tanh(np.multiply.outer(np.outer(A, sizes), _COSINES))
        harmonic, slope = output @ _COSINES / sizes, (1 - output**2) @ _COSINES**2
        scale = 2 * gain / len(_COSINES)
        step = (A - scale * (harmonic @ weights)) / (1 - scale * (slope @ weights))
        A = A - step
        if (abs(step) < 1e-9 * abs(A)).all():
            break
    found[above] = abs(A)
    return found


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


def predict(model: Model, finite_size: bool = False, unit: int | None = None) -> Prediction:
    """β_c, and each mode's frequency and amplitude.

    These are the papers', to leading order in N. With `finite_size`, onsets and frequencies come
    from the exact linear response, which matters close to onset and for K near 0 or N/2. A
    network's amplitudes are those of equal rows; `unit` gives that unit's own modes and amplitudes.
    """
    resonances = model.exact_resonances if finite_size else model.resonances
    beta_c = min((resonance.onset for resonance in resonances), default=model.beta_c)
    prototype = None if unit is None else model.prototype(unit)
    if prototype is not None:
        resonances = [resonance for resonance in resonances if resonance.unit == prototype]
    modes = _sustained(resonances, model.beta)
    started = model.resonances[model.start - 1] if isinstance(model.start, int) else None
    first = None if started is None else started.index
    ranked = sorted(modes, key=lambda mode: (mode.index == first, mode.gain))
    winners = {mode.unit: mode for mode in ranked if mode.amplitude}
    if prototype is not None and winners:
        modes = [_of_unit(model, mode, unit or 0, mode is winners[prototype]) for mode in modes]
        winners = {prototype: modes[winners[prototype].index - modes[0].index]}
    return Prediction(beta_c, tuple(modes), tuple(winners[key] for key in sorted(winners)))


def row_amplitudes(model: Model, mode: Mode) -> Floats:
    """A(j) of every unit that has this mode, and 0 of the others: eq 11, without its factor 1/2.

    A(j) is proportional to R(j), and the constant is the one at which the rows sustain it.
    """
    shares = model.shares(mode)
    sizes: Floats = np.abs(shares)
    own = shares[shares != 0]
    if not mode.oscillates or np.ptp(abs(own)) < 1e-9:
        return mode.amplitude * sizes
    groups = np.array_split(own[np.argsort(abs(own))], min(len(own), _AMPLITUDE_GROUPS))
    weights = np.array([group.real.sum() for group in groups]) / own.real.sum()
    means = np.array([abs(group).mean() for group in groups])
    return float(_amplitudes(np.array([mode.gain]), means, weights)[0]) * sizes


def _of_unit(model: Model, mode: Mode, unit: int, wins: bool) -> Mode:
    if wins:
        return replace(mode, amplitude=float(row_amplitudes(model, mode)[unit]))
    return replace(mode, amplitude=mode.amplitude * abs(model.shares(mode)[unit]))


def _sustained(resonances: list[Resonance], beta: float) -> list[Mode]:
    gains = beta * np.array([resonance.response for resonance in resonances])
    modes = []
    for resonance, gain, A in zip(resonances, gains.tolist(), _amplitudes(gains), strict=True):
        A = _steady_amplitude(gain) if resonance.frequency in (0, 0.5) else float(A)
        modes.append(Mode(**vars(resonance), gain=gain, amplitude=A))
    return modes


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
    by_unit: dict[int, list[float]] = {}
    for resonance in model.exact_resonances:
        by_unit.setdefault(resonance.unit, []).append(model.beta * resonance.response)
    rate = 0.5
    for gains in map(sorted, by_unit.values()):
        contested = len(gains) > 1 and gains[-2] > 1  # rivals part at a third of the rate
        rate = min(rate, abs(gains[-1] - 1) / (3 if contested else 1))
    if not isinstance(model, SequenceGenerator) and len(model.resonances) != 1:
        slowest, fastest = _DISORDERED_RATES
        rate = min(max(rate, slowest), fastest, max(abs(model.gain - 1), slowest / 10))
    # At onset itself only noise, through the cubic term, sets a rate.
    return max(rate, min(0.5, model.sigma / math.sqrt(model.N)), 1e-9)

"""A wave together with its harmonics, which the weights feed back too (harmonic balance).

The field is bias + Σ_n h_n exp(inθ) over some orders n, and each must return as it was sent:
h_n = T_n f_n, where f_n is that harmonic of the output and T_n the loop's gain at its frequency.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Complexes, Floats
from ..models.model import Model
from ..models.resonance import fold, transfer
from ..models.rest import is_symmetric, steady_bias
from .mode import Mode

HIGHEST_ORDER = 99
NEWTON_STEPS = 20
COINCIDING = 0.01  # in wave numbers
NUDGE = 1e-5  # in wave numbers, or cycles a sweep, for a derivative


@dataclass(frozen=True)
class Wave:
    model: Model
    unit: int  # the hidden unit or prototype
    wave_number: float
    turning: float  # cycles a sweep under the parallel rule, where the pattern must fit the ring
    orders: Floats  # whole numbers, with 1 and −1 first
    field: Complexes  # h_n
    neglected: float = 0.0  # the RMS of the harmonics that are left out, relative to the first

    @property
    def amplitude(self) -> float:
        """√2 times the field's RMS about its mean."""
        return math.sqrt(2 * np.sum(abs(self.field[self.orders != 0]) ** 2))

    @property
    def distortion(self) -> float:
        """The RMS of the harmonics that are kept, relative to the first."""
        overtones = self.field[abs(self.orders) > 1]
        return float(np.linalg.norm(overtones) / np.linalg.norm(self.field[:2]))

    @property
    def offset(self) -> float:
        """The field's mean."""
        return steady_bias(self.model) + float(self.field[self.orders == 0].real.sum())

    @property
    def is_parallel(self) -> bool:
        return self.model.rule == "parallel"

    @property
    def frequency(self) -> float:
        """In cycles a sample."""
        return fold(float(self.turns(np.array(self.wave_number), np.array(self.turning))))

    @property
    def angles(self) -> Floats:
        """A turn, or half of one where symmetry allows; finer the sharper f makes the wave."""
        count = int(np.clip(32 * abs(self.field[0]), 32, 1024)) + 2 * int(self.orders.max())
        halves = 1 if is_symmetric(self.model) else 2
        return (np.arange(halves * count) + 0.5) * np.pi / count

    def turns(self, wave_numbers: Floats, turnings: Floats) -> Floats:
        """By which each component moves on from one sample to the next."""
        if self.is_parallel:
            return turnings
        N = self.model.N
        return wave_numbers / N * (N + 1 if self.model.is_ring else 1)

    def loop_gain(self, wave_numbers: Floats, turnings: Floats) -> Complexes:
        H = self.model.beta * transfer(self.model.feedback(self.unit), wave_numbers)
        return H * np.exp(-2j * np.pi * turnings) if self.is_parallel else H

    def own_gains(self, shift: float = 0.0) -> Complexes:
        """T_n, with whichever of the wave number and the turning is free moved by `shift`."""
        moved = self.shifted(shift)
        return self.loop_gain(self.orders * moved.wave_number, self.orders * moved.turning)

    def shifted(self, shift: float) -> "Wave":
        if self.is_parallel:
            return replace(self, turning=self.turning + shift)
        return replace(self, wave_number=self.wave_number + shift)

    def through_f(self) -> tuple[Complexes, Complexes]:
        """f_n, and the matrix of how each changes with each h_l."""
        waves = np.exp(1j * np.outer(self.orders, self.angles))
        f, fields = self.model.f, steady_bias(self.model) + (self.field @ waves).real
        analysis = waves.conj() / waves.shape[1]
        return analysis @ f.value(fields), (analysis * f.slope(fields)) @ waves.T


def balance(model: Model, mode: Mode, overtones: int) -> Wave | None:
    """The mode with the harmonics that matter most to it; None if no such wave is found near it."""
    line = model.feedback(mode.unit)
    turning = float(np.angle(transfer(line, np.array(mode.wave_number)))) / (2 * np.pi)
    orders = np.array([1.0, -1.0])
    wave = Wave(model, mode.unit, mode.wave_number, turning, orders, np.zeros(0, complex))
    if overtones:
        higher = mode.saturation.overtones(HIGHEST_ORDER)
        gains = replace(wave, orders=higher).own_gains()
        sizes = abs(gains * mode.saturation.harmonics(mode.amplitude, higher)) / mode.amplitude
        # A high harmonic turns faster with the phase, and so pulls harder for its size.
        pulls = np.where(_falls_on_the_line(wave, higher), 0, higher * sizes)
        kept = np.argsort(-pulls)[: 0 if model.f.jumps else min(overtones, np.sum(pulls > 1e-8))]
        orders = np.concatenate([orders, higher[kept], -higher[kept]])
        wave = replace(wave, neglected=float(np.linalg.norm(np.delete(sizes, kept))))
    field = np.where(abs(orders) == 1, mode.amplitude / 2, 0j)
    if not is_symmetric(model):
        orders, field = np.r_[orders, 0], np.r_[field, mode.saturation.offset - steady_bias(model)]
    wave = replace(wave, orders=orders, field=field)
    return wave if model.f.jumps else _solved(wave)  # Newton's method needs a slope


def steady_field(model: Model, mode: Mode) -> float:
    """Of a constant or an alternation, which has no harmonics, from the loop's exact gain."""
    response = abs(transfer(model.feedback(mode.unit), np.array(mode.wave_number)))
    return mode.saturation.amplitude(model.beta * float(response))


def _falls_on_the_line(wave: Wave, orders: Floats) -> np.ndarray:
    """Such a harmonic is no wave of its own, but part of the first: it locks the orbit."""
    multiples = np.add.outer([-1, 1], orders)
    turns = multiples * wave.wave_number / wave.model.N
    misfit = wave.model.N * abs(turns - turns.round())
    if wave.is_parallel:
        misfit += abs(multiples * wave.turning - np.round(multiples * wave.turning))
    return misfit.min(axis=0) < COINCIDING


def _solved(wave: Wave) -> Wave | None:
    """Newton's method on the harmonics and the frequency, with the phase of the first held."""
    size = len(wave.orders)
    system = np.zeros((size + 1, size + 1), complex)
    system[size, :2] = 1, -1
    for _ in range(NEWTON_STEPS):
        gains, (output, slopes) = wave.own_gains(), wave.through_f()
        misfit = wave.field - gains * output
        if abs(misfit).max() < 1e-8 * abs(wave.field[0]):
            return wave if abs(wave.field[0]) > 1e-6 else None
        system[:size, :size] = np.eye(size) - gains[:, None] * slopes
        system[:size, size] = (gains - wave.own_gains(NUDGE)) / NUDGE * output
        step = np.linalg.lstsq(system, np.r_[-misfit, 0])[0]
        step *= min(1, 0.05 / max(abs(step[size]), 1e-300))
        wave = replace(wave.shifted(step[size].real), field=wave.field + step[:size])
    return None

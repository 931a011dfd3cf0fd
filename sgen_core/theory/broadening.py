"""How far noise pushes the output off its orbit: eq 15 to 17, with the feedback kept."""

import math

import numpy as np

from ..models.generator import SequenceGenerator
from ..models.model import Model
from ..models.resonance import transfer
from ..models.wiring import DenseLine, ModeLine, ModeRing
from .orbit import Mode, first_harmonic, first_harmonic_slope, relaxation_rate


def field_noise(model: Model) -> float:
    """The standard deviation that the last N noise values give a field, β σ |J| (eq 17)."""
    wiring = model.wiring
    if isinstance(wiring, ModeLine | ModeRing):
        rows = len(wiring.readout) if isinstance(wiring, ModeLine) else model.N + 1
        squares = model.N / 2 * np.sum(abs(wiring.coefficient) ** 2) / rows
    else:
        squares = np.sum(wiring.J**2) / (1 if isinstance(wiring, DenseLine) else model.N + 1)
    return model.beta * model.sigma * math.sqrt(squares)


def output_noise(model: Model) -> float:
    """The rough size of the output's wandering: the field's noise, built up while it relaxes."""
    return field_noise(model) / math.sqrt(2 * relaxation_rate(model))


def output_width(model: Model, mode: Mode) -> float | None:
    """The RMS distance of the output before noise from its loop, for weak noise and one mode.

    Noise shakes the field's amplitude, which moves a point across the loop, and its phase, which
    only moves it along unless it jumps between samples. None where there are further modes,
    and for a ring whose rows differ or that is swept in order.
    """
    if len(model.resonances) > 1 or not mode.oscillates:
        return None
    if model.is_ring and not (isinstance(model, SequenceGenerator) and model.rule == "parallel"):
        return None
    angle = (np.arange(512) + 0.5) * np.pi / 512
    angles = np.array([angle, angle - 2 * np.pi * mode.frequency])
    sin, cos = np.sin(angles), np.cos(angles)
    slope = mode.weight * (1 - np.tanh(mode.amplitude * cos) ** 2)
    lever = slope[0] * slope[1] / np.maximum(np.hypot(*(slope * sin)), 1e-300)
    now, before, jump = lever * [sin[1] * cos[0], sin[0] * cos[1], sin[0] * sin[1]]
    if isinstance(model.wiring, ModeLine):
        return math.sqrt(np.mean((now - before) ** 2) * _amplitude_variance(model, mode))
    # Each sweep kicks amplitude and phase alike, and the amplitude keeps a share of its last value.
    kick = 2 * (mode.gain * model.sigma) ** 2 / (model.N + 1)
    kept = mode.gain * first_harmonic_slope(mode.amplitude)
    own = kick * ((kept * now - before) ** 2 / (1 - kept**2) + now**2 + jump**2)
    # The rest of the field's noise passes through the ring's other patterns, and is nearly white.
    rest = max(0, field_noise(model) ** 2 - kick) * lever**2 * (sin**2).sum(axis=0)
    return math.sqrt(np.mean(own + rest))


def _amplitude_variance(model: Model, mode: Mode) -> float:
    wiring, N = model.wiring, model.N
    assert isinstance(wiring, ModeLine)
    # The envelope's linear response at each offset from the line. Off resonance the weights mix
    # amplitude (gain `radial` through tanh) with phase (gain `tangential`).
    radial = first_harmonic_slope(mode.amplitude)
    tangential = first_harmonic(mode.amplitude) / mode.amplitude
    offsets = (np.arange(160) + 0.5) * min(16, N * min(mode.frequency, 0.5 - mode.frequency)) / 160
    upper, lower = model.beta * transfer(wiring, mode.wave_number + np.array([offsets, -offsets]))
    direct, crossed = (upper + lower.conj()) / 2, (upper - lower.conj()) / 2j
    loop = (1 - radial * direct) * (1 - tangential * direct) + radial * tangential * crossed**2
    from_amplitude = (direct * (1 - tangential * direct) - tangential * crossed**2) / loop
    power = abs(from_amplitude) ** 2 + abs(crossed / loop) ** 2
    return float(4 * (model.sigma / mode.weight) ** 2 / N * power.sum() * 2 * offsets[0])

"""Where weights feed a small oscillation back in phase with itself. This defines β_c."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Complexes, Floats
from .wiring import DenseLine, Line, ModeLine

# Any weight vector has about N/2 resonances; only the strongest can ever win.
STRONGEST = 8
# Exact onsets cost the square of the number of modes, so more than these get the leading order.
MOST_EXACT = 64


@dataclass(frozen=True)
class Resonance:
    """An oscillation that grows from rest once β × response exceeds 1."""

    wave_number: float  # of the pattern along the delay line or the ring, in periods per N
    frequency: float  # in cycles per sample, from 0 to 1/2
    response: float
    unit: int = 0  # the hidden unit or prototype: its resonances compete, and others coexist
    weight: float = 1.0  # that unit's weight in the output
    index: int = 0  # its place in the model's list

    @property
    def onset(self) -> float:
        return 1 / self.response if self.response > 0 else math.inf


def fold(frequency: float) -> float:
    """The frequency, in cycles per sample, as a sampled series shows it."""
    return abs(frequency - round(frequency))


def sinc(x: float) -> float:
    return float(x == 0) if x == round(x) else math.sin(math.pi * x) / (math.pi * x)


def transfer(line: ModeLine, wave_numbers: Floats) -> Complexes:
    """H(k) = Σ_j J_j exp(−2πikj/N) for the linearised network, in O(modes)."""
    N = line.N
    c = line.coefficient * line.readout[line.unit] / 2
    detuning = (np.concatenate([line.K, -line.K]) - wave_numbers[..., None]) / N
    detuning -= np.round(detuning)
    sums = N * np.sinc(N * detuning) / np.sinc(detuning) * np.exp(1j * np.pi * (N + 1) * detuning)
    return (sums * np.concatenate([c, c.conj()])).sum(axis=-1)


def resonances(line: Line, parallel: bool, finite_size: bool) -> list[Resonance]:
    """One for each mode, in order; or the strongest first, where weights are not made of modes.

    Modes get the paper's leading order in N unless `finite_size` is set. Other weights have no
    such formula, since neighbouring components overlap, and always get the exact values.
    """
    if isinstance(line, DenseLine):
        found = _eigenmodes(line.J) if parallel else _real_responses(line.J)
        found = sorted(found, key=lambda resonance: -resonance.response)[:STRONGEST]
        return [replace(resonance, index=index) for index, resonance in enumerate(found)]
    found, finite_size = [], finite_size and len(line.K) <= MOST_EXACT
    for K, c, unit in zip(*_folded_modes(line), line.unit.tolist(), strict=True):
        if parallel:
            resonance = _ring_mode(line, K, c, finite_size)
        else:
            resonance = _line_mode(line, K, c, finite_size)
        weight = float(line.readout[unit])
        found.append(replace(resonance, unit=unit, weight=weight, index=len(found)))
    return found


def swept(found: list[Resonance], N: int) -> list[Resonance]:
    """As one unit of a ring sees them, every N + 1 steps: K + (N + 1)φ, folded (eq 10)."""
    return [replace(one, frequency=fold(one.wave_number * (N + 1) / N)) for one in found]


def _folded_modes(line: ModeLine) -> tuple[list[int], list[complex]]:
    """Each mode's K in 0..N/2, and the coefficient there of all the modes that share it."""
    K = line.K % line.N
    c = line.coefficient * line.readout[line.unit]
    c = np.where(2 * K > line.N, c.conj(), c)
    K = np.minimum(K, line.N - K)
    distinct, place = np.unique(K, return_inverse=True)
    sums = np.zeros(len(distinct), complex)
    np.add.at(sums, place, c)
    return K.tolist(), sums[place].tolist()


def _line_mode(line: ModeLine, K: int, c: complex, finite_size: bool) -> Resonance:
    N = line.N
    if 2 * K % N == 0:
        # The mode is its own mirror image: a constant or an alternation, with no phase to shift.
        return Resonance(K, K / N, N * round(c.real, 12))
    phi = round(-cmath.phase(c) / math.pi, 14)
    k, response = K - phi, N * abs(c) * sinc(phi) / 2
    if finite_size and response > 0:
        grid = k + np.linspace(-0.5, 0.5, 129)
        crossings = _crossings(grid, transfer(line, grid))
        k, response = max(crossings, key=lambda crossing: crossing[1], default=(k, 0.0))
    return Resonance(k, fold(k / N), response)


def _ring_mode(line: ModeLine, K: int, c: complex, finite_size: bool) -> Resonance:
    N = line.N
    if finite_size or 2 * K % N == 0:
        # N + 1 sites hold no wave of period N/K, so the two nearest that fit share the mode.
        k = np.array([K, K + 1]) * N / (N + 1)
        eigenvalues = transfer(line, k)
        best = np.argmax(abs(eigenvalues))
        return _turning(k[best], eigenvalues[best])
    shift = K / (N + 1)
    return _turning(K - shift, N * c / 2 * sinc(shift) * np.exp(1j * np.pi * shift))


def _turning(wave_number: float, eigenvalue: complex) -> Resonance:
    turns = abs(float(np.angle(eigenvalue))) / (2 * math.pi)
    return Resonance(float(wave_number), turns, float(abs(eigenvalue)))


def _eigenmodes(J: Floats) -> list[Resonance]:
    N = len(J)
    return [_turning(q * N / (N + 1), value) for q, value in enumerate(np.fft.rfft(np.r_[0, J]))]


def _real_responses(J: Floats) -> list[Resonance]:
    N = len(J)
    size = 1 << max(12, (16 * N).bit_length())
    H = np.fft.rfft(np.r_[0, J], size)
    crossings = _crossings(np.arange(1, len(H) - 1) * N / size, H[1:-1])
    crossings += [(0.0, float(H[0].real)), (N / 2, float(H[-1].real))]
    return [Resonance(k, k / N, response) for k, response in crossings]


def _crossings(k: Floats, H: Complexes) -> list[tuple[float, float]]:
    """(k, H) wherever H crosses the positive real axis, interpolated in modulus and angle."""
    angle, modulus = np.angle(H), abs(H)
    ahead = H.real > 0
    at = np.flatnonzero(((angle[:-1] > 0) != (angle[1:] > 0)) & ahead[:-1] & ahead[1:])
    index = at + angle[at] / (angle[at] - angle[at + 1])
    grid = np.arange(len(k))
    places, responses = np.interp(index, grid, k), np.interp(index, grid, modulus)
    return list(zip(places.tolist(), responses.tolist(), strict=True))

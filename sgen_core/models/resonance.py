"""Where weights feed a small oscillation back in phase with itself. This defines β_c."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Complexes, Floats
from .wiring import DenseLine, Line, ModeLine, folded

# Any weight vector has about N/2 resonances. `start` can choose among the strongest few, and only
# some more can be attractors.
STARTS, STRONGEST = 8, 48
# Exact onsets cost the square of the number of modes, so more than these get the leading order.
MOST_EXACT = 64
# Where crossings are looked for, in wave numbers from a mode's K − φ. Further out they are weaker.
NEARBY = np.linspace(-3.5, 3.5, 7 * 32 + 1)
SIDE_RESONANCES = 8


@dataclass(frozen=True)
class Resonance:
    """An oscillation that grows from rest once β × response exceeds 1."""

    wave_number: float  # of the pattern along the delay line or the ring, in periods per N
    frequency: float  # in cycles per sample, from 0 to 1/2
    response: float
    unit: int = 0  # the hidden unit or prototype: its resonances compete, and others coexist
    weight: float = 1.0  # that unit's weight in the output
    index: int = 0  # the place of its mode in the model's list
    # Its growth takes this many times as long as at φ = 0. Below 0, more gain damps it.
    sluggishness: float = 1.0
    is_side: bool = False  # it lies on a side lobe of its mode

    @property
    def onset(self) -> float:
        return 1 / self.response if self.response > 0 else math.inf


def fold(frequency: float) -> float:
    """The frequency, in cycles per sample, as a sampled series shows it."""
    return abs(frequency - round(frequency))


def sinc(x: float) -> float:
    return float(x == 0) if x == round(x) else math.sin(math.pi * x) / (math.pi * x)


def transfer(line: Line, wave_numbers: Floats) -> Complexes:
    """H(k) = Σ_j J_j exp(−2πikj/N) for the linearised network; of modes, in O(modes)."""
    if isinstance(line, DenseLine):
        return line.transfer(wave_numbers)
    N = line.N
    c = line.coefficient * line.readout[line.unit] / 2
    detuning = (np.concatenate([line.K, -line.K]) - wave_numbers[..., None]) / N
    detuning -= np.round(detuning)
    sums = N * np.sinc(N * detuning) / np.sinc(detuning) * np.exp(1j * np.pi * (N + 1) * detuning)
    return sums @ np.concatenate([c, c.conj()])


def resonances(line: Line, parallel: bool, finite_size: bool) -> list[Resonance]:
    """One for each mode, in order; or the strongest first, where weights are not made of modes.

    Modes get the paper's leading order in N unless `finite_size` is set; then those on side lobes
    follow them. Other weights have no such formula, since neighbouring components overlap, and
    always get the exact values.
    """
    if isinstance(line, DenseLine):
        found = _eigenmodes(line.J) if parallel else _real_responses(line)
        found = _strongest(found, STRONGEST if finite_size else STARTS)
        return [replace(resonance, index=index) for index, resonance in enumerate(found)]
    main, sides = [], []
    exact = finite_size and len(line.K) <= MOST_EXACT
    for index, (K, c) in enumerate(zip(*_folded_modes(line), strict=True)):
        unit = int(line.unit[index])
        own = (_ring_mode if parallel else _line_mode)(line, K, c, exact)
        own = [
            replace(one, unit=unit, weight=float(line.readout[unit]), index=index) for one in own
        ]
        main.append(own[0])
        sides += [replace(one, is_side=True) for one in own[1:]]
    for side in _strongest(sides, SIDE_RESONANCES):
        if side.response > 0 and all(abs(side.wave_number - r.wave_number) > 0.02 for r in main):
            main.append(side)
    return main


def swept(found: list[Resonance], N: int) -> list[Resonance]:
    """As one unit of a ring sees them, every N + 1 steps: K + (N + 1)φ, folded (eq 10)."""
    return [replace(one, frequency=fold(one.wave_number / N * (N + 1))) for one in found]


def _strongest(found: list[Resonance], count: int) -> list[Resonance]:
    return sorted(found, key=lambda resonance: -resonance.response)[:count]


def _folded_modes(line: ModeLine) -> tuple[list[int], list[complex]]:
    """Each mode's K in 0..N/2, and the coefficient there of all the modes that share it."""
    c = line.coefficient * line.readout[line.unit]
    c = np.where(2 * (line.K % line.N) > line.N, c.conj(), c)
    K = folded(line.K, line.N)
    distinct, place = np.unique(K, return_inverse=True)
    sums = np.zeros(len(distinct), complex)
    np.add.at(sums, place, c)
    return K.tolist(), sums[place].tolist()


def _line_mode(line: ModeLine, K: int, c: complex, exact: bool) -> list[Resonance]:
    """The mode's own resonance, and then any on its side lobes."""
    N = line.N
    if 2 * K % N == 0:
        # The mode is its own mirror image: a constant or an alternation, with no phase to shift.
        leading = Resonance(K, K / N, N * round(c.real, 12))
    else:
        phi = round(-cmath.phase(c) / math.pi, 14)
        leading = Resonance(K - phi, fold((K - phi) / N), N * abs(c) * sinc(phi) / 2)
    if not exact:
        return [leading]
    grid = leading.wave_number + NEARBY
    grid = grid[(grid > 0.01) & (grid < N / 2 - 0.01)]
    found = _sharpened(line, _crossings(N, grid, transfer(line, grid)))
    ends = [k for k in (0, N / 2) if abs(k - K) < NEARBY[-1]]
    found += [Resonance(k, k / N, round(transfer(line, np.array(k)).real.item(), 9)) for k in ends]
    near = [one for one in found if abs(one.wave_number - leading.wave_number) <= 0.75]
    own = max(near, key=lambda one: one.response, default=replace(leading, response=0.0))
    return [own, *(one for one in found if one is not own and one.sluggishness > 0)]


def _sharpened(line: ModeLine, found: list[Resonance]) -> list[Resonance]:
    """One more step of interpolation, across a far shorter stretch."""
    k = np.array([one.wave_number for one in found]) + np.array([[0], [1e-5]])
    H = transfer(line, k)
    angle, modulus = np.angle(H), abs(H)
    share = np.clip(angle[0] / (angle[0] - angle[1] + 1e-300), -1e3, 1e3)
    places, responses = k[0] + 1e-5 * share, modulus[0] + (modulus[1] - modulus[0]) * share
    return [
        replace(one, wave_number=place, frequency=place / line.N, response=response)
        for one, place, response in zip(found, places.tolist(), responses.tolist(), strict=True)
    ]


def _ring_mode(line: ModeLine, K: int, c: complex, exact: bool) -> list[Resonance]:
    N = line.N
    if exact or 2 * K % N == 0:
        # N + 1 sites hold no wave of period N/K, so the two nearest that fit share the mode.
        k = np.array([K, K + 1]) * N / (N + 1)
        both = _strongest(list(map(_turning, k, transfer(line, k))), 2)
        return both if exact else both[:1]
    shift = K / (N + 1)
    return [_turning(K - shift, N * c / 2 * sinc(shift) * np.exp(1j * np.pi * shift))]


def _turning(wave_number: float, eigenvalue: complex) -> Resonance:
    turns = abs(float(np.angle(eigenvalue))) / (2 * math.pi)
    return Resonance(float(wave_number), turns, float(abs(eigenvalue)))


def _eigenmodes(J: Floats) -> list[Resonance]:
    N = len(J)
    values = np.fft.rfft(np.r_[0, J])
    strongest = np.argsort(-abs(values), kind="stable")[:STRONGEST]
    return [_turning(q * N / (N + 1), values[q]) for q in strongest.tolist()]


def _real_responses(line: DenseLine) -> list[Resonance]:
    N, H = len(line.J), line.spectrum
    found = _crossings(N, np.arange(1, len(H) - 1) * N / (2 * len(H) - 2), H[1:-1])
    return [*found, Resonance(0.0, 0.0, float(H[0].real)), Resonance(N / 2, 0.5, float(H[-1].real))]


def _crossings(N: int, k: Floats, H: Complexes) -> list[Resonance]:
    """The strongest places where H crosses the positive real axis, on an even grid of k."""
    angle, modulus = np.angle(H), abs(H)
    ahead = H.real > 1e-9 * modulus.max(initial=0)
    at = np.flatnonzero(((angle[:-1] > 0) != (angle[1:] > 0)) & ahead[:-1] & ahead[1:])
    if not len(at):
        return []
    index = at + angle[at] / (angle[at] - angle[at + 1])
    grid = np.arange(len(k))
    places, responses = np.interp(index, grid, k), np.interp(index, grid, modulus)
    # The delay round the loop, in units of N/2. It is complex where the modulus has a slope.
    delay = 1j * np.log(H[at + 1] / H[at]) / (math.pi * (k[1] - k[0]))
    rows = np.column_stack([places, responses, abs(delay) ** 2 / delay.real])
    return [
        Resonance(place, place / N, response, sluggishness=sluggishness)
        for place, response, sluggishness in rows[np.argsort(-responses)[:STRONGEST]].tolist()
    ]

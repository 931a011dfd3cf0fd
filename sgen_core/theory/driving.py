"""A single neuron in step with a drive: the wave that it then has, and the range of locking.

The field A exp(iθ) is what returns round the loop, and the drive: A = T a₁(A) + drive, in complex
numbers, with T the loop's gain at the drive's wave number. For a weak drive at φ = 0 this gives
Adler's range, |drive_k − K| < drive/(πA).
"""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Complexes, Floats
from ..models.model import Model
from ..models.resonance import transfer
from ..models.wiring import folded
from .mode import Mode
from .saturation import Saturation

HIGHEST_ORDER = 25
NEAR = 4  # wave numbers, within which a disturbance beats with the wave; further off it is a rival
SIDEBANDS = np.r_[0, np.geomspace(1e-5, 0.1, 24), np.arange(0.14, NEAR, 0.04)]
HALVINGS = 10  # in the search for an edge


def is_covered(model: Model) -> bool:
    """One unit on a delay line. A ring's units all get the drive at once, which fits no wave."""
    return not model.is_ring and model.unit_count == 1 and bool(model.resonances)


def locked_waves(model: Model, drive: float, wave_number: float) -> list[Mode]:
    """The stable waves in step with this drive."""
    saturation, k = Saturation.of(model), float(folded(wave_number, model.N))
    gain = complex(_loop_gain(model, np.array(k)))
    wave = Mode(k, k / model.N, 0.0, weight=model.resonances[0].weight, saturation=saturation)
    roots = saturation.forced_amplitudes(gain, drive).tolist()
    waves = [replace(wave, amplitude=A, gain=abs(gain)) for A in roots]
    return [one for one in waves if _is_stable(model, one)]


def distortion(model: Model, wave: Mode) -> float:
    """The RMS of the harmonics that the weights feed back, relative to the wave."""
    orders = wave.saturation.overtones(HIGHEST_ORDER)
    sizes = wave.saturation.harmonics(wave.amplitude, orders)
    fed_back = _loop_gain(model, orders * wave.wave_number) * sizes
    # Each goes round the loop again and again, as a small rival does.
    kept = _loop_gain(model, orders * wave.wave_number) * wave.slope
    return float(np.linalg.norm(fed_back / (1 - kept)) / wave.amplitude)


def weak_range(free: Mode, drive: float) -> float:
    """Adler's half-width, in wave numbers."""
    return drive / (math.pi * free.amplitude)


def locking_range(model: Model, free: Mode, drive: float) -> tuple[float, float]:
    """The wave numbers of the drive, either side of a free wave's own, that capture it."""

    def edge(way: int) -> float:
        def locks(detuning: float) -> bool:
            return bool(locked_waves(model, drive, free.wave_number + way * detuning))

        inside, outside = 0.0, weak_range(free, drive)
        while locks(outside):
            if outside > NEAR:
                return way * math.inf
            inside, outside = outside, 1.5 * outside
        for _ in range(HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if locks(middle) else (inside, middle)
        return free.wave_number + way * (inside + outside) / 2

    return edge(-1), edge(1)


def _loop_gain(model: Model, wave_numbers: Floats) -> Complexes:
    return model.beta * transfer(model.feedback(0), wave_numbers)


def _is_stable(model: Model, wave: Mode) -> bool:
    """A disturbance has a sideband on either side, which f couples. By Nyquist's criterion it
    shrinks if their determinant does not wind round 0 as they move apart."""
    k, A, saturation = wave.wave_number, wave.amplitude, wave.saturation
    along, across = saturation.first_harmonic_slope(A), saturation.first_harmonic(A) / A
    own, coupled = (along + across) / 2, (along - across) / 2
    rivals = [one.response for one in model.exact_resonances if abs(one.wave_number - k) >= NEAR]
    if model.beta * max(rivals, default=0) * own >= 1:
        return False
    upper, lower = _loop_gain(model, k + SIDEBANDS), _loop_gain(model, k - SIDEBANDS).conj()
    determinant = (1 - own * upper) * (1 - own * lower) - coupled**2 * upper * lower
    return determinant[0].real > 0 and abs(np.unwrap(np.angle(determinant))[-1]) < math.pi

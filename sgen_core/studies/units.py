"""What the units of a ring do together: their waves in space and time, and their amplitudes."""

import numpy as np

from ..analysis.signals import powers
from ..analysis.spectrum import Spectrum
from ..arrays import Floats, Integers
from ..models.model import Model
from ..models.parameters import ParameterError
from ..models.wiring import ModeRing

PADDING = 16  # a phase φ shifts the spatial line by less than one unpadded bin


def spatial_spectrum(states: Floats) -> Spectrum:
    """The mean over snapshots (rows) of the power along the ring; frequency is per unit."""
    size = PADDING * (1 << (states.shape[1] - 1).bit_length())
    power = powers(states.T, size).mean(axis=1) * 16 / (3 * states.shape[1])
    return Spectrum(np.arange(len(power)) / size, power)


def spatial_peak(spectrum: Spectrum) -> float:
    """The strongest line's frequency, from a parabola through the top of the padded spectrum."""
    at = int(np.clip(spectrum.power.argmax(), 1, len(spectrum.power) - 2))
    left, middle, right = spectrum.power[at - 1 : at + 2]
    bend = 2 * middle - left - right
    shift = np.clip((right - left) / (2 * bend), -1, 1) if bend > 0 else 0
    return float(spectrum.frequency[1] * (at + shift))


def require_ring(model: Model) -> None:
    if not model.is_ring:
        raise ParameterError("arch", "must be a network, or the rule parallel, for this measure")


def spread_over(model: Model, count: int) -> Integers:
    """Up to `count` units, evenly round the ring."""
    return np.unique(np.linspace(0, model.N, count).round().astype(int))


def row_sizes(model: Model) -> Floats:
    """R(j): the RMS amplitude of a row's modes, or that of one mode as strong as a dense row."""
    wiring = model.wiring
    if isinstance(wiring, ModeRing):
        return np.sqrt(np.mean(abs(wiring.coefficient) ** 2, axis=1))
    return np.sqrt(2 / model.N * np.sum(wiring.dense() ** 2, axis=1))


def varied_units(model: Model, first: int, count: int) -> tuple[int, ...]:
    """`first`, and the units after it: one of each prototype before any second one."""
    following = (first + np.arange(min(model.N + 1, 40 * count))) % (model.N + 1)
    kinds = {model.prototype(unit): unit for unit in following.tolist()[::-1]}
    leaders = set(kinds.values())
    return tuple(sorted(following.tolist(), key=lambda unit: unit not in leaders)[:count])


def kin(model: Model, unit: int) -> Floats:
    """1 for each unit whose row is of the same prototype as this one's, and 0 for the others."""
    wiring = model.wiring
    if isinstance(wiring, ModeRing):
        return 1.0 * (wiring.first_mode == wiring.first_mode[unit])
    return np.ones(model.N + 1)

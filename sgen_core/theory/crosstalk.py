"""How much the rest of a network disturbs one wave. The theory of a single wave leaves this out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..models.model import Model
from ..models.resonance import transfer
from ..models.wiring import ModeLine, ModeRing
from .mode import Mode

HIGHEST_ORDER = 7


def crosstalk(model: Model, mode: Mode, winners: Sequence[Mode]) -> float:
    """The part of a unit's field that is not its own wave, relative to that wave."""
    wiring = model.wiring
    if isinstance(wiring, ModeLine) and len(wiring.readout) > 1:
        return _among_hidden_units(model, wiring, mode, winners)
    if isinstance(wiring, ModeRing):
        return _among_rows(model, wiring, mode)
    return 0.0


def _among_hidden_units(model: Model, line: ModeLine, mode: Mode, winners: Sequence[Mode]) -> float:
    """Other units answer to this one's line, and their own lines and harmonics reach its field."""
    saturation = replace(mode.saturation, is_steady=False)
    slopes = np.full(len(line.readout), saturation.slope(0.0), float)
    for winner in winners:
        slopes[winner.unit] = 0 if winner.unit == mode.unit else winner.slope
    others = replace(line, readout=slopes * line.readout)
    answer = model.beta * abs(transfer(others, np.array(mode.wave_number)))
    own, power = model.feedback(mode.unit), 0.0
    orders = np.r_[1, saturation.overtones(HIGHEST_ORDER)]
    for other in winners:
        if other.unit != mode.unit:
            heard = abs(transfer(own, orders * other.wave_number)) * other.weight / mode.weight
            sizes = saturation.harmonics(other.amplitude, orders)
            power += np.sum((model.beta * heard * sizes) ** 2)
    return math.hypot(answer, math.sqrt(power) / mode.amplitude)


def _among_rows(model: Model, ring: ModeRing, mode: Mode) -> float:
    """Rows that differ roughen the wave, and every mode of a row picks the roughness up."""
    shares = model.shares(mode)
    if not shares.any():  # a prototype with no rows
        return math.inf
    roughness = max(0.0, 1 - abs(shares.mean()) ** 2 / np.mean(abs(shares) ** 2))
    weights = np.mean(np.sum(abs(ring.coefficient[shares != 0]) ** 2, axis=1)) * model.N / 2
    return math.sqrt(roughness * weights) / mode.response

"""What a trial's noise-free run looks like: whether it moves, and which wave it holds."""

import numpy as np

from ..analysis.recurrence import Shape
from ..arrays import Floats
from ..models.model import Model
from ..models.rest import is_symmetric
from ..studies.observation import Observation
from ..theory.mode import Mode

PARTS, LARGE = 8, 0.3  # of a record; and the RMS of a field that is more than noise would ring


def swing(model: Model, values: Floats) -> Floats:
    """Columns about their means, where a bias or an uneven f gives them one."""
    return values if is_symmetric(model) else values - values.mean(axis=0)


def stillness(model: Model) -> str:
    return "decayed to zero" if is_symmetric(model) else "come to rest"


def has_stopped(seen: Observation) -> bool:
    """Whether the noise-free run has come to a constant."""
    found = seen.recurrence
    return found.shape is Shape.REST or (found.shape is Shape.CYCLE and found.lag == 1)


def changes_midway(seen: Observation) -> bool:
    """Whether a large motion starts or stops within the record, as after a long transient."""
    sizes = [part.std() for part in np.array_split(seen.record.field, PARTS)]
    return not seen.effort.glance and max(sizes) > max(LARGE, 4 * min(sizes))


def share_of_state(seen: Observation, mode: Mode) -> float:
    """Of the power in the mode's own rows: about 1/2 for a sinusoid, and 1 for a steady pattern."""
    model, state = seen.model, swing(seen.model, np.asarray(seen.clean.state))
    turns = mode.wave_number * np.arange(len(state)) / model.N
    wave = model.shares(mode) * np.exp(-2j * np.pi * turns)
    whole = np.sum(abs(wave) ** 2) * np.sum(state[wave != 0] ** 2)
    return float(abs(wave.conj() @ state) ** 2 / max(whole, 1e-300))


def share_of_line(mode: Mode) -> float:
    """Of the output's power, that in its first harmonic. An f that folds leaves it little."""
    line = mode.weight * mode.saturation.first_harmonic(mode.amplitude)
    return 1.0 if mode.is_steady else float(line**2 / 2 / mode.output(np.arange(256) / 256).var())


def share_in_step(seen: Observation) -> float:
    """Of the noise-free field's power, the share at the drive's frequency."""
    field = swing(seen.model, seen.clean.field)
    turns = seen.model.drive_k / seen.model.N * np.arange(len(field))
    line = 2 * abs(np.mean(field * np.exp(-2j * np.pi * turns))) ** 2
    return float(line / max(np.mean(field**2), 1e-300))

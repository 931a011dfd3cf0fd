"""The states that a model starts from."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.streams import Stream, random_stream
from ..theory.mode import Mode, sustained

SMALLEST_START = 0.1  # the amplitude of a start on a mode that is below its onset


def start_state(model: Model, trial: int = 0) -> Floats:
    if (own := model.own_start(trial)) is not None:
        return own
    if isinstance(model.start, int):
        return state_on(model, sustained(model, [model.resonances[model.start - 1]]))
    return random_stream(model.seed, Stream.START, trial).uniform(-1, 1, model.state_size)


def state_on(model: Model, modes: Iterable[Mode]) -> Floats:
    """The state in which these modes, and no others, are on their predicted orbits."""
    turns = np.arange(model.state_size) / model.N
    state = np.zeros(len(turns))
    for mode in modes:
        wave = model.shares(mode) * np.exp(-2j * np.pi * mode.wave_number * turns)
        state += mode.weight * mode.saturation.value((mode.amplitude or SMALLEST_START) * wave.real)
    return state


def carried_over(state: Floats, old: Model, new: Model) -> Floats:
    """For a model of another size or rule: the newest values stay, and new places are empty."""
    newest_first = (state if old.is_ring else state[::-1])[: new.state_size]
    newest_first = np.pad(newest_first, (0, new.state_size - len(newest_first)))
    return newest_first if new.is_ring else newest_first[::-1].copy()

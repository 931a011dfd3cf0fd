"""How much of each mode a state holds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..theory.orbit import Mode, predict
from ..theory.reach import beyond_rest

MOST_MODES = 8
FAINTEST = 0.05  # of the strongest response; rounding a drawing leaves modes below it
SILENT = 1e-3  # an amplitude


@dataclass(frozen=True, eq=False)
class ModeMeter:
    """Fits each of a model's strongest modes, as a cosine and a sine, to the whole state."""

    modes: tuple[Mode, ...]  # by wave number
    fits: Floats  # (modes, 2, values)
    is_known: bool  # whether theory gives their amplitudes; if not, all are expected at 0

    @classmethod
    def of(cls, model: Model) -> Self:
        prediction = predict(model)
        least = FAINTEST * max((abs(mode.response) for mode in prediction.modes), default=0)
        living = {mode.index for mode in prediction.survivors}
        heard = [m for m in prediction.modes if abs(m.response) >= least or m.index in living]
        strongest = sorted(heard, key=lambda mode: -mode.response)[:MOST_MODES]
        modes = sorted(strongest, key=lambda mode: mode.wave_number)
        # A drive changes every amplitude, and once one wave folds, none is likely to stay steady.
        is_known = not (model.is_driven or beyond_rest(model) or any(m.folds for m in modes))
        modes = [mode if is_known else replace(mode, amplitude=0.0) for mode in modes]
        turns = np.arange(model.state_size) / model.N
        fits = np.empty((len(modes), 2, model.state_size))
        for fit, mode in zip(fits, modes, strict=True):
            wave = model.shares(mode) * np.exp(-2j * np.pi * mode.wave_number * turns)
            fit[:] = np.linalg.pinv(np.c_[wave.real, wave.imag], 1e-6)
        return cls(tuple(modes), fits, is_known)

    @property
    def expected(self) -> list[float]:
        """The amplitude that each mode would sustain alone: its first harmonic, A over the gain."""
        return [
            mode.amplitude and abs(mode.weight) * mode.amplitude / mode.gain for mode in self.modes
        ]

    @property
    def has_rivals(self) -> bool:
        """Whether some modes compete for one unit, so that there can be several attractors."""
        return len({mode.unit for mode in self.modes}) < len(self.modes)

    def amplitudes(self, states: Floats) -> Floats:
        """Of one state, or a row for each of several."""
        return np.linalg.norm(np.tensordot(states, self.fits, (-1, -1)), axis=-1)

    def leader(self, state: Floats) -> int | None:
        """The strongest mode's number, as `start` counts; None in silence."""
        amplitudes = self.amplitudes(state)
        if amplitudes.max(initial=0) < SILENT:
            return None
        return self.modes[amplitudes.argmax()].index + 1

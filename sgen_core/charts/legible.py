"""Charts hold seven digits, so extreme units or a large offset are taken out of a series first."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..notation import format_number


@dataclass(frozen=True)
class Legible:
    offset: float = 0.0
    unit: float = 1.0

    @classmethod
    def of(cls, values: Floats) -> Self:
        low, span = float(values.min()), float(np.ptp(values))
        is_plain = not span or (1e-2 < span < 1e6 and abs(low) < 1e3 * span)
        return cls() if is_plain else cls(low, float(f"{span:.4g}"))  # as the note gives it

    def __call__(self, values: Floats) -> Floats:
        return (values - self.offset) / self.unit

    def title(self, symbol: str) -> str:
        return symbol if self == Legible() else f"rescaled {symbol}"

    @property
    def note(self) -> str:
        shift = f"{'+' if self.offset < 0 else '−'} {format_number(abs(self.offset), 12)}"
        return "" if self == Legible() else f"Drawn as (x {shift})/{format_number(self.unit)}."

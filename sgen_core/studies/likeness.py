"""A series' portrait and spectrum, at a size that can be drawn whatever its length."""

from dataclasses import dataclass

import numpy as np

from ..analysis.embedding import scattered
from ..analysis.spectrum import Spectrum, power_spectrum
from ..arrays import Floats

PORTRAIT_POINTS = 10_000
LONGEST_SPECTRUM = 1 << 20


@dataclass(frozen=True)
class Likeness:
    delay: int
    portrait: Floats  # rows x(t) and x(t − delay)
    spectrum: Spectrum | None  # of the series scaled to variance 1

    @staticmethod
    def of(x: Floats, delay: int, points: int) -> "Likeness":
        return Likeness(delay, scattered(x, points, (0, delay)), _scaled_spectrum(x))


def _scaled_spectrum(x: Floats) -> Spectrum | None:
    x = x[:LONGEST_SPECTRUM]
    if len(x) < 16 or not np.ptp(x):
        return None
    x = (x - x.min()) / np.ptp(x)
    return power_spectrum((x - x.mean()) / x.std(), min(1 << (len(x) // 8).bit_length(), 4096))

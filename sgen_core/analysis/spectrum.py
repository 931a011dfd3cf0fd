"""Power spectra, and the lines in them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..models.parameters import whole_number
from .embedding import as_series


@dataclass(frozen=True)
class Spectrum:
    frequency: Floats  # cycles per sample, from 0 to 1/2
    power: Floats  # one-sided density: its integral is the series' mean square

    def peak(self, low: float = 0.0, high: float = 0.5) -> float:
        """The frequency of the strongest line in a band, to a small fraction of a bin."""
        step = self.frequency[1]
        band = np.flatnonzero((self.frequency > low - step) & (self.frequency < high + step))
        at = band[np.argmax(self.power[band])]
        if at in (0, len(self.power) - 1) or not self.power[at]:
            return float(self.frequency[at])
        left, middle, right = np.sqrt(self.power[at - 1 : at + 2])
        # Exact for one sinusoid under a Hann window.
        return float(self.frequency[at] + step * 2 * (right - left) / (left + 2 * middle + right))


def power_spectrum(x: ArrayLike, segment: int | None = None) -> Spectrum:
    """Welch's average over half-overlapping Hann segments; by default one, the whole series."""
    x = as_series(x)
    segment = whole_number("segment", len(x) if segment is None else segment, 4, len(x))
    window = _hann(segment)
    transforms = np.fft.rfft(sliding_window_view(x, segment)[:: segment // 2] * window)
    power = (transforms.real**2 + transforms.imag**2).mean(axis=0) / np.sum(window**2)
    power[1 : (segment + 1) // 2] *= 2
    return Spectrum(np.arange(len(power)) / segment, power)


@lru_cache(maxsize=4)
def _hann(size: int) -> Floats:
    return np.hanning(size + 1)[:-1]

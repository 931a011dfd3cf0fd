"""Power spectra, and the lines in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..arrays import Complexes, Floats, Integers
from ..charts import Axis, Chart, Curve, Drawn, Trace, View
from ..models.parameters import whole_number
from ..notation import format_number
from .embedding import as_series

LEAST_POWER = 1e-14
FREQUENCY = "frequency (cycles a sample)"
DRAWN_BINS = 8192
ROUNDING = 1e-28  # of a power, relative to that of the mean


@dataclass(frozen=True)
class Spectrum(Drawn):
    frequency: Floats  # cycles per sample, from 0 to 1/2
    power: Floats  # one-sided density: its integral is the series' mean square
    centred: Floats | None = None  # the first two bins, had the series' mean been taken off

    def peak(self, low: float = 0.0, high: float = 0.5) -> float:
        """The frequency of the strongest line in a band, to a small fraction of a bin.

        The series' mean is not a line.
        """
        step = self.frequency[1]
        band = np.flatnonzero((self.frequency > low - step) & (self.frequency < high + step))
        power = self.power if self.centred is None else np.r_[self.centred, self.power[2:]]
        at = band[np.argmax(power[band])]
        if power[at] <= ROUNDING * self.power[0]:  # a constant
            at = band[0]
        if at in (0, len(power) - 1) or not power[at]:
            return float(self.frequency[at])
        left, middle, right = np.sqrt(power[at - 1 : at + 2])
        # Exact for one sinusoid under a Hann window.
        return float(self.frequency[at] + step * 2 * (right - left) / (left + 2 * middle + right))

    def view(self) -> View:
        rows = [("Strongest line (cycles a sample)", format_number(self.peak(), 5))]
        return View([spectrum_chart(self, FREQUENCY, 1)], rows, columns=("Measured",))


def power_spectrum(x: ArrayLike, segment: int | None = None) -> Spectrum:
    """Welch's average over half-overlapping Hann segments.

    Parameters
    ----------
    x : an array, a Run, or what `read_series` returns.
    segment : the length of a segment. Short ones smooth the spectrum, and long ones resolve it.
        By default there is one, the whole series.

    Returns
    -------
    A Spectrum, with `frequency` in cycles a sample, `power`, and `peak()` for the strongest line.

    Examples
    --------
    >>> x = 100 + np.sin(2 * np.pi * 0.123 * np.arange(1000))
    >>> round(sg.power_spectrum(x).peak(), 4)
    0.123
    """
    x = as_series(x)
    segment = whole_number("segment", len(x) if segment is None else segment, 4, len(x))
    window = _hann(segment)
    transforms = np.fft.rfft(sliding_window_view(x, segment)[:: segment // 2] * window)
    # Under this window a constant reaches two bins only.
    lowest = transforms[:, :2] - x.mean() * segment * np.array([0.5, -0.25])
    power, centred = (_density(bins, window) for bins in (transforms, lowest))
    return Spectrum(np.arange(len(power)) / segment, power, centred)


def _density(transforms: Complexes, window: Floats) -> Floats:
    power = (transforms.real**2 + transforms.imag**2).mean(axis=0) / np.sum(window**2)
    power[1 : (len(window) + 1) // 2] *= 2
    return power


@lru_cache(maxsize=4)
def _hann(size: int) -> Floats:
    return np.hanning(size + 1)[:-1]


def spectrum_chart(
    spectrum: Spectrum, title: str, scale: float, overlays: Sequence[Trace] = (), name: str = ""
) -> Chart:
    """Frequencies are multiplied by `scale`. The power axis moves in whole pairs of decades."""
    top = 100.0 ** math.ceil(math.log(max(spectrum.power.max(), LEAST_POWER) * 3, 100))
    typical = max(float(np.median(spectrum.power)), LEAST_POWER * top)
    bottom = 100.0 ** math.floor(math.log(typical / 10, 100))
    kept = _highest_bins(spectrum.power)
    heights = np.maximum(spectrum.power[kept], bottom)
    power = Curve(spectrum.frequency[kept] * scale, heights, name, width=1.2)
    return Chart(
        Axis(title, (-0.005 * scale, 0.505 * scale)),
        Axis("power", (bottom, top), log=True),
        [*overlays, power],
    )


def _highest_bins(power: Floats) -> Integers:
    """One from each stretch of a spectrum that is too long to draw whole, so no line is lost."""
    stretch = max(1, len(power) // DRAWN_BINS)
    rows = np.pad(power, (0, -len(power) % stretch)).reshape(-1, stretch)
    return np.arange(len(rows)) * stretch + rows.argmax(axis=1)

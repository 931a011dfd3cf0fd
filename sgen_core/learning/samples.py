"""The part of a series that is learned from: standardised, thinned if need be, and split in two."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..analysis.spectrum import power_spectrum
from ..arrays import Floats
from ..errors import RefusalError

FEWEST, MOST = 300, 5000
HELD_OUT = 0.2
USUAL_PERIOD = 12  # samples; a series that is twice as smooth is thinned
FEWEST_THINNED = 1500
SEEN_FOR_PERIOD = 1 << 16


class UnlearnableError(RefusalError):
    """The series is too short, or too still."""


@dataclass(frozen=True)
class Samples:
    """The series' last samples are mean + scale × `x`, taken every `stride`."""

    x: Floats
    mean: float
    scale: float
    stride: int
    period: float  # of the fastest motion that matters, in steps of x

    @staticmethod
    def of(values: np.ndarray) -> "Samples":
        if len(values) < FEWEST:
            raise UnlearnableError(
                f"The series is too short to learn: it has {len(values)} of the {FEWEST} samples "
                "needed."
            )
        period = _fastest_period(_standardised(values[-SEEN_FOR_PERIOD:])[0])
        stride = max(1, min(int(period / USUAL_PERIOD), len(values) // FEWEST_THINNED))
        return Samples(*_standardised(values[::-stride][:MOST][::-1]), stride, period / stride)

    @property
    def split(self) -> int:
        """Where the held-out samples begin."""
        return round((1 - HELD_OUT) * len(self.x))

    @property
    def reach(self) -> float:
        return float(abs(self.x).max())

    @property
    def taught(self) -> Floats:
        return self.x[: self.split]


def windows(series: Floats, length: int) -> Floats:
    """Row k holds the `length` values before sample k + length, newest first."""
    return sliding_window_view(series, length)[:, ::-1]


def _standardised(values: np.ndarray) -> tuple[Floats, float, float]:
    x = values.astype(float)
    low, span = float(x.min()), float(np.ptp(x))
    if span <= 16 * np.spacing(abs(x).max()):
        raise UnlearnableError("The series is constant, or ends so: there is nothing to learn.")
    x = (x - low) / span  # first, so that no square overflows
    return (x - x.mean()) / x.std(), low + span * float(x.mean()), span * float(x.std())


def _fastest_period(x: Floats) -> float:
    """Of the frequency below which lies 99% of the variance, leaving out a floor of white noise."""
    spectrum = power_spectrum(x, min(1 << (len(x) // 16).bit_length(), 4096))
    power = spectrum.power
    floor = min(1.5 * np.median(power[len(power) // 2 :]), 0.2 * power.mean())
    share = np.cumsum(np.maximum(power - floor, 0))
    return float(1 / spectrum.frequency[max(1, np.searchsorted(share, 0.99 * share[-1]))])

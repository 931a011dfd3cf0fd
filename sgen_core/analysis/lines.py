"""A spectrum as sharp lines over a flat floor, and whatever is left over."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from ..arrays import Floats
from ..models.resonance import fold
from .spectrum import Spectrum, power_spectrum

HALF_WIDTH = 4  # bins on each side of a peak that belong to its line
SURROUNDINGS = 40  # bins on each side, above whose median a line must stand
SHARPNESS = 15
WEAKEST = 1e-3  # share of the strongest line's power below which a line is no mode of its own
MOST_PEAKS = 60


@dataclass(frozen=True)
class Lines:
    spectrum: Spectrum
    segment: int
    floor: float  # the density of white noise
    variance: float

    @classmethod
    def of(cls, x: Floats, segment: int) -> Self:
        segment = min(len(x), segment)
        spectrum = power_spectrum(x - x.mean(), segment)
        # A mean of n independent periodograms has its median near 1 − 1/3n + 0.02/n² of its mean.
        n = max(1, 0.95 * (2 * len(x) // segment - 1))
        floor = float(np.median(spectrum.power)) / (1 - 1 / (3 * n) + 0.02 / n**2)
        return cls(spectrum, segment, floor, float(spectrum.power.sum() * spectrum.frequency[1]))

    @property
    def width(self) -> float:
        """Lines closer together than this cannot be told apart."""
        return HALF_WIDTH * float(self.spectrum.frequency[1])

    @property
    def noise(self) -> float:
        """The standard deviation of the white noise."""
        return math.sqrt(self.floor / 2)

    @property
    def white_share(self) -> float:
        return self.floor / 2 / self.variance

    def power(self, frequency: float) -> float:
        """Of the line there, above the floor. A sinusoid's is half its amplitude squared."""
        band = abs(self.spectrum.frequency - fold(frequency)) <= self.width
        return (
            max(0.0, float(np.sum(self.spectrum.power[band] - self.floor)))
            * self.width
            / HALF_WIDTH
        )

    def near(self, frequency: float, within: float) -> float:
        return self.spectrum.peak(frequency - within, frequency + within)

    def peaks(self) -> list[float]:
        """The frequencies of the sharp lines, strongest first."""
        power, frequency = self.spectrum.power, self.spectrum.frequency
        left, found = power.copy(), []
        for _ in range(MOST_PEAKS):
            at = int(np.argmax(left))
            around = power[max(0, at - SURROUNDINGS) : at + SURROUNDINGS + 1]
            is_top = left[at] >= power[max(0, at - HALF_WIDTH) : at + HALF_WIDTH + 1].max()
            if is_top and left[at] > SHARPNESS * max(np.median(around), self.floor):
                found.append(self.near(frequency[at], 0))
            left[max(0, at - HALF_WIDTH) : at + HALF_WIDTH + 1] = 0
        return found

    def broad_share(self, peaks: list[float]) -> float:
        """The share of the variance that is neither in these lines nor white."""
        frequency = self.spectrum.frequency
        outside = (abs(frequency[:, None] - peaks) > self.width).all(axis=1)
        broad = np.sum(self.spectrum.power[outside] - self.floor) * frequency[1]
        return max(0.0, float(broad) / self.variance)

    def fundamentals(self, peaks: list[float], most: int) -> list[float]:
        """The lines that tanh does not make out of stronger ones; `most` + 1 at most."""
        found: list[float] = []
        for peak in peaks:
            strong = self.power(peak) > WEAKEST * self.power(peaks[0])
            if strong and len(found) <= most and not self._is_made_of(found, peak):
                found.append(peak)
        return found

    def _is_made_of(self, fundamentals: list[float], peak: float) -> bool:
        power = self.power(peak)
        for f, order in product(fundamentals, range(3, 33, 2)):
            # No tanh has stronger harmonics than a square wave, whose amplitudes are 1/order.
            if abs(fold(order * f) - peak) < self.width and power < 2 * self.power(f) / order**2:
                return True
        if not fundamentals or power > 0.1 * self.power(fundamentals[0]):
            return False
        for f in fundamentals:  # a bump on the skirt that noise gives a line
            if abs(f - peak) < 8 * self.width and power < 0.01 * self.power(f):
                return True
        triples = product([sign * f for f in fundamentals for sign in (1, -1)], repeat=3)
        return any(abs(fold(sum(three)) - peak) < 1.5 * self.width for three in triples)

"""Surrogates: noise with a series' own values and spectrum, and no other structure.

They are made by Schreiber and Schmitz's iterated amplitude-adjusted Fourier transform.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Integers
from ..charts import Axis, Chart, Colour, Curve, Drawn, View
from ..models.streams import Stream, random_stream
from ..notation import format_number
from .embedding import sampled_times
from .pairs import CorrelationSum, correlation_sum
from .scaling import FEWEST_PAIRS

SURROGATES = 19  # a series that is such noise comes first among them one time in twenty
ITERATIONS = 12
LONGEST_EXCERPT = 1 << 14
VECTORS = 2500
CLOSE = 1e-4  # pairs are close within the radius that holds this share of the series' own
RADII = 2 ** np.arange(-11, 1.1, 0.5)  # in units of the range


def surrogate(x: Floats, rng: np.random.Generator) -> Floats:
    """A reordering of `x` with nearly its amplitude spectrum."""
    values, amplitudes, y = np.sort(x), abs(np.fft.rfft(x)), rng.permutation(x)
    for _ in range(ITERATIONS):
        transform = np.fft.rfft(y)
        transform *= amplitudes / abs(transform).clip(1e-300)
        y[np.argsort(np.fft.irfft(transform, len(x)))] = values
    return y


def _made_normal(x: Floats) -> Floats:
    """Normal values in the same order. Surrogates of very skewed noise would miss its spectrum."""
    _, level, counts = np.unique(x, return_inverse=True, return_counts=True)
    normal = np.sort(random_stream(0, Stream.SAMPLING).normal(size=len(x)))
    return normal[np.cumsum(counts) - (counts + 1) // 2][level]


@dataclass(frozen=True)
class Excerpt:
    """A piece of a series on which many quick, comparable counts can be made."""

    x: Floats  # from 0 to 1
    embedding: int
    delay: int
    theiler: int
    seed: int
    recurs: bool  # whether the series is a loop or a torus, by its autocorrelation

    @classmethod
    def of(
        cls, x: Floats, embedding: int, delay: int, theiler: int, seed: int, recurs: bool
    ) -> Self:
        """Thinned if oversampled, and cut where the ends match, as a Fourier series assumes."""
        stride = max(1, min(delay // 4, len(x) // 2000))
        x = x[::stride]
        size = min(LONGEST_EXCERPT, int(0.95 * len(x)))
        size -= size % (1 << max(0, size.bit_length() - 5))  # such lengths transform quickly
        jumps = abs(x[size : 2 * size] - x[: min(size, len(x) - size)])
        begin = int(np.argmin(jumps[:-1] + jumps[1:]))
        x = x[begin : begin + size] if recurs else _made_normal(x[begin : begin + size])
        unit = (x - x.min()) / (np.ptp(x) or 1)
        return cls(
            unit, embedding, round(delay / stride), math.ceil(theiler / stride), seed, recurs
        )

    def count(self, x: Floats) -> CorrelationSum:
        times = sampled_times(len(x) - (self.embedding - 1) * self.delay, VECTORS, self.seed)
        return correlation_sum(x, RADII, (self.embedding,), self.delay, self.theiler, times=times)

    def count_surrogate(self, number: int) -> CorrelationSum:
        return self.count(surrogate(self.x, random_stream(self.seed, Stream.SAMPLING, number)))


@dataclass(frozen=True)
class SurrogateTest(Drawn):
    """Determinism packs delay vectors together, so the statistic is the number of close pairs."""

    series: CorrelationSum
    surrogates: tuple[CorrelationSum, ...]
    recurs: bool

    @property
    def close_pairs(self) -> Integers:
        """The series' count, then each surrogate's."""
        at = np.argmax(self.series.pairs[0] >= max(CLOSE * self.series.total[0], FEWEST_PAIRS))
        return np.array([sums.pairs[0, at] for sums in (self.series, *self.surrogates)])

    @property
    def excess(self) -> float:
        """The series' close pairs, as a multiple of the surrogates' mean."""
        return float(self.close_pairs[0] / max(1, self.close_pairs[1:].mean()))

    @property
    def p_value(self) -> float:
        return float(np.mean(self.close_pairs >= self.close_pairs[0]))

    @property
    def differs(self) -> bool:
        """Surrogates match a spectrum only nearly, so a slight lead over all does not count."""
        return self.p_value <= 1 / (SURROGATES + 1) and self.excess > 1.25

    @property
    def verdict(self) -> str:
        if self.recurs:
            return (
                "The series keeps coming back to itself, as on a loop or a torus. Its surrogates "
                "keep its lines, so this test neither gives nor takes away a dimension."
            )
        if self.differs:
            excess, count = format_number(self.excess, 2), len(self.surrogates)
            return (
                f"The series has {excess} times the close pairs of its surrogates, and "
                f"more than all {count} (p = {self.p_value:.2f}). It is unlike "
                "linear noise, though that alone does not make it deterministic."
            )
        return (
            f"The series has {self.excess:.2f} times the close pairs of its surrogates "
            f"(p = {self.p_value:.2f}): no clear sign that it is more than linear noise."
        )

    def view(self) -> View:
        ln_r = np.log(self.series.radii)
        own, *others = (
            np.log(np.where(sums.pairs[0] > 0, sums.fraction[0], np.nan))
            for sums in (self.series, *self.surrogates)
        )
        # One curve, broken by NaN, holds all the surrogates.
        x = np.tile(np.append(ln_r, np.nan), len(others))
        y = np.ravel([np.append(ln_C, np.nan) for ln_C in others])
        curves = [
            Curve(x, y, "surrogates", Colour.MUTED, width=0.8),
            Curve(ln_r, own, "series", width=2.2),
        ]
        across = Axis(f"ln (r/range), at m = {self.series.dims[0]}")
        return View([Chart(across, Axis("ln C(r)"), curves)], note=self.verdict)

"""An axis's range and ticks."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..notation import PLAIN, format_number, scientific
from .chart import Axis


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    log: bool

    @classmethod
    def fit(cls, axis: Axis, data: list[np.ndarray]) -> Self:
        if axis.range and axis.range[0] < axis.range[1]:
            return cls(float(axis.range[0]), float(axis.range[1]), axis.log)
        values = np.concatenate([np.empty(0), *map(np.ravel, data)])
        values = np.log10(values[values > 0]) if axis.log else values
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        margin = 0.05 * (high - low) or 0.1 * abs(high) or 0.5
        if axis.log:
            return cls(10 ** (low - margin), 10 ** (high + margin), True)
        return cls(low and low - margin, high + margin, False)

    def fraction(self, values: ArrayLike) -> np.ndarray:
        """0 at the low end of the axis, and 1 at the high end."""
        values = np.asarray(values, float)
        if self.log:
            return np.log(np.maximum(values / self.low, 1e-300)) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def ticks(self) -> tuple[list[float], list[str]]:
        if self.log and self.high > 4 * self.low:
            first, last = math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))
            stride = math.ceil((last - first) / 5)
            factors = (1, 2, 5) if self.high < 200 * self.low else (1,)
            powers = [power for power in range(first, last + 1) if power % stride == 0]
            ticks = [factor * 10.0**power for power in powers for factor in factors]
        else:
            least = (self.high - self.low) / 5.5
            decade = 10.0 ** math.floor(math.log10(least))
            step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)
            first = math.floor(self.low / step)
            ticks = [step * count for count in range(first, first + 8)]
        ticks = [tick for tick in ticks if self.low <= tick <= self.high]
        # One axis, one notation.
        plain = all(PLAIN[0] <= abs(tick) < PLAIN[1] for tick in ticks if tick)
        return ticks, [format_number(t, 10) if plain or not t else scientific(t, 10) for t in ticks]

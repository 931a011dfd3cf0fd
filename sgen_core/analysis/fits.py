"""Means and straight lines, with errors that the data's own scatter can only widen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from .estimate import Estimate


def mean_of(repeats: ArrayLike) -> Estimate:
    """The mean of independent repeats. One alone, or an infinite one, leaves the error NaN."""
    values = np.asarray(repeats, float)
    has_scatter = len(values) > 1 and np.isfinite(values).all()
    error = values.std(ddof=1) / math.sqrt(len(values)) if has_scatter else math.nan
    return Estimate(float(values.mean()), float(error))


def in_blocks(statistic: Callable[[Floats], Any], x: Floats, blocks: int = 10) -> Estimate:
    """A statistic of a whole series, with an error from its scatter over consecutive blocks."""
    parts = [statistic(block) for block in np.array_split(x, blocks)]
    return Estimate(float(statistic(x)), mean_of(parts).error)


def share_of(events: ArrayLike) -> Estimate:
    """The share that are true. Laplace's rule keeps the error above zero when all of them are."""
    happened = np.asarray(events, bool)
    padded = (happened.sum() + 1) / (len(happened) + 2)
    return Estimate(float(happened.mean()), math.sqrt(padded * (1 - padded) / len(happened)))


def unzip(estimates: Sequence[Estimate]) -> tuple[Floats, Floats]:
    """The values, and the errors."""
    return np.array([e.value for e in estimates]), np.array([e.error for e in estimates])


def log_of(estimate: Estimate) -> Estimate:
    if estimate.value <= 0:
        return Estimate(math.nan, math.nan)
    return Estimate(math.log(estimate.value), estimate.error / estimate.value)


def exp_of(estimate: Estimate) -> Estimate:
    value = math.exp(min(estimate.value, 700))
    return Estimate(value, value * estimate.error)


def scaled(estimate: Estimate, factor: float) -> Estimate:
    return Estimate(estimate.value * factor, estimate.error * abs(factor))


def ratio_of(top: Estimate, bottom: Estimate) -> Estimate:
    """For independent estimates."""
    ratio = top.value / bottom.value
    return Estimate(ratio, math.hypot(top.error, ratio * bottom.error) / abs(bottom.value))


@final
@dataclass(frozen=True)
class LineFit:
    slope: Estimate
    intercept: Estimate
    misfit: float  # χ² for each degree of freedom

    def __call__(self, x: ArrayLike) -> Floats:
        return self.intercept.value + self.slope.value * np.asarray(x, float)

    def power_law(self, x: ArrayLike) -> Floats:
        """The values at x of a line that was fitted to logarithms."""
        return np.exp(self(np.log(x)))


def fit_line(x: ArrayLike, y: Sequence[Estimate]) -> LineFit | None:
    """Weighted least squares; errors grow by √misfit if that exceeds 1. None below three points."""
    return line_through(x, *unzip(y))


def line_through(x: ArrayLike, values: Floats, errors: Floats) -> LineFit | None:
    """As `fit_line`, from arrays."""
    usable = np.isfinite(values + errors) & (errors > 0)
    places, values, errors = np.asarray(x, float)[usable], values[usable], errors[usable]
    if len(np.unique(places)) < 3:
        return None
    best, covariance = np.polyfit(places, values, 1, w=1 / errors, cov="unscaled")
    misfit = float(np.sum(((values - np.polyval(best, places)) / errors) ** 2)) / (len(places) - 2)
    slope, intercept = map(Estimate, best.tolist(), np.sqrt(np.diag(covariance) * max(1, misfit)))
    return LineFit(slope, intercept, misfit)


def fit_power_law(x: ArrayLike, y: Sequence[Estimate]) -> LineFit | None:
    """The line through ln y against ln x: its slope is the exponent."""
    return fit_line(np.log(x), [log_of(estimate) for estimate in y])

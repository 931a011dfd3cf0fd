"""Series in which there is nothing to measure, and the plain words for why."""

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Floats

FEWEST_SAMPLES = 200
FEWEST_LEVELS = 24
ROUNDING_STEPS = 16  # a range of this many steps of the number type is only rounding
SAMPLES_FOR_LEVELS = 1 << 15


def obstacle(x: Floats, stored_as: DTypeLike = np.float64) -> str | None:
    """Why `x`, which came as the type `stored_as`, has no dimension to read; or None."""
    if not len(x):
        return "The series is empty."
    if len(x) < FEWEST_SAMPLES:
        return f"The series is too short: it has {len(x)} of the {FEWEST_SAMPLES} samples needed."
    if not np.ptp(x):
        return "The series is constant: a point, with nothing to scale."
    kind = np.dtype(stored_as if stored_as in (np.float16, np.float32) else np.float64)
    rounding = float(np.spacing(kind.type(abs(x).max())))
    if np.ptp(x) <= ROUNDING_STEPS * rounding:
        return f"The series varies only at the rounding level of its number type, {kind}."
    period = exact_period(x, max(1e-10 * np.ptp(x), min(2 * rounding, 1e-6 * np.ptp(x))))
    if period == 1:
        return "The series settles to a constant: a point, with nothing to scale."
    if period:
        return f"The series is exactly periodic: it keeps returning to the same {period:,} points."
    if (count := len(levels(x))) < FEWEST_LEVELS:
        return f"The series takes only {count} distinct values, too coarse to show any scaling."
    return None


def exact_period(x: Floats, tolerance: float) -> int | None:
    """The shortest period with which the second half repeats, at least twice over."""
    tail = x[len(x) // 2 :]
    periods = 1 + np.flatnonzero(abs(tail[1 : len(tail) // 2 + 1] - tail[0]) <= tolerance)
    # A few places rule out nearly every candidate, so that a long series is not compared often.
    for place in np.linspace(0, len(tail) // 2 - 1, 64).astype(int):
        periods = periods[abs(tail[place + periods] - tail[place]) <= tolerance]
    for period in periods[:4].tolist():
        if abs(tail[period:] - tail[:-period]).max() <= tolerance:
            return period
    return None


def levels(x: Floats) -> Floats:
    """The distinct values, in order, of a long series' two ends or of all of a short one."""
    return np.unique(np.r_[x[:SAMPLES_FOR_LEVELS], x[-SAMPLES_FOR_LEVELS:]])


def resolution(x: Floats) -> float:
    """The usual step between neighbouring values: the quantum, if the series is quantised."""
    return float(np.median(np.diff(levels(x))))

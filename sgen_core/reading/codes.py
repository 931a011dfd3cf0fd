"""Numbers that stand for a missing value, such as −999."""

import re

import numpy as np

MOST_CODES = 3
NINES = re.compile(r"-9|-?(9\.?9[9.]*|88[8.]+|77[7.]+)")
LARGEST_READINGS = (127, 255, 1023, 4095)  # where a converter clips
NO_MEASUREMENT = 1e30


def missing_codes(column: np.ndarray) -> list[float]:
    """The extreme values that plainly stand apart from the others."""
    values = column[np.isfinite(column)].astype(float, copy=False)
    codes: list[float] = []
    while len(values) and len(codes) < MOST_CODES:
        low, high = values.min(), values.max()
        inner = values[(values > low) & (values < high)]
        if len(inner):  # one code must not hide another
            inner = _without(inner, [x for x in (inner.min(), inner.max()) if _is_nines(x)])
        if len(inner) < 8 or not (spread := np.ptp(inner)):
            break
        distances = {low: inner.min() - low, high: high - inner.max()}
        found = [x for x, away in distances.items() if _is_code(x, away / spread, values)]
        if low < 0 <= inner.min() and _interrupts_counts(low, values, inner):
            found.append(low)
        if not found:
            break
        codes += sorted(map(float, set(found)))
        values = _without(values, found)
    return codes


def _without(values: np.ndarray, unwanted: list[float]) -> np.ndarray:
    return values[~np.isin(values, unwanted)] if unwanted else values


def _is_nines(value: float) -> bool:
    return bool(NINES.fullmatch(f"{value:.7g}"))


def _is_code(value: float, distance: float, values: np.ndarray) -> bool:
    """`distance` is from the nearest other value, in units of the others' range."""
    if distance < 0.25:
        return False
    count = int(np.count_nonzero(values == value))
    if _is_nines(value) or (abs(value) > NO_MEASUREMENT and distance > 1e6):
        return count > 1 or distance > 1
    return distance > 5 and 1 < count < len(values) / 4 and value not in LARGEST_READINGS


def _interrupts_counts(low: float, values: np.ndarray, inner: np.ndarray) -> bool:
    """Whether a repeated −1 among counts comes anywhere, and not at the bottom of their dips."""
    is_low = values == low
    if low != round(low) or is_low.sum() < 2 or inner.max() < -4 * low:
        return False
    beside = np.r_[values[1:][is_low[:-1] & ~is_low[1:]], values[:-1][is_low[1:] & ~is_low[:-1]]]
    return bool(beside.mean() > inner.mean() / 3)

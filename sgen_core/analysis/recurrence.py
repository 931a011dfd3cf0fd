"""How closely a noise-free series comes back to itself, which tells the shape of its attractor."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..arrays import Floats

AT_REST = 1e-8  # a series that stays below this has decayed
EXACT = 1e-7  # a return that misses by less, relative to the series' size, is a repetition
PROBES, CANDIDATES = 24, 8


class Shape(Enum):
    REST = auto()
    CYCLE = auto()  # of `Recurrence.lag` separate points; a fixed point is a cycle of one
    LOOP = auto()
    TANGLE = auto()  # a torus, chaos, or a transient


@dataclass(frozen=True)
class Recurrence:
    shape: Shape
    lag: int = 0  # after which the series is closest to repeating
    neighbour: int = 0  # the best lag below that: it leads to the next point along the loop


def recurrence(x: Floats) -> Recurrence:
    """Among n lags, the best return misses by about 1/n on a loop, and by 1/√n on a torus."""
    size = float(np.sqrt(np.mean(x**2)))
    if abs(x[len(x) // 2 :]).max() < AT_REST:
        return Recurrence(Shape.REST)
    lags = (len(x) - 1) // 3
    misses = _misses(x / size, lags)
    if len(repeats := np.flatnonzero(misses < EXACT)):
        shape, lag = Shape.CYCLE, 1 + int(repeats[0])
    else:
        lag, miss = _best_lag(x / size, misses)
        shape = Shape.LOOP if miss < 4 * lags**-0.75 else Shape.TANGLE
    neighbour = _best_lag(x / size, misses[: lag - 1])[0] if lag > 1 else 0
    return Recurrence(shape, lag, neighbour)


def _misses(x: Floats, lags: int) -> Floats:
    """The RMS change over each lag from 1 on, at a few places: among them the steepest, since a
    saturated series hardly changes anywhere else."""
    room = len(x) - lags
    spread = np.linspace(0, room - 1, PROBES // 2).astype(int)
    steepest = np.argpartition(abs(x[: min(room, 4096)]), PROBES // 2)[: PROBES // 2]
    squares = np.zeros(lags)
    for t in np.r_[spread, steepest].tolist():
        squares += (x[t + 1 : t + 1 + lags] - x[t]) ** 2
    return np.sqrt(squares / PROBES)


def _best_lag(x: Floats, misses: Floats) -> tuple[int, float]:
    """Of the likeliest few, the one that misses least over all the series; and by how much."""
    likeliest = 1 + np.argpartition(misses, min(CANDIDATES, len(misses) - 1))[:CANDIDATES]
    count = len(x) - len(misses)
    whole = [np.mean((x[lag : lag + count] - x[:count]) ** 2) for lag in likeliest.tolist()]
    return int(likeliest[np.argmin(whole)]), float(np.sqrt(min(whole)))


def in_order_of_phase(x: Floats, found: Recurrence) -> Floats:
    """Rows x(t) and x(t − 1) at `found.lag` evenly spaced phases, once round a loop or a cycle.

    In each `lag` samples the phase slips a little. Three such turns let that be taken out.
    """
    lag = found.lag
    x = x[-(3 * lag + 1) :]
    times = np.arange(lag) * found.neighbour % lag
    fraction = times / lag
    rows = []
    for first in (1, 0):
        early, middle, late = (x[first + times + turn * lag] for turn in range(3))
        bend = early - 2 * middle + late
        rows.append(middle - fraction * (late - early) / 2 + fraction**2 * bend / 2)
    return np.array(rows)

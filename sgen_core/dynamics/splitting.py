"""One estimate of a small escape rate: forward flux, with the noise pushed towards the saddle.

The rate is the flux out of a small home round the well, times the chance that an excursion
escapes before it is home again (Allen, Warren and ten Wolde, 2005). Excursions are pushed up the
slope of a guide, and their weights undo the push. One that has become important is split, and one
that has not plays roulette. A poor guide widens the scatter, but does not move the mean.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Keys
from ..jit import inlined, kernel
from ..simd import WIDTH
from ..stopping import stop_point
from .pushed import System, advance

# Shares of the mean importance.
ROULETTE_BELOW, SURVIVOR, SPLIT_ABOVE = 0.4, 0.8, 1.6
STEPS_A_CALL = 4_000_000  # of all lanes


class Guide(NamedTuple):
    """The chance q of an escape, summed over the rivals, as a function of the amplitudes."""

    scale: Floats  # (modes,): the amplitude of a mode whose real and imaginary parts have size 1
    strength: Floats  # (modes,): the push is this × ∂ ln q/∂ ln A, over A²
    home: Floats  # (rivals,): a state is home while each rival's amplitude is below this
    spacing: Floats  # (rivals, 2)
    log_q: Floats  # (rivals, i, j), at A₁ = (i + 1/2) spacing and A_rival = home + j spacing


class Schedule(NamedTuple):
    """In laps."""

    settling: int
    watching: int
    longest_climb: int


class Exits(NamedTuple):
    """What each lane has seen of its exits from home."""

    was_home: np.ndarray
    kept: Floats  # (rows, lanes): the state at one of them
    kept_q: Floats
    total_q: Floats


def escape_rates(
    system: System, guide: Guide, schedule: Schedule, start: Floats, keys: Keys, rng: Generator
) -> tuple[Floats, int]:
    """Escapes a step to each rival, NaN if the climb never ended; and the steps of all lanes."""
    lap, escapes = WIDTH * int(system.cuts[-1]), np.zeros(len(guide.home))
    state = np.repeat(start, WIDTH).reshape(len(start), WIDTH)
    exits = Exits(np.ones(WIDTH, bool), state.copy(), np.ones(WIDTH), np.zeros(WIDTH))
    for first, end in _spells(-schedule.settling, schedule.watching, lap):
        _gather_exits(system, guide, first, end, start, state, exits, keys, rng, escapes)
    weights, laps = exits.total_q / exits.kept_q, 0
    for first, end in _spells(0, schedule.longest_climb, lap):
        laps += _climb(system, guide, end - first, exits.kept, weights, keys, rng, escapes)
        if not weights.any():
            break
    if weights.any():
        escapes[:] = np.nan
    return escapes / (lap * schedule.watching), lap * (schedule.settling + schedule.watching + laps)


def _spells(first: int, end: int, steps_a_lap: int) -> Iterator[tuple[int, int]]:
    """Ranges of laps, short enough for Ctrl-C to act between them."""
    size = max(1, STEPS_A_CALL // steps_a_lap)
    for begin in range(first, end, size):
        stop_point()
        yield begin, min(begin + size, end)


@kernel
def _gather_exits(
    system: System,
    guide: Guide,
    first_lap: int,
    end_lap: int,
    start: Floats,
    state: Floats,
    exits: Exits,
    keys: Keys,
    rng: Generator,
    escapes: Floats,
) -> None:
    """Run freely. From lap 0, each lane keeps one of its exits, with the weight of them all.

    A lane that escapes starts again, which makes the flux the inverse of the mean time (Hill).
    """
    was_home, kept, kept_q, total = exits
    push, unused = np.zeros((len(guide.scale), WIDTH)), np.zeros((len(guide.scale), WIDTH))
    odds = np.zeros(WIDTH)
    for lap in range(first_lap, end_lap):
        won = 0
        for part in range(len(system.cuts) - 1):
            won |= advance(system, part, state, push, keys, odds)
        for lane in range(WIDTH):
            counted = was_home[lane] and lap >= 0
            if won >> lane & 1:
                escapes[_strongest_rival(guide, state, lane)] += counted
                for row, value in enumerate(start):
                    state[row, lane] = value
            was_home[lane] = _is_home(guide, state, lane)
            if counted and not was_home[lane]:
                q = _steer(guide, state, lane, unused)
                total[lane] += q
                if rng.random() * total[lane] < q:
                    _copy(state, lane, kept, lane)
                    kept_q[lane] = q


@kernel
def _climb(
    system: System,
    guide: Guide,
    most_laps: int,
    state: Floats,
    weights: Floats,
    keys: Keys,
    rng: Generator,
    escapes: Floats,
) -> int:
    """Returns the laps that it took, which are fewer if every excursion has ended."""
    laps = 0
    while weights.any() and laps < most_laps:
        _climb_a_lap(system, guide, state, weights, keys, rng, escapes)
        laps += 1
    return laps


@kernel
def _climb_a_lap(
    system: System,
    guide: Guide,
    state: Floats,
    weights: Floats,
    keys: Keys,
    rng: Generator,
    escapes: Floats,
) -> None:
    """A lane of weight 0 is free."""
    push = np.zeros((len(guide.scale), WIDTH))
    odds, importance = np.zeros(WIDTH), np.zeros(WIDTH)
    for part in range(len(system.cuts) - 1):
        push[:] = 0
        for lane in range(WIDTH):
            q = _steer(guide, state, lane, push) if weights[lane] else 0.0
            importance[lane] = weights[lane] * q
        mean = (importance.sum() + escapes.sum()) / WIDTH
        _rebalance(state, push, weights, importance, mean, rng)
        won = advance(system, part, state, push, keys, odds)
        for lane in range(WIDTH):
            if weights[lane]:
                weights[lane] *= math.exp(odds[lane])
                if won >> lane & 1:
                    escapes[_strongest_rival(guide, state, lane)] += weights[lane]
                    weights[lane] = 0
    for lane in range(WIDTH):
        if _is_home(guide, state, lane):
            weights[lane] = 0


@kernel
def _rebalance(
    state: Floats, push: Floats, weights: Floats, importance: Floats, mean: float, rng: Generator
) -> None:
    """Neither move changes a path's expected weight."""
    for lane in range(WIDTH):
        if 0 < importance[lane] < ROULETTE_BELOW * mean:
            chance = importance[lane] / (SURVIVOR * mean)
            factor = 1 / chance if rng.random() < chance else 0.0
            weights[lane] *= factor
            importance[lane] *= factor
    best = int(importance.argmax())
    for lane in range(WIDTH):
        if weights[lane] == 0 and importance[best] > SPLIT_ABOVE * mean:
            _copy(state, best, state, lane)
            _copy(push, best, push, lane)
            weights[lane] = weights[best] = weights[best] / 2
            importance[lane] = importance[best] = importance[best] / 2
            best = int(importance.argmax())


@inlined
def _steer(guide: Guide, state: Floats, lane: int, push: Floats) -> float:
    """Set a lane's push, and return its q. The table is read by bilinear interpolation."""
    table, first, total, along_first = guide.log_q, _amplitude(guide, state, 0, lane), 0.0, 0.0
    for r in range(len(guide.home)):
        rival = _amplitude(guide, state, r + 1, lane)
        i, u = _cell(first / guide.spacing[r, 0] - 0.5, table.shape[1])
        j, v = _cell((rival - guide.home[r]) / guide.spacing[r, 1], table.shape[2])
        corner = table[r, i, j]
        down, across = table[r, i + 1, j] - corner, table[r, i, j + 1] - corner
        twist = table[r, i + 1, j + 1] - corner - down - across
        q = math.exp(corner + u * down + v * (across + u * twist))
        total += q
        along_first += q * (down + v * twist) / (guide.spacing[r, 0] * first)
        slope = (across + u * twist) / (guide.spacing[r, 1] * rival)
        push[r + 1, lane] = q * slope if rival > guide.home[r] else 0.0
    push[0, lane] = along_first
    for m, strength in enumerate(guide.strength):
        push[m, lane] *= strength / total
    return total


@inlined
def _cell(place: float, nodes: int) -> tuple[int, float]:
    place = min(max(place, 0.0), nodes - 1.000001)
    return int(place), place - int(place)


@inlined
def _amplitude(guide: Guide, state: Floats, mode: int, lane: int) -> float:
    real, imag = state[mode, lane], state[len(guide.scale) + mode, lane]
    return guide.scale[mode] * math.sqrt(real * real + imag * imag)


@inlined
def _is_home(guide: Guide, state: Floats, lane: int) -> bool:
    outside = 0
    for r, edge in enumerate(guide.home):
        outside += _amplitude(guide, state, r + 1, lane) >= edge
    return outside == 0


@inlined
def _strongest_rival(guide: Guide, state: Floats, lane: int) -> int:
    strongest, largest = 0, 0.0
    for r in range(len(guide.home)):
        size = _amplitude(guide, state, r + 1, lane) / guide.scale[r + 1]
        if size > largest:
            strongest, largest = r, size
    return strongest


@inlined
def _copy(source: Floats, lane: int, target: Floats, to_lane: int) -> None:
    for row in range(len(source)):
        target[row, to_lane] = source[row, lane]

"""What a network takes from its seed. One more prototype or mode never moves an earlier draw."""

import math
from enum import IntEnum

import numpy as np

from ..arrays import Floats, Integers
from .streams import Stream, random_stream
from .wiring import folded


class Draw(IntEnum):
    """Parts of the disorder. Append only: renumbering would change what stored links mean."""

    WAVE_NUMBERS = 0
    ROWS = 1
    MODE_PHASES = 2
    ROW_PHASES = 3
    ROW_AMPLITUDES = 4


def uniform(seed: int, draw: Draw, shape: tuple[int, ...], *index: int) -> Floats:
    """Within ±1. A longer first axis only appends."""
    return random_stream(seed, Stream.DISORDER, draw, *index).uniform(-1, 1, shape)


def wave_numbers(seed: int, N: int, listed: tuple[int, ...], alpha: int, gamma: int) -> Integers:
    """(α, γ) numbers within 0 < K < N/2, apart from the listed ones, which open their rows.

    Row p reads a shuffled deck at p plus offsets that keep halving it. So each row is distinct
    in itself until the deck runs out, and the whole table is while αγ is at most half the deck.
    """
    size = max(1, math.ceil(N / 2) - 1)
    deck = random_stream(seed, Stream.DISORDER, Draw.WAVE_NUMBERS).permutation(size) + 1
    for place, K in enumerate(listed[:size]):
        deck[deck == folded(K, N)] = deck[place]
        deck[place] = K
    table = deck[(np.arange(alpha)[:, None] + _halving_offsets(size, gamma)) % size]
    table[: len(listed), 0] = listed[:alpha]
    return table


def _halving_offsets(size: int, count: int) -> Integers:
    """0, 1/2, 1/4, 3/4, ... of `size` (van der Corput), with no repeat before all are used."""
    shares = np.zeros(1)
    while len(shares) < min(count, size):
        shares = np.r_[shares, shares + 0.5 / len(shares)]
    return np.resize(list(dict.fromkeys((shares * size).astype(int).tolist())), count)


def prototypes_of_rows(seed: int, rows: int, alpha: int) -> Integers:
    """Equal shares, at random. Each new prototype takes its rows evenly from the earlier ones."""
    owner = np.zeros(rows, np.int64)
    rank = random_stream(seed, Stream.DISORDER, Draw.ROWS).permutation(rows)
    for count in range(2, alpha + 1):
        moving = np.flatnonzero(rank * count + owner >= rows)
        moving = moving[np.argsort(rank[moving] * count + owner[moving])]
        owner[moving], rank[moving] = count - 1, np.arange(len(moving))
    return owner

"""A long delay line with any weights, at O(log² N) a step.

The clock is cut into blocks of several sizes. When a block begins, the pull on it of earlier blocks
of its size is a convolution, done by FFT. A size takes the earlier blocks that stay in the line
throughout, and that no larger size has taken. The few values left at both ends are summed directly.
So a field's rounding depends only on the state and the time, not on where a run was interrupted.
"""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Integers
from ..jit import kernel, part
from ..simd import WIDTH, aligned_zeros, fma, load, load_from, store
from .convolution import (
    Roots,
    add_product,
    aligned,
    load_block,
    roots_for,
    spectrum_of_weights,
    transform,
)
from .neuron import Response, respond_soon

RATIO = 8  # of one size of block to the next
FEWEST_BLOCKS = 6  # in the line, of the largest size


class Blocks(NamedTuple):
    """The weights as the kernel reads them."""

    N: int
    sizes: Integers  # the largest first
    reaches: Integers  # how many blocks back each size goes
    spectra: Floats  # a row for each size: the weights' spectra at 1, 2, ... blocks back
    by_delay: Floats  # β J_j at place j, and zeros past N
    within: Floats  # β J_j at place WIDTH + j, for 2 ≤ j < WIDTH, and zeros before
    roots: Roots

    @classmethod
    def of(cls, coupling: Floats) -> Self:
        """From β J, with J_1 first."""
        N, sizes = len(coupling), [WIDTH]
        while sizes[0] * RATIO * FEWEST_BLOCKS <= N:
            sizes.insert(0, sizes[0] * RATIO)
        reaches, roots = (N + 1) // np.array(sizes) - 1, roots_for(sizes[0])
        by_delay = np.r_[0, coupling, np.zeros(WIDTH)]
        spectra = aligned(np.zeros((len(sizes), 2 * WIDTH * reaches[-1])))
        for level, (B, reach) in enumerate(zip(sizes, reaches, strict=True)):
            taken = range(RATIO, reaches[level - 1] * RATIO) if level else ()
            for back in range(reach):
                if back not in taken:
                    weights = by_delay[back * B : (back + 2) * B]
                    spectra[level, 2 * B * back :][: 2 * B] = spectrum_of_weights(roots, weights)
        within = np.r_[np.zeros(WIDTH + 2), by_delay[2:WIDTH]]
        return cls(N, np.array(sizes), reaches, spectra, by_delay, within, roots)


@kernel
def advance(
    blocks: Blocks, response: Response, time: int, values: Floats, fields: Floats, output: Floats
) -> None:
    """`values` is as in `line`; `fields` and `output` are as in `ring`."""
    N, sizes, reaches, spectra, by_delay, within, _ = blocks
    levels = len(sizes)
    known = aligned_zeros(spectra.size).reshape(spectra.shape)  # the spectra of earlier blocks
    begins = np.full((levels, reaches[-1]), -2 * N)  # where each of those begins
    pulls = aligned_zeros(levels * 2 * sizes[0]).reshape(levels, -1)
    ahead = aligned_zeros(WIDTH)
    for begin in range(-(time % WIDTH), len(output), WIDTH):
        summed = 0 * load(ahead, 0)
        for level in range(levels):
            B = sizes[level]
            into = (time + begin) & (B - 1)
            if into == 0 or begin <= 0:
                _pull(blocks, level, time, begin - into, values, known, begins, pulls)
            summed += load(pulls, (2 * sizes[0] * level + B + into) // WIDTH)
        for t in range(max(begin, 0) - N, begin - reaches[-1] * WIDTH):
            summed = fma(values[N + t], load_from(by_delay, begin - t), summed)
        store(ahead, 0, summed)
        newest = 0.0  # each step must wait for it, so it enters the field apart from the sums
        for t in range(begin, min(begin + WIDTH, len(output))):
            if t >= 0:
                fields[t] = field = fma(by_delay[1], newest, fields[t] + ahead[t - begin])
                output[t] = value = respond_soon(response, field, t)
                values[N + t] = newest = values[N + t] + value
            else:
                newest = values[N + t]
            store(ahead, 0, summed)
            summed = fma(newest, load_from(within, WIDTH + begin - t), summed)


@part
def _pull(
    blocks: Blocks,
    level: int,
    time: int,
    begin: int,
    values: Floats,
    known: Floats,
    begins: Integers,
    pulls: Floats,
) -> None:
    """On the block of this size that begins at step `begin`."""
    N, sizes, reaches, spectra, _, _, roots = blocks
    B, reach = sizes[level], reaches[level]
    near, taken = reach, 0
    if level:
        near, taken = (time + begin) % sizes[level - 1] // B, reaches[level - 1] * RATIO
    pull, newest_slot = pulls[level, : 2 * B], (time + begin) // B % reach
    for i in range(len(pull)):
        pull[i] = 0.0
    for count in range(reach - taken):
        back = count if count < near else count + taken
        slot = newest_slot - back + (reach if back > newest_slot else 0)
        first, spectrum = begin - (back + 1) * B, known[level, 2 * B * slot : 2 * B * (slot + 1)]
        if begins[level, slot] != first:
            begins[level, slot] = first
            load_block(roots, values[N + first : N + first + B], spectrum)
        add_product(spectrum, spectra[level, 2 * B * back :], pull)
    transform(roots, pull, True)

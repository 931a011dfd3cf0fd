"""A fast Fourier transform in packs, for convolutions inside kernels, where no library reaches.

2B real numbers are a polynomial modulo x^2B + 1. Read in place as B real and B imaginary parts,
they are a complex one modulo x^B − i. The transform splits each modulus x^n − c into x^(n/2) ∓ √c,
down to a pack's width, and evaluates what is left at its roots. Products of these values are those
of the polynomials, so their order never matters. B is a power of two, and at least WIDTH.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Complexes, Floats
from ..jit import inlined, part
from ..simd import WIDTH, Pack, aligned_zeros, fma, load, store


class Roots(NamedTuple):
    """Modulus number 1 is x^B − i, and number m splits into 2m and 2m + 1."""

    halves: Complexes  # √c of each modulus
    twists: Floats  # for each, a pack of cosines and one of sines: the powers of c^(1/WIDTH)
    waves: Floats  # the same of each WIDTH-th root of 1


@cache
def roots_for(B: int) -> Roots:
    """They serve any smaller B as well."""
    turns = np.array([0, 0.25])
    while len(turns) < 2 * B // WIDTH:
        turns = np.r_[turns, np.add.outer(turns[len(turns) // 2 :] / 2, [0, 0.5]).ravel()]
    return Roots(np.exp(1j * np.pi * turns), _powers(turns), _powers(np.arange(float(WIDTH))))


def _powers(turns: Floats) -> Floats:
    angles = 2 * np.pi * (np.outer(turns, np.arange(WIDTH)) / WIDTH % 1)
    return aligned(np.stack([np.cos(angles), np.sin(angles)], axis=1))


def aligned(values: Floats) -> Floats:
    copy = aligned_zeros(values.size).reshape(values.shape)
    copy[:] = values
    return copy


def spectrum_of_weights(roots: Roots, weights: Floats) -> Floats:
    """Of 2B weights g, for `add_product`. Value i then acts on result k through g[B + k − i]."""
    spectrum = aligned(weights / (len(weights) // 2))
    transform(roots, spectrum, False)
    return spectrum


@inlined
def turned(cos: Pack, sin: Pack, x: Pack, y: Pack) -> tuple[Pack, Pack]:
    """(cos + i sin)(x + iy)."""
    return fma(cos, x, (0 - sin) * y), fma(sin, x, cos * y)


@part
def transform(roots: Roots, data: Floats, back: bool) -> None:
    """In place. There and back multiplies by B."""
    packs = len(data) // (2 * WIDTH)
    for step in range(1, 2 * packs):
        modulus = 2 * packs - step if back else step
        if modulus >= packs:
            _evaluate(roots, data, modulus, packs, back)
        else:
            _split(roots.halves[modulus], data, modulus, packs, back)


@inlined
def _split(root: complex, data: Floats, modulus: int, packs: int, back: bool) -> None:
    first, half = 2 * modulus, 1
    while first < packs:
        first, half = 2 * first, 2 * half
    for low in range(first - packs, first - packs + half):
        high = low + half
        x, y = load(data, low), load(data, packs + low)
        u, v = load(data, high), load(data, packs + high)
        if back:
            x, y, (u, v) = x + u, y + v, turned(root.real, -root.imag, x - u, y - v)
        else:
            u, v = turned(root.real, root.imag, u, v)
            x, y, u, v = x + u, y + v, x - u, y - v
        store(data, low, x)
        store(data, packs + low, y)
        store(data, high, u)
        store(data, packs + high, v)


@inlined
def _evaluate(roots: Roots, data: Floats, modulus: int, packs: int, back: bool) -> None:
    """A twist, and then a plain Fourier sum over one pack. Going back swaps real and imaginary."""
    real, imag = (modulus, modulus - packs) if back else (modulus - packs, modulus)
    cos, sin = load(roots.twists, 2 * modulus), load(roots.twists, 2 * modulus + 1)
    if not back:
        x, y = turned(cos, sin, load(data, real), load(data, imag))
        store(data, real, x)
        store(data, imag, y)
    x = y = 0 * cos
    for k in range(WIDTH):
        a, b = data[np.uint64(real * WIDTH + k)], data[np.uint64(imag * WIDTH + k)]
        c, s = load(roots.waves, 2 * k), load(roots.waves, 2 * k + 1)
        x, y = fma(a, c, fma(-b, s, x)), fma(a, s, fma(b, c, y))
    if back:
        x, y = turned(cos, sin, x, y)
    store(data, real, x)
    store(data, imag, y)


@part
def load_block(roots: Roots, values: Floats, spectrum: Floats) -> None:
    """The spectrum of at most B values."""
    for i in range(len(spectrum)):
        spectrum[i] = 0.0
    for i in range(len(values)):
        spectrum[i] = values[i]
    transform(roots, spectrum, False)


@part
def add_product(a: Floats, b: Floats, summed: Floats) -> None:
    """Of two spectra. Transformed back, the sum has the B results in its second half."""
    packs = len(summed) // (2 * WIDTH)
    for real in range(packs):
        imag = packs + real
        x, y = turned(load(a, real), load(a, imag), load(b, real), load(b, imag))
        store(summed, real, load(summed, real) + x)
        store(summed, imag, load(summed, imag) + y)

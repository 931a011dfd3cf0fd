"""tanh, sin, sign, log and the unit circle with no library calls, for packs and scalars.

Each is a classical expansion, taken far enough to be right to a few units in the last place.
"""

import math

import numpy as np
from numpy.polynomial import polynomial

from ..jit import inlined
from ..simd import Pack, at_most, clamp, fma, horner, reinterpret


def _lambert_fraction(depth: int) -> list[tuple[float, ...]]:
    """P and Q with tanh x ≈ x P(x²)/Q(x²), from x/(1 + x²/(3 + x²/(5 + ...)))."""
    top: np.ndarray = np.zeros(1)
    bottom: np.ndarray = np.ones(1)
    for k in range(depth, 0, -1):
        top, bottom = bottom, polynomial.polyadd((2 * k - 1) * bottom, polynomial.polymulx(top))
    return [tuple((c / bottom[0]).tolist()) for c in (top, bottom)]


def _in_four(coefficients: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    """Dealt out for `_polynomial`."""
    return tuple(coefficients[first::4] for first in range(4))


_TANH_TOP, _TANH_BOTTOM = map(_in_four, _lambert_fraction(27))
_TANH_IS_ONE = 19.1
_NEAR_TOP, _NEAR_BOTTOM = map(_in_four, _lambert_fraction(15))
_NEAR = 4.0
_SMALL_TOP, _SMALL_BOTTOM = _lambert_fraction(9)  # for |x| < 1
_ARTANH = tuple(1 / k for k in range(1, 20, 2))
_SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(8))
_COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(9))
_WIDE_SINE = _in_four(tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(12)))
# π in three parts. The first two are short, so that their whole multiples are exact within reach.
_PI_HIGH = math.floor(math.pi * 2**24) / 2**24
_PI_MIDDLE, _PI_LOW = math.pi - _PI_HIGH, math.sin(math.pi)
SINE_REACH = 1e8
_SHIFT = 1.5 * 2**52  # adding it rounds to a whole number, whose parity is the last bit
_SQRT_HALF_BITS, _ONE_BITS, _TWO_52_BITS = np.array([math.sqrt(0.5), 1, 2**52]).view(np.uint64)


@inlined
def _polynomial(c: tuple[tuple[float, ...], ...], x: Pack) -> Pack:
    """Four short chains side by side, since a feedback loop waits for the longest one."""
    x2 = x * x
    x4 = x2 * x2
    low = fma(x, horner(c[1], x4), horner(c[0], x4))
    high = fma(x, horner(c[3], x4), horner(c[2], x4))
    return fma(x2, high, low)


@inlined
def tanh(x: Pack) -> Pack:
    x = clamp(x, -_TANH_IS_ONE, _TANH_IS_ONE)
    return clamp(x * _polynomial(_TANH_TOP, x * x) / _polynomial(_TANH_BOTTOM, x * x), -1.0, 1.0)


@inlined
def lone_tanh(x: float) -> float:
    """For one series, where each step waits for the last: a branch is then cheaper than length."""
    if abs(x) < _NEAR:
        return x * _polynomial(_NEAR_TOP, x * x) / _polynomial(_NEAR_BOTTOM, x * x)
    return tanh(x)


@inlined
def tanh_if_all_small(x: Pack) -> Pack:
    """For a pack, a shorter way where every lane allows it. Near onset they always do."""
    if at_most(1.0, x * x):
        return tanh(x)
    return x * horner(_SMALL_TOP, x * x) / horner(_SMALL_BOTTOM, x * x)


@inlined
def rounded(x: Pack) -> Pack:
    return (x + _SHIFT) - _SHIFT


@inlined
def sin(x: Pack) -> Pack:
    """For |x| < SINE_REACH, as ±sin(x − nπ) with the nearest n (Cody and Waite, 1980)."""
    shifted = fma(x, 1 / math.pi, _SHIFT)
    n = shifted - _SHIFT
    rest = fma(n, -_PI_LOW, fma(n, -_PI_MIDDLE, fma(n, -_PI_HIGH, x)))
    signed = reinterpret(reinterpret(rest) ^ (reinterpret(shifted) << np.uint64(63)))
    return clamp(signed * _polynomial(_WIDE_SINE, rest * rest), -1.0, 1.0)


@inlined
def sign(x: Pack) -> Pack:
    """+1 at either zero: adding 0 turns −0 into 0."""
    return reinterpret(reinterpret(x + 0.0) >> np.uint64(63) << np.uint64(63) | _ONE_BITS)


@inlined
def log(x: Pack) -> Pack:
    """For positive normal x, as 2^e m with m near 1 and ln m = 2 artanh((m − 1)/(m + 1))."""
    bits = reinterpret(x)
    biased_exponent = (bits + (_ONE_BITS - _SQRT_HALF_BITS)) >> np.uint64(52)
    exponent = reinterpret(biased_exponent | _TWO_52_BITS) - (2.0**52 + 1023)
    mantissa = reinterpret(bits + _ONE_BITS - (biased_exponent << np.uint64(52)))
    s = (mantissa - 1) / (mantissa + 1)
    return fma(exponent, math.log(2), 2 * s * horner(_ARTANH, s * s))


@inlined
def unit_circle(turns: Pack) -> tuple[Pack, Pack]:
    """(cos, sin) of 2π × turns, for |turns| ≤ 1/2: an eighth of a turn at most, doubled twice."""
    angle = turns * (math.pi / 2)
    c, s = horner(_COSINE, angle * angle), angle * horner(_SINE, angle * angle)
    c, s = (c - s) * (c + s), 2 * s * c
    return (c - s) * (c + s), 2 * s * c


@inlined
def fraction(bits: Pack) -> Pack:
    """The top 52 bits as a number in (0, 1), on a grid of midpoints."""
    return reinterpret(bits >> np.uint64(12) | _ONE_BITS) - (1 - 2.0**-53)

"""Noise as a pure function of a trial's key and the time.

Value t comes from word t of the SplitMix64 sequence that starts at the key (Steele, Lea and Flood,
2014); Gaussian values come in Box–Muller pairs. With no state to carry, one series is drawn in
vector lanes across time and an ensemble in lanes across trials, and both get the same numbers.
"""

import math

import numpy as np

from ..arrays import Floats, Keys
from ..jit import inlined, kernel
from ..models.model import Model
from ..models.streams import Stream, random_stream
from ..simd import Pack, sqrt
from .elementary import fraction, log, unit_circle

STRIDE = np.uint64(0x9E3779B97F4A7C15)


def trial_keys(seed: int, trials: range) -> Keys:
    bits = random_stream(seed, Stream.NOISE).bit_generator
    return bits.advance(trials.start).random_raw(len(trials))  # type: ignore[attr-defined]


def draw(model: Model, key: np.uint64, position: int, count: int) -> Floats:
    """`count` values of a trial's noise, from value number `position` on."""
    if not model.sigma:
        return np.zeros(count)
    odd = position % 2
    pairs = np.empty((odd + count + 1) // 2 * 2)
    _fill(pairs, key, position - odd, model.sigma, model.noise == "gaussian")
    return pairs[odd : odd + count]


@inlined
def _uniform(z: Pack) -> Pack:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return fraction(z ^ (z >> np.uint64(31)))


@inlined
def noise_pair(counter: Pack, sigma: float, gaussian: bool) -> tuple[Pack, Pack]:
    """Values t and t + 1, for even t, where `counter` is key + t × STRIDE."""
    u, v = _uniform(counter + STRIDE), _uniform(counter + STRIDE + STRIDE)
    if not gaussian:
        span = sigma * math.sqrt(12)
        return span * (u - 0.5), span * (v - 0.5)
    radius = sigma * sqrt(-2 * log(u))
    cosine, sine = unit_circle(v - 0.5)
    return radius * cosine, radius * sine


@kernel
def _fill(values: Floats, key: np.uint64, position: int, sigma: float, gaussian: bool) -> None:
    for i in range(len(values) // 2):
        counter = key + np.uint64(position + 2 * i) * STRIDE
        values[2 * i], values[2 * i + 1] = noise_pair(counter, sigma, gaussian)

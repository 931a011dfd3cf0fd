"""Lanes whose noise is pushed along each mode, with the likelihood ratio that undoes the push.

A state is (rows, lanes): the modes' real parts, then their imaginary parts, then whatever else the
system remembers. Time runs in laps, each of which is cut into parts with a constant push.
"""

import math
from typing import NamedTuple

from numba.extending import overload

from ..arrays import Complexes, Floats, Integers, Keys
from ..jit import inlined, kernel
from ..simd import Pack, at_most, clamp, fma, load, sqrt, store
from .elementary import log, tanh
from .noise import STRIDE, noise_pair

STEEPEST_TILT = 0.8  # of uniform noise, which must keep some density at both of its ends


class PushedLine(NamedTuple):
    """A tanh perceptron, as in `lanes`. A push p adds p × its mode's field to the noise."""

    cuts: Integers  # the steps of a lap at which its parts begin, and its length
    lead: float  # a rival with this multiple of the first mode's amplitude has won
    sigma: float
    gaussian: bool
    basis: Complexes
    coupling: Complexes


class PushedMap(NamedTuple):
    """Eq 32. A push p adds p × its amplitude to the noise."""

    cuts: Integers
    lead: float
    sigma: float
    tau: float


System = PushedLine | PushedMap


def advance(
    system: System, part: int, state: Floats, push: Floats, keys: Keys, odds: Floats
) -> int:
    """One part of a lap, inside a kernel. It returns a bit for each lane in which a rival won,
    and sets `odds` to ln of each path's probability without the push over that with it."""
    raise TypeError("advance can be called only from a kernel")


@overload(advance)
def _for_system(system, part, state, push, keys, odds):  # type: ignore[no-untyped-def]
    steps = _line_steps if system.instance_class is PushedLine else _map_steps
    return lambda system, part, state, push, keys, odds: steps(
        system, part, state, push, keys, odds
    )


@inlined
def _tilted(noise: Pack, mean: Pack, sigma: float, gaussian: bool) -> tuple[Pack, Pack]:
    """A noise value redrawn to have this mean, and ln of how much likelier that made it."""
    if gaussian:
        return noise + mean, mean * fma(0.5, mean, noise) * (1 / sigma**2)
    # The density (1 + slope v)/2 on |v| < 1, by inverting its distribution function.
    reach = sigma * math.sqrt(3)
    slope, u = clamp(mean * (3 / reach), -STEEPEST_TILT, STEEPEST_TILT), noise * (2 / reach)
    density = sqrt(fma(slope, u + slope, 1.0))
    return reach * (u + slope) / (1 + density), log(density)


@kernel
def _line_steps(
    line: PushedLine, part: int, state: Floats, push: Floats, keys: Keys, odds: Floats
) -> int:
    cuts, lead, sigma, gaussian, basis, coupling = line
    modes, counter, won = basis.shape[1], load(keys, 0), 0
    zero = spare = gained = 0 * load(state, 0)
    for slot in range(cuts[part], cuts[part + 1]):
        if (slot - cuts[part]) % 2:
            noise = spare
        else:
            noise, spare = noise_pair(counter, sigma, gaussian)
            counter += STRIDE + STRIDE
        field = mean = zero
        for m in range(modes):
            c = coupling[slot, m]
            own = fma(c.real, load(state, m), -c.imag * load(state, modes + m))
            field, mean = field + own, fma(load(push, m), own, mean)
        noise, gain = _tilted(noise, mean, sigma, gaussian)
        gained += gain
        new = tanh(field) + noise
        change = new - load(state, 2 * modes + slot)
        store(state, 2 * modes + slot, new)
        to_beat = zero
        for m in range(modes):
            x = fma(basis[slot, m].real, change, load(state, m))
            y = fma(basis[slot, m].imag, change, load(state, modes + m))
            store(state, m, x)
            store(state, modes + m, y)
            if m == 0:
                to_beat = lead**2 * fma(x, x, y * y)
            else:
                won |= at_most(to_beat, fma(x, x, y * y))
    store(keys, 0, counter)
    store(odds, 0, zero - gained)
    return won


@kernel
def _map_steps(
    system: PushedMap, part: int, state: Floats, push: Floats, keys: Keys, odds: Floats
) -> int:
    cuts, lead, sigma, tau = system
    x, y, counter, won = load(state, 0), load(state, 1), load(keys, 0), 0
    gained = 0 * x
    for _ in range(cuts[part], cuts[part + 1]):
        kick_x, kick_y = noise_pair(counter, sigma, True)
        counter += STRIDE + STRIDE
        kick_x, gain_x = _tilted(kick_x, load(push, 0) * x, sigma, True)
        kick_y, gain_y = _tilted(kick_y, load(push, 1) * y, sigma, True)
        gained += gain_x + gain_y
        x, y = map_step(x, y, tau, kick_x, kick_y)
        won |= at_most(lead**2 * x * x, y * y)
    store(state, 0, x)
    store(state, 1, y)
    store(keys, 0, counter)
    store(odds, 0, 0 - gained)
    return won


@inlined
def map_step(x: Pack, y: Pack, tau: float, kick_x: Pack, kick_y: Pack) -> tuple[Pack, Pack]:
    return (
        x + tau * x * (1 - 0.25 * x * x - 0.5 * y * y) + kick_x,
        y + tau * y * (1 - 0.25 * y * y - 0.5 * x * x) + kick_y,
    )

"""Sixteen chaotic systems: a series from each, and its largest exponent from its own equations.

A tangent rides along as a tiny imaginary part of the state. Every equation here is analytic, or so
piece by piece, so complex arithmetic then follows the tangent equations to the last digit.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import njit

TINY = 1e-30
TRANSIENT = 2000  # samples
SUBSTEPS = 10  # of Runge and Kutta, in a sample
LAG_STEPS = 170  # Mackey and Glass's delay of 17, in steps of 0.1


@njit
def henon(s):
    return 1 - 1.4 * s[0] * s[0] + s[1], 0.3 * s[0], s[2]


@njit
def logistic(s):
    return 3.9 * s[0] * (1 - s[0]), s[1], s[2]


@njit
def ikeda(s):
    x, y, z = s
    turn = 0.4 - 6 / (1 + x * x + y * y)
    cos, sin = np.cos(turn), np.sin(turn)
    return 1 + 0.9 * (x * cos - y * sin), 0.9 * (x * sin + y * cos), z


@njit
def tinkerbell(s):
    x, y, z = s
    return x * x - y * y + 0.9 * x - 0.6013 * y, 2 * x * y + 2 * x + 0.5 * y, z


@njit
def baier_klein(s):
    return 1.76 - s[1] * s[1] - 0.1 * s[2], s[0], s[1]


@njit
def lorenz(s):
    x, y, z = s
    return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z


@njit
def rossler(s):
    x, y, z = s
    return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)


@njit
def chen(s):
    x, y, z = s
    return 35 * (y - x), -7 * x - x * z + 28 * y, x * y - 3 * z


@njit
def chua(s):
    x, y, z = s
    inner = x if abs(x.real) < 1 else np.sign(x.real) + 0j
    return 15.6 * (y - x + 5 / 7 * x + 3 / 7 * inner), x - y + z, -28 * y


@njit
def halvorsen(s):
    x, y, z = s
    return (
        -1.27 * x - 4 * (y + z) - y * y,
        -1.27 * y - 4 * (z + x) - z * z,
        -1.27 * z - 4 * (x + y) - x * x,
    )


@njit
def rucklidge(s):
    x, y, z = s
    return -2 * x + 6.7 * y - y * z, x, y * y - z


@njit
def thomas(s):
    x, y, z = s
    return np.sin(y) - 0.18 * x, np.sin(z) - 0.18 * y, np.sin(x) - 0.18 * z


@njit
def ueda(s):
    x, v, t = s
    return v, 7.5 * np.cos(t) - 0.05 * v - x * x * x, 1 + 0j


@njit
def hadley(s):
    x, y, z = s
    return 2 - y * y - z * z - 0.25 * x, x * y - 4 * x * z - y + 1, 4 * x * y + x * z - z


@njit
def jerk(s):
    x, v, a = s
    return v, a, v * v - 2.017 * a - x


@njit
def _along(s, rate, h):
    return s[0] + h * rate[0], s[1] + h * rate[1], s[2] + h * rate[2]


@njit
def _follow(rule, s, interval, samples):
    """The first coordinate, and the tangent's growth in each sample. A map has no interval."""
    series, growth, h = np.empty(samples), np.empty(samples), interval / SUBSTEPS
    for t in range(samples):
        if not interval:
            s = rule(s)
        for _ in range(SUBSTEPS if interval else 0):
            a = rule(s)
            b = rule(_along(s, a, h / 2))
            c = rule(_along(s, b, h / 2))
            d = rule(_along(s, c, h))
            s = _along(_along(_along(_along(s, a, h / 6), b, h / 3), c, h / 3), d, h / 6)
        size = np.sqrt(s[0].imag ** 2 + s[1].imag ** 2 + s[2].imag ** 2) / TINY
        s = (_rescaled(s[0], size), _rescaled(s[1], size), _rescaled(s[2], size))
        series[t], growth[t] = s[0].real, np.log(size)
    return series, growth


@njit
def _rescaled(z, size):
    return complex(z.real, z.imag / size)


@njit
def _mackey_glass(first, interval, samples):
    """By the trapezoidal rule, whose steps need the delayed value only where it is stored."""
    series, growth, h = np.empty(samples), np.empty(samples), 17 / LAG_STEPS
    past, steps = np.full(LAG_STEPS + 1, first), round(interval / h)
    for t in range(samples):
        fed = 0.2 * past[: steps + 1] / (1 + (past[: steps + 1] ** 2 * past[: steps + 1] ** 3) ** 2)
        past = np.concatenate((past[steps:], past[:steps]))
        for k in range(steps):
            now = len(past) - steps + k
            kept = (1 - 0.05 * h) * past[now - 1]
            past[now] = (kept + h / 2 * (fed[k] + fed[k + 1])) / (1 + 0.05 * h)
        size = np.sqrt(np.mean(past.imag**2)) / TINY
        past = past.real + 1j * past.imag / size
        series[t], growth[t] = past[-1].real, np.log(size)
    return series, growth


class System(NamedTuple):
    rule: Callable | None  # None for Mackey and Glass's equation
    start: tuple[float, float, float]
    interval: float = 0.0

    def orbit(self, samples, seed):
        x, y, z = self.start
        x += np.random.default_rng(seed).uniform(0, 1e-3) + TINY * 1j
        if self.rule is None:
            series, growth = _mackey_glass(x, self.interval, TRANSIENT + samples)
        else:
            state = x, complex(y), complex(z)
            series, growth = _follow(self.rule, state, self.interval, TRANSIENT + samples)
        return series[TRANSIENT:], growth[TRANSIENT:]

    def series(self, samples, seed=1):
        return self.orbit(samples, seed)[0]

    def exponent(self, samples=400_000):
        """A sample, to about 0.5% at the default length."""
        return float(self.orbit(samples, 0)[1].mean())


# The method's settings were chosen on these four.
TUNED_ON = {
    "Hénon": System(henon, (0.1, 0, 0)),
    "Lorenz": System(lorenz, (1, 2, 20), 0.05),
    "Rössler": System(rossler, (1, -5, 0), 0.4),
    "Mackey–Glass": System(None, (1.1, 0, 0), 3.0),
}
# The flows are sampled about fifteen times an oscillation.
UNSEEN = {
    "logistic": System(logistic, (0.3, 0, 0)),
    "Ikeda": System(ikeda, (0.1, 0.1, 0)),
    "Tinkerbell": System(tinkerbell, (-0.72, -0.64, 0)),
    "Baier–Klein": System(baier_klein, (0.1, 0.1, 0.1)),
    "Chen": System(chen, (-10, 0, 37), 0.04),
    "Chua": System(chua, (0.7, 0, 0), 0.1),
    "Halvorsen": System(halvorsen, (-5, 0, 0), 0.1),
    "Rucklidge": System(rucklidge, (1, 0, 4.5), 0.3),
    "Thomas": System(thomas, (0.1, 0, 0), 1.0),
    "Ueda": System(ueda, (2.5, 0, 0), 0.25),
    "Hadley": System(hadley, (0, 0, 1.3), 0.15),
    "Sprott's jerk": System(jerk, (-0.9, 0, 0.5), 0.6),
}

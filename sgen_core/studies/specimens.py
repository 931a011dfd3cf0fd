"""Seeded series whose nature is known: the examples to try an analysis on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats
from ..jit import kernel
from ..models.links import from_link
from ..models.parameters import Parameter
from .simulation import simulate

TRANSIENT = 2000
ACCUMULATION = 3.569945671870945  # where the logistic map's period doublings end


def iterate(step: Callable[..., tuple[float, ...]], start: tuple[float, ...], n: int) -> Floats:
    """The first coordinate of a map's orbit, after a transient."""
    state, x = start, np.empty(n + TRANSIENT)
    for t in range(len(x)):
        state = step(*state)
        x[t] = state[0]
    return x[TRANSIENT:]


def henon(n: int, seed: int = 1) -> Floats:
    start = np.random.default_rng(seed).uniform(0, 0.1)
    return iterate(lambda x, y: (1 - 1.4 * x * x + y, 0.3 * x), (start, 0.0), n)


def logistic(n: int, seed: int = 1, r: float = ACCUMULATION) -> Floats:
    return iterate(
        lambda x: (r * x * (1 - x),), (np.random.default_rng(seed).uniform(0.3, 0.7),), n
    )


def lorenz(n: int, seed: int = 1, interval: float = 0.02) -> Floats:
    """x, every `interval` time units, at σ = 10, ρ = 28 and b = 8/3."""
    x, y, z = np.random.default_rng(seed).uniform(1, 10, 3)
    substeps = math.ceil(interval / 0.01)
    x, y, z = _lorenz(np.empty(1), x, y, z, 0.01, TRANSIENT)
    _lorenz(series := np.empty(n), x, y, z, interval / substeps, substeps)
    return series


@kernel
def _lorenz(
    series: Floats, x: float, y: float, z: float, h: float, substeps: int
) -> tuple[float, float, float]:
    """Classical Runge–Kutta steps."""
    for t in range(len(series)):
        for _ in range(substeps):
            x0, y0, z0, dx, dy, dz = x, y, z, 0.0, 0.0, 0.0
            for ahead, weight in ((0.0, h / 6), (h / 2, h / 3), (h / 2, h / 3), (h, h / 6)):
                u, v, w = x0 + ahead * dx, y0 + ahead * dy, z0 + ahead * dz
                dx, dy, dz = 10 * (v - u), u * (28 - w) - v, u * v - 8 / 3 * w
                x, y, z = x + weight * dx, y + weight * dy, z + weight * dz
        series[t] = x
    return x, y, z


def coloured_noise(n: int, seed: int = 1, exponent: float = 1.0, corner: float = 0.0) -> Floats:
    """Gaussian, of variance 1, with power falling as f^−exponent above the frequency `corner`."""
    white = np.fft.rfft(np.random.default_rng(seed).normal(size=4 * n))
    frequency = np.hypot(np.fft.rfftfreq(4 * n), max(corner, 1 / (4 * n)))
    x = np.fft.irfft(white * frequency ** (-exponent / 2))[:n]
    return (x - x.mean()) / x.std()


def generated(link: str, n: int, seed: int = 7) -> Floats:
    return simulate(from_link(link).replace(seed=seed), n).series


@dataclass(frozen=True)
class Specimen:
    title: str
    make: Callable[[], Floats]


_LOOP = "N=50&K=17&phi=0.123&gain=1.5&sigma=0.005"
_TORUS = "arch=two-layer&N=200&K=53,17&phi=0.31,0.1352&out=1,0.7&gain=1.5&sigma=0.005"

SPECIMENS = {
    "henon": Specimen("Hénon map", partial(henon, 10_000)),
    "lorenz": Specimen("Lorenz flow", partial(lorenz, 50_000)),
    "logistic": Specimen("Logistic map at the edge of chaos", partial(logistic, 10_000)),
    "loop": Specimen("A generator's loop", partial(generated, _LOOP, 20_000)),
    "torus": Specimen("A generator's torus", partial(generated, _TORUS, 20_000)),
    "white": Specimen("White noise", partial(coloured_noise, 10_000, exponent=0)),
    "red": Specimen("Red noise", partial(coloured_noise, 20_000, exponent=2, corner=0.005)),
}


def example_series(name: str) -> Floats:
    """One of the Analyze page's examples, which is the same every time.

    Parameters
    ----------
    name : henon, lorenz or logistic, which are chaotic; a generator's loop or torus; or white or
        red noise.

    Returns
    -------
    An array of 10,000 to 50,000 samples.

    Examples
    --------
    >>> x = sg.example_series("henon")
    >>> print(np.allclose(x[2:], 1 - 1.4 * x[1:-1] ** 2 + 0.3 * x[:-2]))
    True
    """
    return SPECIMENS[Parameter("name", "Example", "", words=tuple(SPECIMENS)).check(name)].make()

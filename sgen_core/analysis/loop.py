"""Closed curves in the plane (S^t, S^(t−1)), and how far points lie from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Complexes, Floats, Integers
from ..jit import kernel
from ..simd import WIDTH, clamp, fma, load, reinterpret, store

_INDEX_BITS = np.uint64(9)
VERTICES = 1 << int(_INDEX_BITS)
# In units where the points have variance 1 along both diagonals, and a circle is 8.9 long.
LONGEST_LOOP, WIDEST_GAP = 13.0, 0.1


class NoLoopError(ValueError):
    """The points do not trace one closed curve. `shape` is "point", "cycle" or "area"."""

    def __init__(self, shape: str) -> None:
        super().__init__(shape)
        self.shape = shape


@dataclass(frozen=True)
class Loop:
    """Vertices along the curve, as x + iy, running anticlockwise and closer at sharp ends."""

    vertices: Complexes

    @classmethod
    def through(cls, x: Floats, y: Floats) -> Self:
        """The curve that noise-free points trace, in whatever order they come."""
        if max(np.ptp(x), np.ptp(y)) < 1e-6:
            raise NoLoopError("point")
        if min(np.ptp(x + y), np.ptp(x - y)) < 1e-9:
            raise NoLoopError("cycle")
        points = x + 1j * y
        rounded = _rounded(points)
        order = np.argsort(np.angle(rounded))
        gaps = abs(rounded[order] - rounded[np.roll(order, 1)])
        if gaps.sum() > LONGEST_LOOP:
            raise NoLoopError("area")
        distinct = points[order[gaps > 1e-7]]
        if gaps.max() <= WIDEST_GAP and 2 * len(distinct) > len(points):
            return cls.along(points[order])
        return cls.along(_through_cycle(distinct))

    @classmethod
    def along(cls, points: Complexes) -> Self:
        """The curve through points that are close together and already in anticlockwise order."""
        points = np.append(points, points[0])
        arc = np.append(0, np.cumsum(abs(np.diff(_rounded(points)))))
        return cls(np.interp(np.linspace(0, arc[-1], VERTICES, endpoint=False), arc, points))

    def offsets(self, x: Floats, y: Floats) -> Floats:
        """Each point's distance along the normal at the nearest place; outside is positive."""
        ahead = np.roll(self.vertices, -1) - self.vertices
        behind = np.roll(ahead, 1)
        heading = np.exp(-1j * np.angle(ahead + behind))
        spacing = (abs(ahead) + abs(behind)) / 2
        bend = np.angle(ahead * behind.conj()) / (2 * spacing)
        padding = np.zeros(-len(x) % WIDTH)
        at = _nearest(self.vertices, np.append(x, padding), np.append(y, padding))[: len(x)]
        local = (x + 1j * y - self.vertices[at]) * heading[at]
        return bend[at] * np.minimum(abs(local.real), spacing[at]) ** 2 - local.imag


def _rounded(points: Complexes) -> Complexes:
    """Centred, and stretched along the diagonals so that a thin ellipse becomes a circle."""
    turned = (points - points.mean()) * (1 - 1j)
    return turned.real / turned.real.std() + 1j * turned.imag / turned.imag.std()


def _through_cycle(points: Complexes) -> Complexes:
    """A locked orbit visits a few evenly timed places of a loop, and noise slides it between them.

    Their Fourier series fills the loop in, if it converges.
    """
    harmonics = np.fft.fft(points, norm="forward")
    orders = np.fft.fftfreq(len(points), 1 / len(points)).round().astype(int)
    if len(points) < 12 or abs(harmonics[abs(orders) > 0.4 * len(points)]).max() > 1e-3:
        raise NoLoopError("cycle")
    padded = np.zeros(8 * max(VERTICES, len(points)), complex)
    padded[orders] = harmonics
    return np.fft.ifft(padded, norm="forward")


@kernel
def _nearest(vertices: Complexes, x: Floats, y: Floats) -> Integers:
    """A vertex's number rides in the last bits of its squared distance, so one minimum has both."""
    tagged = np.full(len(x), np.inf)
    for row in range(len(x) // WIDTH):
        best = load(tagged, row)
        for k, vertex in enumerate(vertices):
            dx, dy = load(x, row) - vertex.real, load(y, row) - vertex.imag
            bits = reinterpret(fma(dx, dx, fma(dy, dy, 1e-300)))
            best = clamp(reinterpret(bits >> _INDEX_BITS << _INDEX_BITS | np.uint64(k)), 0.0, best)
        store(tagged, row, best)
    return tagged.view(np.int64) % VERTICES

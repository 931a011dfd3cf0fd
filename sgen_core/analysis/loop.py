"""Closed curves in the plane (S^t, S^(t−1)), and how far points lie from them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Complexes, Floats, Integers
from ..jit import inlined, kernel
from ..simd import WIDTH, clamp, fma, load, reinterpret, store

_INDEX_BITS = np.uint64(10)
MOST_LANDMARKS = 1 << int(_INDEX_BITS)
TOO_CLOSE = 1e-9  # vertices nearer each other than this would give no direction


@dataclass(frozen=True)
class Loop:
    """Close vertices along the curve, as x + iy, running anticlockwise. It may cross itself."""

    vertices: Complexes
    landmarks: Integers  # some of them, evenly spaced along it, at which a search begins

    @classmethod
    def through(cls, points: Complexes, landmarks: int = MOST_LANDMARKS) -> Self:
        """The curve through points that are close together and in order."""
        if np.sum((points.conj() * np.roll(points, -1)).imag) < 0:
            points = points[::-1]
        # A saturated orbit waits in its corners.
        points = points[np.unique(_arc(points) // TOO_CLOSE, return_index=True)[1]]
        arc = _arc(points)
        places = np.linspace(0, arc[-1], landmarks, endpoint=False)
        return cls(points, np.unique(np.searchsorted(arc, places)))

    @property
    def outline(self) -> Floats:
        """Two rows, with enough points to draw."""
        closed = self.vertices[np.append(self.landmarks, 0)]
        return np.array([closed.real, closed.imag])

    @property
    def girth(self) -> float:
        """Four times its area over its length: the diameter of a circle, and less if it is thin."""
        points = self.vertices[self.landmarks]
        ahead = np.roll(points, -1)
        return float(2 * np.sum((points.conj() * ahead).imag) / (abs(ahead - points).sum() or 1))

    def offsets(self, x: Floats, y: Floats) -> Floats:
        """Each point's distance from the nearest place on the curve; outside is positive."""
        padding = np.zeros(-len(x) % WIDTH)
        padded = np.append(x, padding), np.append(y, padding)
        # Where two strands run side by side, the nearest landmark can be on the wrong one.
        starts = self.landmarks[_three_nearest(self.vertices[self.landmarks], *padded)]
        found = np.full(len(x), np.inf)
        _offsets(self.vertices, starts, x + 1j * y, len(self.vertices) // 256 + 1, found)
        return found


def refined(rows: Floats, count: int) -> Floats:
    """Periodic rows at no fewer than `count` even places, by their Fourier series."""
    length = rows.shape[-1]
    if length >= count:
        return rows
    series = np.fft.rfft(rows, norm="forward")
    if length % 2 == 0:
        series[..., -1] /= 2
    return np.fft.irfft(series, count, norm="forward")


def _arc(points: Complexes) -> Floats:
    return np.append(0, np.cumsum(abs(np.diff(points))))


def _three_nearest(landmarks: Complexes, x: Floats, y: Floats) -> Integers:
    """(3, points): for each the nearest landmark, and two runners-up.

    A landmark's number rides in the last bits of its squared distance, so one minimum has both.
    """
    tagged = np.full((3, len(x)), np.inf)
    _tag_nearest(landmarks, x, y, *tagged)
    return np.minimum(tagged.view(np.int64) % MOST_LANDMARKS, len(landmarks) - 1)


@kernel
def _tag_nearest(
    landmarks: Complexes, x: Floats, y: Floats, bests: Floats, seconds: Floats, thirds: Floats
) -> None:
    for row in range(len(x) // WIDTH):
        best = second = third = load(bests, row)
        for k, landmark in enumerate(landmarks):
            dx, dy = load(x, row) - landmark.real, load(y, row) - landmark.imag
            bits = reinterpret(fma(dx, dx, fma(dy, dy, 1e-300)))
            square = reinterpret(bits >> _INDEX_BITS << _INDEX_BITS | np.uint64(k))
            third = clamp(square, second, third)
            second = clamp(square, best, second)
            best = clamp(square, 0.0, best)
        store(bests, row, best)
        store(seconds, row, second)
        store(thirds, row, third)


@kernel
def _offsets(
    vertices: Complexes, starts: Integers, points: Complexes, stride: int, found: Floats
) -> None:
    for i, point in enumerate(points):
        for start in starts[:, i]:
            offset = _offset_at(vertices, _descend(vertices, start, stride, point), point)
            if abs(offset) < abs(found[i]):
                found[i] = offset


@inlined
def _square(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@inlined
def _descend(vertices: Complexes, at: int, stride: int, point: complex) -> int:
    """Along the curve in ever shorter strides, for as long as it comes nearer the point."""
    count, least = len(vertices), _square(vertices[at] - point)
    while stride:
        ahead = at + stride - (count if at + stride >= count else 0)
        behind = at - stride + (count if at < stride else 0)
        if _square(vertices[ahead] - point) < least:
            at = ahead
        elif _square(vertices[behind] - point) < least:
            at = behind
        else:
            stride //= 2
        least = _square(vertices[at] - point)
    return at


@inlined
def _offset_at(vertices: Complexes, at: int, point: complex) -> float:
    """From the parabola through a vertex and its neighbours; or from the vertex, at a corner."""
    here = vertices[at]
    ahead, behind = vertices[(at + 1) % len(vertices)] - here, vertices[at - 1] - here
    chord = ahead - behind
    length = math.sqrt(_square(chord) + 1e-300)
    heading = complex(chord.real / length, -chord.imag / length)
    ahead, behind, local = ahead * heading, behind * heading, (point - here) * heading
    if not (behind.real < 0 < ahead.real and behind.real <= local.real <= ahead.real):
        return -math.copysign(math.sqrt(_square(local)), local.imag)
    rising, falling = ahead.imag / ahead.real, behind.imag / behind.real
    bend = (rising - falling) / (ahead.real - behind.real)
    return local.real * (rising + bend * (local.real - ahead.real)) - local.imag

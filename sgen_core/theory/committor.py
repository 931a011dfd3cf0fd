"""A diffusion in a potential, on a grid: its chance to escape, and how long that takes."""

import numpy as np

from ..arrays import Floats
from ..jit import kernel

STEEPEST = 30  # the largest rise between neighbours that is followed, in units of the temperature
TINY = 1e-150


def log_committor(
    energy: Floats, spacing: tuple[float, float], escaped: np.ndarray, gap: float
) -> Floats:
    """ln q on a grid of energies over the temperature. Home lies `gap` below the first column.

    The diffusion becomes hops between neighbours, at the rates of Scharfetter and Gummel.
    """
    home = np.zeros(energy.shape)
    home[:, 0] = ~escaped[:, 0] / (gap * spacing[1])
    q = _absorb(_hops(energy, spacing, escaped), home.ravel(), escaped.ravel().astype(float))
    return np.log(np.maximum(q, 1e-300)).reshape(energy.shape)


def passage_moments(energy: Floats, spacing: float, escaped: np.ndarray) -> tuple[Floats, Floats]:
    """The mean time to escape from each node, and its mean square, at a diffusion constant of 1.

    Under a tiny rate of loss, the chance to be lost before escaping is that rate times the time.
    """
    hops, free = _hops(energy, (spacing, spacing), escaped), ~escaped.ravel()
    mean = _absorb(hops.copy(), 1.0 * ~free, TINY * free) / TINY
    square = 2 * _absorb(hops, 1.0 * ~free, TINY * mean) / TINY
    return mean.reshape(energy.shape), square.reshape(energy.shape)


def _hops(energy: Floats, spacing: tuple[float, float], escaped: np.ndarray) -> Floats:
    """Each node's rates to those from a row before it to a row after it."""
    rows, width = energy.shape
    hops = np.zeros((rows, width, 2 * width + 1))
    down, across = np.diff(energy, axis=0), np.diff(energy, axis=1)
    hops[:-1, :, -1], hops[1:, :, 0] = (_rate(way * down, spacing[0]) for way in (1, -1))
    hops[:, :-1, width + 1] = _rate(across, spacing[1])
    hops[:, 1:, width - 1] = _rate(-across, spacing[1])
    hops[escaped] = 0
    return hops.reshape(energy.size, -1)


def _rate(rise: Floats, spacing: float) -> Floats:
    rise = np.clip(np.where(rise == 0, 1e-9, rise), -STEEPEST, STEEPEST)
    return rise / np.expm1(rise) / spacing**2


@kernel
def _absorb(hops: Floats, home: Floats, away: Floats) -> Floats:
    """Each node's chance to end `away`, by removing nodes in turn (Grassmann, Taksar and Heyman).

    Nothing is subtracted, so a chance of 1e-40 has all its digits; a library's solver has none.
    """
    nodes, width = len(hops), hops.shape[1] // 2
    for node in range(nodes):
        onward = hops[node, width + 1 :]
        total = onward.sum() + home[node] + away[node]
        onward /= total
        home[node] /= total
        away[node] /= total
        for k in range(1, min(width + 1, nodes - node)):
            rate, row = hops[node + k, width - k], hops[node + k, width + 1 - k :]
            for j in range(width):
                row[j] += rate * onward[j]
            home[node + k] += rate * home[node]
            away[node + k] += rate * away[node]
    for node in range(nodes - 1, -1, -1):
        for k in range(1, min(width + 1, nodes - node)):
            away[node] += hops[node, width + k] * away[node + k]
    return away

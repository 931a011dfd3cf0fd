"""The chance q(x, y) that a diffusion in a potential escapes before it is back in its well."""

import numpy as np

from ..arrays import Floats
from ..jit import kernel

STEEPEST = 30  # the largest rise between neighbours that is followed, in units of the temperature


def log_committor(
    energy: Floats, spacing: tuple[float, float], escaped: np.ndarray, gap: float
) -> Floats:
    """ln q on a grid of energies over the temperature. Home lies `gap` below the first column.

    The diffusion becomes hops between neighbours, at the rates of Scharfetter and Gummel.
    """
    rows, width = energy.shape
    hops = np.zeros((rows, width, 2 * width + 1))  # to the nodes from `width` before to after
    down, across = np.diff(energy, axis=0), np.diff(energy, axis=1)
    hops[:-1, :, -1], hops[1:, :, 0] = (_rate(way * down, spacing[0]) for way in (1, -1))
    hops[:, :-1, width + 1] = _rate(across, spacing[1])
    hops[:, 1:, width - 1] = _rate(-across, spacing[1])
    hops[escaped] = 0
    home = np.zeros(energy.shape)
    home[:, 0] = ~escaped[:, 0] / (gap * spacing[1])
    q = _absorb(hops.reshape(energy.size, -1), home.ravel(), escaped.ravel().astype(float))
    return np.log(np.maximum(q, 1e-300)).reshape(energy.shape)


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

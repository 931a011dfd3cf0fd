"""First passages of the noisy amplitude map (eq 32), with trials side by side.

x ← x + τ (x − x³/4 − x y²/2) + ξ, and the same with x and y exchanged.
"""

import numpy as np

from ..arrays import Integers, Keys
from ..jit import kernel
from ..simd import WIDTH, at_most, load, store
from .noise import STRIDE, noise_pair
from .pushed import map_step


@kernel
def map_passages(tau: float, variance: float, keys: Keys) -> Integers:
    """For each key, the first step with |y| ≥ |x|, from the well at (2, 0)."""
    xs, ys, counters = np.zeros(WIDTH), np.zeros(WIDTH), np.zeros(WIDTH, np.uint64)
    running, since = np.full(WIDTH, -1), np.zeros(WIDTH, np.int64)
    times = np.zeros(len(keys), np.int64)
    sigma, time, begun, ended = np.sqrt(variance), 0, 0, 0
    while ended < len(keys):
        for lane in range(WIDTH):
            if xs[lane] ** 2 > ys[lane] ** 2:
                continue
            if running[lane] >= 0:
                times[running[lane]] = time - since[lane]
                ended += 1
            xs[lane], ys[lane], since[lane], running[lane] = 2.0, 0.0, time, -1
            if begun < len(keys):
                running[lane], counters[lane] = begun, keys[begun]
                begun += 1
        x, y, counter = load(xs, 0), load(ys, 0), load(counters, 0)
        while ended < len(keys) and not at_most(x * x, y * y):
            kick_x, kick_y = noise_pair(counter, sigma, True)
            counter += STRIDE + STRIDE
            x, y = map_step(x, y, tau, kick_x, kick_y)
            time += 1
        store(xs, 0, x)
        store(ys, 0, y)
        store(counters, 0, counter)
    return times

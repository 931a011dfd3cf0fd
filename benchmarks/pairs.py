"""Pair counts, which must equal scikit-learn's."""

import math
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.neighbors import KDTree

import sgen_core as sg
from sgen_core.studies.specimens import henon, iterate, lorenz

from . import Row, best_time, one_core, timed
from .kernels import two_cores_row

RADII = np.geomspace(1e-3, 1, 32)  # in units of the series' range


def simulated(link, count):
    return sg.simulate(sg.from_link(link), count).series


def ikeda_step(x, y):
    angle = 0.4 - 6 / (1 + x * x + y * y)
    cos, sin = math.cos(angle), math.sin(angle)
    return 1 + 0.9 * (x * cos - y * sin), 0.9 * (x * sin + y * cos)


ATTRACTORS = {
    "loop": partial(simulated, ""),
    "torus": partial(simulated, "arch=committee"),
    "noise": partial(simulated, "gain=0.01&sigma=1"),
    "Ikeda": partial(iterate, ikeda_step, (0.1, 0.1)),
}
OTHERS = {
    "Hénon": henon,
    "Lorenz": lorenz,
    "heavy tails": lambda count: np.random.default_rng(1).standard_t(1.5, count),
    "equal values": lambda count: np.random.default_rng(1).poisson(1, count),
}


def points_of(name, count):
    x = (ATTRACTORS | OTHERS)[name](count)
    return (x - x.min()) / np.ptp(x)


def dual_tree(x, radii, dims):
    sets = [sliding_window_view(x, m).copy() for m in dims]
    counts = [KDTree(v, leaf_size=10).two_point_correlation(v, radii, dualtree=True) for v in sets]
    return [(count - len(v)) // 2 for count, v in zip(counts, sets, strict=True)]


def pairs_row(name, count, target, radii=RADII, dims=(2, 3, 4)):
    x = points_of(name, count)
    run = partial(sg.correlation_sum, x, radii, dims)
    ours = best_time(run)
    theirs, expected = timed(partial(dual_tree, x, radii, dims))
    np.testing.assert_array_equal(run().pairs, expected)
    work = f"Pair counts, {count:,} points, {name}, m = 2 to {max(dims)}, r ≤ {radii[-1]:g}"
    return Row(work, f"{ours * 1e3:.0f} ms", f"scikit-learn, {theirs:.2f} s", theirs / ours, target)


def window_row(name, count):
    run = partial(sg.correlation_sum, points_of(name, count), RADII)
    none, half = (best_time(partial(run, theiler=window)) for window in (0, count // 2))
    work = f"Pair counts, {count:,} points, {name}, with a Theiler window of half of them"
    return Row(work, f"{half * 1e3:.0f} ms", f"none, {none * 1e3:.0f} ms", half / none, at_most=2)


def rows():
    with one_core():
        for name in ATTRACTORS:
            yield pairs_row(name, 5_000, 30)
            yield pairs_row(name, 20_000, 40)
        for name in OTHERS:
            yield pairs_row(name, 5_000, 30, dims=range(2, 11))
        yield pairs_row("Ikeda", 20_000, 15, radii=np.geomspace(1e-3, 0.05, 32))
        yield window_row("loop", 20_000)
        yield window_row("Ikeda", 20_000)
    run = partial(sg.correlation_sum, points_of("torus", 10**5), RADII)
    yield two_cores_row("Pair counts, 100,000 points,", run)

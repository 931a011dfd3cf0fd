"""Series, escapes and pair counts, through the public functions."""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.neighbors import KDTree

import sgen_core as sg

from . import Row, best_time, literal_loops, one_core, timed

ESCAPING = sg.Perceptron(N=500, K=(13, 31), gain=1.0157, sigma=0.1)
ATTRACTORS = {"loop": "", "torus": "arch=committee", "noise": "gain=0.01&sigma=1"}


def literal_step(model):
    steps, past = 2 * 10**8 // model.N, np.zeros(model.N)
    run = partial(literal_loops.generate, sg.weights(model), model.beta, past, steps, model.sigma)
    return best_time(run) / steps


def per_step(work, ours, model, target):
    literal = literal_step(model)
    return Row(
        work,
        f"{ours * 1e9:.1f} ns",
        f"literal loop, {literal * 1e9:.0f} ns",
        literal / ours,
        target,
    )


def series_row(N, target):
    model, steps = sg.from_link(f"N={N}&sigma=0.1"), 10**7
    ours = best_time(partial(sg.simulate, model, steps)) / steps  # settling included
    return per_step(f"A step of one noisy series, N = {N:,}", ours, model, target)


def escape_row():
    run = partial(sg.escape_times, ESCAPING, 1000)
    ours = best_time(run) / run().times.sum()
    return per_step("A step of 1,000 escapes, N = 500", ours, ESCAPING, 25)


def points_of(name, count):
    x = sg.simulate(sg.from_link(ATTRACTORS[name]), count).series
    return (x - x.min()) / np.ptp(x), np.geomspace(1e-3, 1, 32)


def dual_tree(x, radii):
    sets = [sliding_window_view(x, m).copy() for m in (2, 3, 4)]
    counts = [KDTree(v, leaf_size=10).two_point_correlation(v, radii, dualtree=True) for v in sets]
    return [(count - len(v)) // 2 for count, v in zip(counts, sets, strict=True)]


def pairs_row(name, count, target):
    x, radii = points_of(name, count)
    ours = best_time(partial(sg.correlation_sum, x, radii))
    theirs, expected = timed(partial(dual_tree, x, radii))
    np.testing.assert_array_equal(sg.correlation_sum(x, radii).pairs, expected)
    work = f"Pair counts, {count:,} points, {name}"
    return Row(work, f"{ours * 1e3:.0f} ms", f"scikit-learn, {theirs:.2f} s", theirs / ours, target)


def two_cores_row(work, run):
    one, two = (best_time(partial(run, workers=workers)) for workers in (1, 2))
    return Row(f"{work} on two cores", f"{two:.2f} s", f"one core, {one:.2f} s", one / two, 1.7)


def rows():
    with one_core():
        yield series_row(400, 2.5)
        yield series_row(10_000, 50)
        yield escape_row()
        for name in ATTRACTORS:
            yield pairs_row(name, 5_000, 12)
            yield pairs_row(name, 20_000, 20)
    yield two_cores_row("4,000 escapes", partial(sg.escape_times, ESCAPING, 4000))
    yield two_cores_row(
        "Pair counts, 100,000 points,", partial(sg.correlation_sum, *points_of("torus", 10**5))
    )

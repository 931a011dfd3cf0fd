"""Series and escapes, through the public functions."""

from functools import partial

import numpy as np
from numba.core.registry import cpu_target

import sgen_core as sg

from . import Row, best_time, literal_loops, one_core

WIDE = "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2]
ESCAPING = sg.Perceptron(N=500, K=(13, 31), gain=1.0157, sigma=0.1)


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


def escape_row(model):
    run = partial(sg.escape_times, model, 1000)
    ours = best_time(run) / run().times.sum()
    return per_step(f"A step of 1,000 escapes, N = {model.N}", ours, model, 35 if WIDE else 28)


def two_cores_row(work, run):
    one, two = (best_time(partial(run, workers=workers)) for workers in (1, 2))
    return Row(f"{work} on two cores", f"{two:.2f} s", f"one core, {one:.2f} s", one / two, 1.7)


def rows():
    with one_core():
        yield series_row(400, 2.5)
        yield series_row(10_000, 50)
        yield escape_row(ESCAPING)
        yield escape_row(sg.Perceptron(N=437, K=(57, 139), gain=1.017, sigma=0.1))
    yield two_cores_row("4,000 escapes", partial(sg.escape_times, ESCAPING, 4000))

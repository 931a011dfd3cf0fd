"""Rare escapes against direct trials, for the same error."""

import math
from functools import partial

import sgen_core as sg

from . import Row, best_time, one_core

SHALLOW = 4.5  # a depth at which direct trials can be timed
DEPTH, ERROR = 9, 0.1


def at_depth(N, depth):
    return sg.Perceptron(N=N, K=(13, 31), gain=1 + depth * 0.1 / math.sqrt(N), sigma=0.1)


def rows():
    for N in (200, 400):
        direct = partial(sg.escape_times, at_depth(N, SHALLOW), 1000)
        rare = partial(sg.rare_escape, at_depth(N, DEPTH), 400)
        found = rare()
        with one_core():
            direct_step, rare_step = (
                best_time(direct) / direct().times.sum(),
                best_time(rare) / found.steps,
            )
        theirs = found.time.value / ERROR**2  # escape times are exponential
        ours = theirs / found.saving
        work = f"for a 10% error at τ√N/σ = {DEPTH}, N = {N}"
        yield Row(
            f"Steps {work}", f"{ours:.1e}", f"direct trials, {theirs:.1e}", theirs / ours, 1000
        )
        ours, theirs = ours * rare_step, theirs * direct_step
        yield Row(
            f"Time {work}", f"{ours * 1e3:.0f} ms", f"direct, scaled: {theirs:.0f} s", theirs / ours
        )

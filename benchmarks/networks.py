"""A structured network's sweep, against the literal dense one."""

from functools import partial

import numpy as np

import sgen_core as sg

from . import Row, best_time, literal_loops, one_core


def sweep_row(name, model, target=None):
    sweeps, literal_sweeps = 2000, max(10, 10**8 // model.N**2)
    ours = best_time(partial(sg.simulate, model, sweeps)) / sweeps  # settling included
    start = np.cos(np.arange(model.N + 1) ** 2)
    dense = partial(literal_loops.sweep, sg.weights(model), model.beta, start, literal_sweeps)
    literal = best_time(dense) / literal_sweeps
    work = f"A sweep of {name}, N = {model.N:,}"
    return Row(
        work, f"{ours * 1e6:.0f} µs", f"dense loop, {literal * 1e6:,.0f} µs", literal / ours, target
    )


def rows():
    with one_core():
        yield sweep_row("two prototypes", sg.from_link("arch=network&N=4000"), 25)
        yield sweep_row("64 prototypes", sg.Network(N=4000, alpha=64, gain=2))
        yield sweep_row("64 modes a row", sg.Network(N=4000, gamma=64, gain=2))

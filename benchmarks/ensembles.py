"""The ensembles behind the first paper's figures: phase diffusion, and the amplitude map."""

import math

import numpy as np
from numba import njit

from sgen_core.papers.noisy.amplitude_map import passages
from sgen_core.papers.noisy.states import single_mode
from sgen_core.studies.phase import phase_study

from . import Row, best_time, one_core
from .kernels import per_step


@njit(fastmath=True)
def literal_map_steps(tau, variance, trials):
    steps, sigma = 0, math.sqrt(variance)
    for _ in range(trials):
        x, y = 2.0, 0.0
        while abs(y) < abs(x):
            dx, dy = x - x**3 / 4 - x * y * y / 2, y - y**3 / 4 - y * x * x / 2
            x += tau * dx + sigma * np.random.standard_normal()  # noqa: NPY002
            y += tau * dy + sigma * np.random.standard_normal()  # noqa: NPY002
            steps += 1
    return steps


def phase_row():
    model, trials, readings = single_mode(400), 4096, 25
    ours = best_time(phase_study(model, trials, readings).run) / (trials * readings * 2 * model.N)
    return per_step("A step of a phase ensemble, N = 400", ours, model, 15)


def map_row():
    tau, ratio, trials = 0.01, 6, 2048
    steps = passages(tau, ratio, 1, range(trials)).sum()
    ours = best_time(lambda: passages(tau, ratio, 1, range(trials))) / steps
    literal = best_time(lambda: literal_map_steps(tau, tau / ratio, trials)) / steps
    baseline = f"literal loop, {literal * 1e9:.0f} ns"
    return Row("A step of the amplitude map", f"{ours * 1e9:.1f} ns", baseline, literal / ours, 10)


def rows():
    with one_core():
        yield phase_row()
        yield map_row()

"""The baselines: the papers' formulas as a capable user would compile them."""

import math

import numpy as np
from numba import njit


@njit(fastmath=True)
def generate(J, beta, past, steps, sigma):
    N = len(J)
    values = np.concatenate((past, np.empty(steps)))
    oldest_first = J[::-1].copy()
    for t in range(steps):
        window, field = values[t : t + N], 0.0
        for j in range(N):
            field += oldest_first[j] * window[j]
        values[N + t] = math.tanh(beta * field) + sigma * np.random.standard_normal()  # noqa: NPY002
    return values[N:]


@njit(fastmath=True)
def sweep(J, beta, start, sweeps):
    state, states = start.copy(), np.empty((sweeps, len(start)))
    for t in range(sweeps):
        for i in range(len(state) - 1, -1, -1):
            row, field = J[i], 0.0
            for j in range(len(state)):
                field += row[j] * state[j]
            state[i] = math.tanh(beta * field)
        states[t] = state
    return states

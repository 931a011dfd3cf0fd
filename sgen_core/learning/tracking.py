"""A loop that is kept on a noisy series: an extended Kalman filter, and its derivatives.

At each step the net predicts from its state, and the whole state is then corrected by a share of
the surprise. `doubt` is the variance of the net's own error over that of the noise on the series.
Where it is large, the state is just the latest samples. Where it is small, the state is drawn from
the whole past, and a fit has to be right over many steps.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..dynamics.line import dot
from ..jit import reordering_kernel
from .net import Net, differentiate, push, respond

NOISELESS = 1e12  # the doubt at which a series is taken at its word


@dataclass(frozen=True, eq=False)
class Track:
    """A row for each sample after the first window."""

    states: Floats  # from which it was predicted; one more at the end
    units: Floats
    slopes: Floats
    gradients: Floats
    gains: Floats  # the share of the surprise that each value of the state took
    spread: Floats  # the surprise's expected size, in units of the noise
    predicted: Floats


def track(net: Net, series: Floats, doubt: float) -> Track:
    return Track(*_track(net.layer, net.offset, series, doubt))


def retrack(net: Net, series: Floats, along: Track) -> Floats:
    """The predictions of another net, which is corrected by the same gains."""
    return _retrack(net.layer, net.offset, series, along.gains)


def sensitivities(along: Track, basis: Floats) -> Floats:
    """Each prediction's derivatives over its spread, with the gains held.

    They are by the weights of a net that hears its state through the basis.
    """
    parts = along.units, along.slopes, along.gradients, along.gains, along.spread
    return _sensitivities(along.states @ basis, *parts)


@reordering_kernel
def _track(layer: Floats, offset: float, series: Floats, doubt: float) -> tuple[Floats, ...]:
    N, hidden = len(layer) - 2, layer.shape[1]
    n = len(series) - N
    states, gradients, gains = np.empty((n + 1, N)), np.empty((n, N)), np.empty((n, N))
    units, slopes = np.empty((n, hidden)), np.empty((n, hidden))
    spread, predicted = np.empty(n), np.empty(n)
    state, covariance, shared = series[:N][::-1].copy(), np.eye(N), np.empty(N)
    for t in range(n):
        for j in range(N):
            states[t, j] = state[j]
        predicted[t] = respond(layer, offset, state, units[t])
        differentiate(layer, units[t], slopes[t], gradients[t])
        for j in range(N):
            shared[j] = dot(covariance[j], gradients[t])
        push(shared, max(dot(shared, gradients[t]), 0.0) + doubt)
        share = 1 / (shared[0] + 1)
        for i in range(N - 1, 0, -1):
            for j in range(1, N):
                covariance[i, j] = covariance[i - 1, j - 1] - share * (shared[i] * shared[j])
        push(state, predicted[t])
        for j in range(N):
            gains[t, j] = covariance[0, j] = covariance[j, 0] = share * shared[j]
            state[j] += gains[t, j] * (series[N + t] - predicted[t])
        spread[t] = np.sqrt(shared[0] + 1)
    for j in range(N):
        states[n, j] = state[j]
    return states, units, slopes, gradients, gains, spread, predicted


@reordering_kernel
def _retrack(layer: Floats, offset: float, series: Floats, gains: Floats) -> Floats:
    n, N = gains.shape
    state, units, predicted = series[:N][::-1].copy(), np.empty(layer.shape[1]), np.empty(n)
    for t in range(n):
        predicted[t] = respond(layer, offset, state, units)
        push(state, predicted[t])
        for j in range(N):
            state[j] += gains[t, j] * (series[N + t] - predicted[t])
    return predicted


@reordering_kernel
def _sensitivities(
    inputs: Floats, units: Floats, slopes: Floats, gradients: Floats, gains: Floats, spread: Floats
) -> Floats:
    (n, N), size, hidden = gains.shape, inputs.shape[1], units.shape[1]
    count = (size + 2) * hidden + 1
    rows, row = np.empty((n, count)), np.empty(count)
    carried = np.zeros((N, count))  # the state's derivatives, in a ring
    for t in range(n):
        for j in range(size):
            part, value = row[j * hidden :], inputs[t, j]
            for h in range(hidden):
                part[h] = slopes[t, h] * value
        for h in range(hidden):
            row[size * hidden + h], row[(size + 1) * hidden + h] = slopes[t, h], units[t, h]
        row[-1] = 1
        for j in range(N):
            past, slope = carried[(j + n - t) % N], gradients[t, j]
            for p in range(count):
                row[p] += slope * past[p]
        newest, kept, weight = carried[(n - t - 1) % N], 1 - gains[t, 0], 1 / spread[t]
        for p in range(count):
            newest[p], rows[t, p] = kept * row[p], weight * row[p]
        for j in range(1, N):
            past, gain = carried[(j + n - t - 1) % N], gains[t, j]
            for p in range(count):
                past[p] -= gain * row[p]
    return rows

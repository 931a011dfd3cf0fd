"""The network that is trained: x(t) = offset + Σ_h out_h tanh(bias_h + Σ_j J_jh x(t − 1 − j))."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..dynamics.elementary import tanh
from ..dynamics.line import dot
from ..jit import inlined, reordering_kernel


@dataclass(frozen=True, eq=False)
class Net:
    """`layer` has a column for each hidden unit: its J, newest first, then its bias and its out."""

    layer: Floats
    offset: float

    @property
    def window(self) -> int:
        return len(self.layer) - 2

    @property
    def hidden(self) -> int:
        return self.layer.shape[1]

    @property
    def weights(self) -> Floats:
        return np.r_[self.layer.ravel(), self.offset]

    def moved(self, step: Floats) -> "Net":
        return Net(self.layer + step[:-1].reshape(self.layer.shape), self.offset + step[-1])

    def through(self, basis: Floats) -> "Net":
        """The net on a whole window, if this one hears `window @ basis`."""
        return Net(np.r_[basis @ self.layer[:-2], self.layer[-2:]], self.offset)

    def grown(self, hidden: int, vectors: Floats, random: np.random.Generator) -> "Net":
        """With new units, still silent, each of which bends somewhere among these vectors."""
        count = hidden - self.hidden
        J = random.standard_normal((self.window, count))
        J *= random.uniform(0.4, 1.2, count) / np.maximum((vectors @ J).std(axis=0), 0.3)
        bias = -np.einsum("hj,jh->h", random.choice(vectors, count), J)
        return Net(np.c_[self.layer, np.vstack([J, bias, np.zeros(count)])], self.offset)

    @staticmethod
    def empty(window: int) -> "Net":
        return Net(np.zeros((window + 2, 0)), 0.0)

    def continued(self, states: Floats, steps: int) -> Floats:
        """The closed loop from each state, a row for each."""
        return _continue(self.layer, self.offset, np.array(states, order="C"), steps)

    def growth(self, states: Floats, series: Floats) -> Floats:
        """ln of a tangent's stretching at each step, as each state is carried along its series."""
        return _growth(self.layer, self.offset, np.array(states, order="C"), series)


@inlined
def respond(layer: Floats, offset: float, state: Floats, units: Floats) -> float:
    """The output. The hidden units' own are left in `units`."""
    for h in range(len(units)):
        units[h] = layer[len(state), h]
    for j in range(len(state)):
        value = state[j]
        for h in range(len(units)):
            units[h] += layer[j, h] * value
    for h in range(len(units)):
        units[h] = tanh(units[h])
    return offset + dot(units, layer[len(state) + 1])


@inlined
def differentiate(layer: Floats, units: Floats, slopes: Floats, gradient: Floats) -> None:
    """The output's derivatives: by each unit's field in `slopes`, by the state in `gradient`."""
    for h in range(len(units)):
        slopes[h] = layer[len(gradient) + 1, h] * (1 - units[h] * units[h])
    for j in range(len(gradient)):
        gradient[j] = dot(layer[j], slopes)


@inlined
def push(state: Floats, value: float) -> None:
    for j in range(len(state) - 1, 0, -1):
        state[j] = state[j - 1]
    state[0] = value


@reordering_kernel
def _continue(layer: Floats, offset: float, states: Floats, steps: int) -> Floats:
    series, units = np.empty((len(states), steps)), np.empty(layer.shape[1])
    for k in range(len(states)):
        state = states[k]
        for t in range(steps):
            series[k, t] = respond(layer, offset, state, units)
            push(state, series[k, t])
    return series


@reordering_kernel
def _growth(layer: Floats, offset: float, states: Floats, series: Floats) -> Floats:
    growth, gradient = np.empty(series.shape), np.empty(states.shape[1])
    units, slopes = np.empty(layer.shape[1]), np.empty(layer.shape[1])
    for k in range(len(states)):
        state, tangent = states[k], np.cos(np.arange(len(gradient)) ** 2)
        for t in range(series.shape[1]):
            respond(layer, offset, state, units)
            differentiate(layer, units, slopes, gradient)
            push(tangent, dot(gradient, tangent))
            push(state, series[k, t])
            size = max(np.sqrt(dot(tangent, tangent)), 1e-150)
            for j in range(len(tangent)):
                tangent[j] /= size
            growth[k, t] = np.log(size)
    return growth

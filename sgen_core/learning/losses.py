"""The two sums of squares that a net descends. It hears its window through a `basis`."""

import math
from functools import partial

import numpy as np

from ..arrays import Floats
from ..jit import kernel
from .descent import Slope
from .net import Net
from .samples import windows
from .tracking import retrack, sensitivities, track

NUDGED_SHARE = 0.25  # of the windows
LARGEST_NUDGE, NUDGE_DECAY = 0.02, 0.85


class OneStep:
    """The misses one step ahead, and the response to small nudges of the window.

    The series says nothing of how the net should act off the attractor, so the closest fit is
    often thrown off it. The nudges favour a net that ignores such errors. They shrink as the
    misses do, which minimises ln Σ miss² + calm × ln Σ response².
    """

    def __init__(
        self, series: Floats, basis: Floats, calm: float, nudge: float, random: np.random.Generator
    ) -> None:
        self.calm, self.nudge, self.count = calm, nudge, len(series) - len(basis)
        heard = windows(series[:-1], len(basis)) @ basis
        nudged = random.choice(self.count, round(NUDGED_SHARE * self.count), replace=False)
        self.inputs = np.r_[heard, heard[nudged]]
        self.nudges = random.standard_normal((len(nudged), len(basis))) @ basis / NUDGED_SHARE**0.5
        self.targets = np.r_[series[len(basis) :], np.zeros(len(nudged))]

    def __call__(self, net: Net) -> Slope:
        J, units = net.layer[:-2], _units(net, self.inputs)
        misses = self._misses(net, units, self.nudges @ J)
        missed, response = (float(part @ part) for part in np.split(misses, [self.count]))
        balanced = math.sqrt(self.calm * missed / (response + 1e-9))
        largest = LARGEST_NUDGE / max(1, math.sqrt(response / self.count))
        self.nudge = min(max(balanced, NUDGE_DECAY * self.nudge), largest)
        misses[self.count :] *= self.nudge
        nudges, units_of = self.nudge * self.nudges, partial(_units, inputs=self.inputs)

        def misses_of(other: Net) -> Floats:
            return self._misses(other, units_of(other), nudges @ other.layer[:-2])

        def polished(other: Net, penalty: float) -> Net:
            own = units_of(other)
            terms = np.zeros((len(own), other.hidden + 1))
            terms[: self.count, :-1], terms[: self.count, -1] = own[: self.count], 1
            terms[self.count :, :-1] = (1 - own[self.count :] ** 2) * (nudges @ other.layer[:-2])
            step = np.zeros_like(other.weights)
            outputs = other.weights[-other.hidden - 1 :]
            curvature = terms.T @ terms + (penalty + 1e-11) * np.eye(len(outputs))
            pull = (self.targets - terms @ outputs) @ terms - penalty * outputs
            step[-len(outputs) :] = np.linalg.solve(curvature, pull)
            return other.moved(step)

        jacobian = _jacobian(self.inputs, units, net.layer[-1], nudges, nudges @ J)
        return Slope(misses, jacobian, missed / self.count, misses_of, polished)

    def _misses(self, net: Net, units: Floats, shifts: Floats) -> Floats:
        """`shifts` are those of the fields, under the nudges."""
        plain, nudged = np.split(units, [self.count])
        out = net.layer[-1]
        return self.targets - np.r_[plain @ out + net.offset, ((1 - nudged**2) * shifts) @ out]


def tracked(series: Floats, basis: Floats, doubt: float, firmness: float, net: Net) -> Slope:
    """The surprises of a filter. Noise in the window flattens a one-step fit, but not this one."""
    along, targets = track(net.through(basis), series, doubt), series[len(basis) :]

    def misses_of(other: Net) -> Floats:
        return (targets - retrack(other.through(basis), series, along)) / along.spread

    misses = (targets - along.predicted) / along.spread
    decay = firmness * float(np.mean(misses**2))
    return Slope(misses, sensitivities(along, basis), decay, misses_of)


def _units(net: Net, inputs: Floats) -> Floats:
    fields = inputs @ net.layer[:-2]
    fields += net.layer[-2]
    return np.tanh(fields, out=fields)


@kernel
def _jacobian(inputs: Floats, units: Floats, out: Floats, nudges: Floats, shifts: Floats) -> Floats:
    """Rows for the predictions, and then for the responses."""
    (n, size), hidden = inputs.shape, len(out)
    rows, plain = np.empty((n, (size + 2) * hidden + 1)), n - len(nudges)
    slopes, bends = np.empty(hidden), np.empty(hidden)
    for t in range(n):
        by_bias, by_out = rows[t, size * hidden :], rows[t, (size + 1) * hidden :]
        rows[t, -1] = t < plain
        for h in range(hidden):
            slopes[h] = out[h] * (1 - units[t, h] ** 2)
        if t < plain:
            for h in range(hidden):
                by_bias[h], by_out[h] = slopes[h], units[t, h]
            for j in range(size):
                part, value = rows[t, j * hidden :], inputs[t, j]
                for h in range(hidden):
                    part[h] = slopes[h] * value
        else:
            for h in range(hidden):
                bends[h] = -2 * units[t, h] * slopes[h] * shifts[t - plain, h]
                by_bias[h], by_out[h] = bends[h], (1 - units[t, h] ** 2) * shifts[t - plain, h]
            for j in range(size):
                part, value, nudge = rows[t, j * hidden :], inputs[t, j], nudges[t - plain, j]
                for h in range(hidden):
                    part[h] = bends[h] * value + slopes[h] * nudge
    return rows

"""The whole field of every update along a known series, with its bias and drive."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.wiring import DenseLayer, ModeLine, ModeRing
from .neuron import forcing


class Stretch(NamedTuple):
    """Whole laps of a trajectory."""

    time: int  # of the first sample
    before: Floats  # the state that led to it
    series: Floats
    output: Floats


def full_weights(model: Model) -> Floats:
    """β J, a row for each unit or hidden unit. Where a mode crosses zero it is exactly 0."""
    J = model.beta * model.wiring.dense()
    if isinstance(model.wiring, ModeLine | ModeRing):
        J[abs(J) < 1e-14 * abs(J).max(axis=1, keepdims=True)] = 0
    return J


def readout_of(model: Model) -> Floats:
    return model.wiring.readout if isinstance(model.wiring, ModeLine | DenseLayer) else np.ones(1)


def fields_along(model: Model, J: Floats, stretch: Stretch) -> Floats:
    """(samples, rows of J), where J is `full_weights`."""
    time, before, series, _ = stretch
    if model.is_ring:
        old = np.vstack([before, series[:-1]])
        if model.rule == "parallel":
            fields = old @ J.T
        else:
            fields = old @ np.tril(J).T + series @ np.triu(J, 1).T
    else:
        past = np.concatenate([before, series[:-1]])
        fields = np.column_stack([np.convolve(past, row, "valid") for row in J])
    biases = model.wiring.biases if isinstance(model.wiring, DenseLayer) else 0.0
    return fields + biases + forcing(model, time, len(series))[:, None]

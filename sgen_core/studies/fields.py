"""The field that the weights make, β Σ J S, and its amplitude. It has no bias or drive in it.

It is summed from the stored series. It cannot be had from the output, which saturates or folds.
"""

import numpy as np

from ..arrays import Floats, Integers
from ..models.model import Model
from ..models.wiring import Ring


def line_field(model: Model, hidden: int, before: Floats, series: Floats) -> Floats:
    """Of a hidden unit, at each step of a series that followed the state `before`."""
    from scipy.fft import next_fast_len

    values = np.concatenate([before, series[:-1]])
    size = next_fast_len(len(values), real=True)
    J = model.beta * model.wiring.rows(np.array([hidden]))[0]
    field = np.fft.irfft(np.fft.rfft(values, size) * np.fft.rfft(J, size), size)
    return field[model.N - 1 : len(values)]


def ring_weights(model: Model, units: Integers) -> tuple[Floats, Floats]:
    """β J for some units, a column each: on the last sweep's values, and on the present one's."""
    assert isinstance(model.wiring, Ring)
    others = np.arange(model.N + 1)
    by_distance = np.pad(model.wiring.rows(units), ((0, 0), (1, 0)))
    J = np.take_along_axis(by_distance, (others - units[:, None]) % (model.N + 1), axis=1)
    J[np.arange(len(units)), units] = model.wiring.diagonal(units)
    is_renewed = (others > units[:, None]) & (model.rule == "sequential")
    return model.beta * (J * ~is_renewed).T, model.beta * (J * is_renewed).T


def ring_fields(weights: tuple[Floats, Floats], before: Floats, states: Floats) -> Floats:
    """A row for each sweep that followed the state `before`, and a column for each unit."""
    on_last, on_present = weights
    return np.vstack([before @ on_last, states[:-1] @ on_last]) + states @ on_present


def field_amplitude(fields: Floats, steady: bool = False) -> Floats:
    """A in A cos θ, from the RMS of each column. A constant or an alternation has no cos θ."""
    return np.sqrt((1 if steady else 2) * np.mean(fields**2, axis=0))

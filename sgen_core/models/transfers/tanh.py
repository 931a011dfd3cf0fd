"""The papers' function: it rises from −1 to 1."""

import math

import numpy as np

from ..transfer import Transfer

TRANSFER = Transfer(
    "tanh",
    value=lambda field: np.tanh(field),
    slope=lambda field: 1 - np.tanh(field) ** 2,
    is_odd=True,
    exact_ln_slope=lambda field: -2 * (np.logaddexp(field, -field) - math.log(2)),
)

"""A function that folds back and never saturates, and so can make robust chaos."""

import numpy as np

from ..transfer import Transfer

TRANSFER = Transfer(
    "sin",
    value=lambda field: np.sin(field),
    slope=lambda field: np.cos(field),
    is_odd=True,
)

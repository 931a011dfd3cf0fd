"""Mean-field theory of the fully random network under the parallel rule, for large N."""

import math

import numpy as np

_FIELDS = np.linspace(-8, 8, 801)
_WEIGHTS = np.exp(-(_FIELDS**2) / 2) / np.exp(-(_FIELDS**2) / 2).sum()


def mean_field_exponent(beta: float) -> float:
    """λ = ln β + ½ ln ⟨tanh′(βh)²⟩, where the field h is Gaussian with variance ⟨tanh(βh)²⟩."""
    variance = float(beta > 1)
    for _ in range(500 if variance else 0):
        variance = np.tanh(beta * math.sqrt(variance) * _FIELDS) ** 2 @ _WEIGHTS
    slopes = 1 - np.tanh(beta * math.sqrt(variance) * _FIELDS) ** 2
    return math.log(beta) + math.log(slopes**2 @ _WEIGHTS) / 2

"""The tangent map for exponents that lie under the rounding floor of `tangent`.

Slopes come from the fields, as logarithms, and the weights are read in full, at O(N) an update.
One disturbance needs only a wide range of sizes, so it is carried in logarithms. The later ones are
what is left when nearly equal numbers are subtracted, so they are carried in decimals of many
digits. Floats would not do for them even if they were made orthonormal after every update.
"""

import decimal
import math

import numpy as np

from ..arrays import Floats
from ..jit import inlined, kernel
from ..models.model import Model
from .fields import Stretch, fields_along, full_weights, readout_of
from .tangent import Carrier

LN_10 = math.log(10)
NEGLIGIBLE = -50.0  # the ln of a term's share in a sum of floats
_AS_FLOAT = decimal.Context(prec=17)
_decimals = np.vectorize(_AS_FLOAT.create_decimal_from_float, otypes=[object])


def _signed_slopes(model: Model, J: Floats, stretch: Stretch) -> tuple[Floats, Floats]:
    """The sign of each slope and ln of its size, which is exact even where f has saturated."""
    fields = fields_along(model, J, stretch)
    return np.where(model.f.slope(fields) < 0, -1.0, 1.0), model.f.ln_slope(fields)


def _terms_in_a_lap(model: Model) -> int:
    return (model.N + 1) ** 2 * len(readout_of(model))


def logarithm_lap_cost(model: Model) -> float:
    """Nominal nanoseconds."""
    return 5 * _terms_in_a_lap(model)


def logarithm_carrier(model: Model, weights: Floats, vector: Floats) -> Carrier:
    """Carries one disturbance through `weights`, as the signs and logarithms of its values."""
    J, signs, sizes = full_weights(model), np.sign(vector), np.log(abs(vector))

    def carry(stretch: Stretch) -> Floats:
        slopes = np.stack(_signed_slopes(model, J, stretch), axis=-1)
        growth = np.empty(stretch.series.size // (model.N + 1))
        if model.is_ring:
            _round_ring(weights, model.rule == "parallel", slopes, signs, sizes, growth)
        else:
            _along_line(weights[:, ::-1].copy(), readout_of(model), slopes, signs, sizes, growth)
        return growth[:, None]

    return carry


@inlined
def _weighted_sum(weights: Floats, signs: Floats, sizes: Floats) -> tuple[float, float]:
    """Σ weights × signs × exp(sizes), as a sign and a logarithm."""
    largest, total = -math.inf, 0.0
    for i in range(len(weights)):
        if sizes[i] > largest and weights[i]:
            largest = sizes[i]
    for i in range(len(weights)):
        if sizes[i] - largest > NEGLIGIBLE and weights[i]:
            total += weights[i] * signs[i] * math.exp(sizes[i] - largest)
    return np.sign(total), largest + np.log(abs(total))


@kernel
def _normalise(sizes: Floats) -> float:
    ones = np.ones(len(sizes))
    ln_length = _weighted_sum(ones, ones, 2 * sizes)[1] / 2
    sizes -= ln_length if ln_length > -math.inf else 0.0
    return ln_length


@kernel
def _round_ring(
    weights: Floats, parallel: bool, slopes: Floats, signs: Floats, sizes: Floats, growth: Floats
) -> None:
    for lap in range(len(growth)):
        seen_signs, seen_sizes = (signs.copy(), sizes.copy()) if parallel else (signs, sizes)
        for i in range(len(weights) - 1, -1, -1):
            sign, size = _weighted_sum(weights[i], seen_signs, seen_sizes)
            signs[i], sizes[i] = sign * slopes[lap, i, 0], size + slopes[lap, i, 1]
        growth[lap] = _normalise(sizes)


@kernel
def _along_line(
    weights: Floats, readout: Floats, slopes: Floats, signs: Floats, sizes: Floats, growth: Floats
) -> None:
    N = len(sizes)
    hidden, line = np.empty((2, len(readout))), np.empty((2, 2 * N + 1))
    for lap in range(len(growth)):
        line[0, :N], line[1, :N] = signs, sizes
        for t in range(N + 1):
            for h in range(len(readout)):
                sign, size = _weighted_sum(weights[h], line[0, t : t + N], line[1, t : t + N])
                slope = slopes[lap * (N + 1) + t, h]
                hidden[0, h], hidden[1, h] = sign * slope[0], size + slope[1]
            line[0, t + N], line[1, t + N] = _weighted_sum(readout, hidden[0], hidden[1])
        signs[:], sizes[:] = line[0, N + 1 :], line[1, N + 1 :]
        growth[lap] = _normalise(sizes)


def decimal_lap_cost(model: Model, count: int, digits: int) -> float:
    """Nominal nanoseconds."""
    carrying = _terms_in_a_lap(model) * (150 + digits / 2)
    return count * (carrying + (count + 2) * model.N * (150 + digits**2 / 150))


def decimal_carrier(model: Model, weights: Floats, vectors: Floats, digits: int) -> Carrier:
    """Carries orthonormal disturbances through `weights`, rounding only to so many digits."""
    J, rows, readout = full_weights(model), _decimals(weights), _decimals(readout_of(model))
    values = _decimals(vectors)

    def carry(stretch: Stretch) -> Floats:
        signs, sizes = _signed_slopes(model, J, stretch)
        powers, rest = np.divmod(sizes.clip(-digits * LN_10), LN_10)
        growth = []
        with decimal.localcontext(decimal.Context(prec=digits)):
            slopes = _decimals(signs * np.exp(rest)) * 10 ** _decimals(powers)
            for lap in np.split(slopes, stretch.series.size // (model.N + 1)):
                if model.is_ring:
                    seen = values.copy() if model.rule == "parallel" else values
                    for i in range(model.N, -1, -1):
                        values[:, i] = seen @ rows[i] * lap[0, i]
                else:
                    for step in lap * readout:
                        values[:] = np.column_stack([values[:, 1:], values @ (step @ rows)[::-1]])
                growth.append(_orthonormalise(values))
        return np.array(growth)

    return carry


def _orthonormalise(values: np.ndarray) -> list[float]:
    growth = []
    for k, vector in enumerate(values):
        length = (vector @ vector).sqrt()
        vector /= length or 1
        values[k + 1 :] -= np.outer(values[k + 1 :] @ vector, vector)
        growth.append(float(length.ln(_AS_FLOAT)))
    return growth

"""The kernels for large weights of any form, called alike for a trajectory and the tangent map."""

from collections.abc import Callable
from functools import partial

from ..arrays import Floats
from ..models.model import Model
from ..models.wiring import DenseLine, DenseRing, EqualRows
from . import bands, equal_rows, long_line
from .neuron import Response

# Of the response, the time, the values, the fields and the output.
LargeKernel = Callable[[Response, int, Floats, Floats, Floats], None]


def large_kernel(model: Model) -> LargeKernel | None:
    """None where the weights are few, or made of modes."""
    beta, parallel = model.beta, model.rule == "parallel"
    match model.wiring:
        case DenseLine(J) as line if line.is_large:
            return partial(long_line.advance, long_line.Blocks.of(beta * J))
        case EqualRows(row):
            circulant = equal_rows.Circulant.of(beta * row)
            return lambda response, _, *arrays: equal_rows.advance(circulant, response, *arrays)
        case DenseRing(J) as ring if ring.is_large:
            return lambda response, _, *arrays: bands.advance(J, beta, parallel, response, *arrays)
    return None

"""One way to call the kernels that convolve, for a trajectory and for the tangent map alike."""

from collections.abc import Callable
from functools import partial

from ..arrays import Floats
from ..models.model import Model
from ..models.wiring import DenseLine, EqualRows
from . import equal_rows, long_line
from .neuron import Response

# Of the response, the time, the values, the fields and the output.
Convolver = Callable[[Response, int, Floats, Floats, Floats], None]


def convolver(model: Model) -> Convolver | None:
    """None where the weights are better summed in another way."""
    match model.wiring:
        case DenseLine(J) as line if line.is_long:
            return partial(long_line.advance, long_line.Blocks.of(model.beta * J))
        case EqualRows(row):
            ring = equal_rows.Circulant.of(model.beta * row)
            return lambda response, time, *arrays: equal_rows.advance(ring, response, *arrays)
    return None

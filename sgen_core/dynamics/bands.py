"""A matrix too large for the cache, read eight rows at a time: memory serves that much faster."""

import numpy as np

from ..arrays import Floats
from ..jit import kernel, reordering_kernel
from .neuron import Response, respond

BAND = 8


@kernel
def advance(
    J: Floats,
    beta: float,
    parallel: bool,
    response: Response,
    values: Floats,
    fields: Floats,
    output: Floats,
) -> None:
    """As in `ring`. The weights among a band's own units are summed last, as those are updated."""
    seen = np.empty(len(J))
    for t in range(len(output)):
        old, new = values[t], values[t + 1]
        for j in range(len(J)):
            seen[j] = old[j]
        for end in range(len(J), 0, -BAND):
            begin = max(end - BAND, 0)
            seen[begin:end] = 0
            sums = _band_times(J, begin, seen)
            for j in range(begin, end):
                seen[j] = old[j]
            for i in range(end - 1, begin - 1, -1):
                summed = sums[i - begin]
                for j in range(begin, end):
                    summed += J[i, j] * seen[j]
                fields[t, i] += beta * summed
                output[t, i] = respond(response, fields[t, i], i)
                new[i] += output[t, i]
                if not parallel:
                    seen[i] = new[i]


@reordering_kernel
def _band_times(J: Floats, first: int, state: Floats) -> tuple[float, ...]:
    band = J[first : first + BAND]
    a = b = c = d = e = f = g = h = 0.0
    for j in range(len(state)):
        x = state[j]
        a, b, c, d = a + band[0, j] * x, b + band[1, j] * x, c + band[2, j] * x, d + band[3, j] * x
        e, f, g, h = e + band[4, j] * x, f + band[5, j] * x, g + band[6, j] * x, h + band[7, j] * x
    return a, b, c, d, e, f, g, h

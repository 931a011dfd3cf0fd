"""A ring whose rows are all alike, under the parallel rule: one convolution a sweep."""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats
from ..jit import kernel
from ..simd import aligned_zeros
from .convolution import Roots, add_product, load_block, roots_for, spectrum_of_weights, transform
from .neuron import Response, respond


class Circulant(NamedTuple):
    spectrum: Floats
    roots: Roots

    @classmethod
    def of(cls, coupling: Floats) -> Self:
        """From β J at the distances 1 to N."""
        row, B = np.r_[0, coupling], 1 << len(coupling).bit_length()
        roots = roots_for(B)
        return cls(spectrum_of_weights(roots, row[(B - np.arange(2 * B)) % len(row)]), roots)


@kernel
def advance(
    ring: Circulant, response: Response, values: Floats, fields: Floats, output: Floats
) -> None:
    """As in `ring`."""
    weights, roots = ring
    spectrum, pull = aligned_zeros(len(weights)), aligned_zeros(len(weights))
    results = pull[len(pull) // 2 :]
    for t in range(len(output)):
        load_block(roots, values[t], spectrum)
        for i in range(len(pull)):
            pull[i] = 0.0
        add_product(spectrum, weights, pull)
        transform(roots, pull, True)
        new, field, out = values[t + 1], fields[t], output[t]
        for i in range(len(new)):
            field[i] = results[i] = field[i] + results[i]
        for i in range(len(new)):
            out[i] = respond(response, results[i], i)
            new[i] += out[i]

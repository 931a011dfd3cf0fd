"""A hidden layer with one mode a unit: S^t = Σ_h w_h tanh(β Σ_j J^h_j S^(t−j)) + noise."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .generator import ModeGenerator
from .model import default


@dataclass(frozen=True, kw_only=True)
class Committee(ModeGenerator):
    """Every output weight is 1. Each mode above its onset adds a dimension to the attractor.

    Examples
    --------
    >>> sg.predict(sg.Committee(N=500, K=(73, 191), phi=(0.22, 0.35), gain=1.3)).dimension
    2
    """

    arch = "committee"
    title = "Committee machine"
    example = "N=500&K=73,191,131&phi=0.2235,0.3524,0.4244&beta=1/185&sigma=0.005"
    rules = ("sequential",)
    has_hidden_layer = True


@dataclass(frozen=True, kw_only=True)
class TwoLayer(Committee):
    """A committee with its own output weights `out`.

    Examples
    --------
    >>> sg.weights(sg.TwoLayer(N=200, K=(47, 17), out=(1, 0.7))).shape
    (2, 200)
    """

    arch = "two-layer"
    title = "Two-layer network"
    example = "N=200&K=47,17&phi=0.2235,0.1352&out=1,0.7&gain=1.5&sigma=0.003"

    out: tuple[float, ...] = default("out")

    @property
    def readout(self) -> Floats:
        return np.array(self.out)

"""A hidden layer of units made of modes: S^t = Σ_h w_h f(β Σ_j J^h_j S^(t−j)) + noise."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from .generator import ModeGenerator
from .model import default
from .parameters import PARAMETERS, ParameterError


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
    """A committee with its own output weights `out`, one for each hidden unit.

    Each hidden unit takes the next `per_unit` modes of K, which compete within it.

    Examples
    --------
    >>> sg.weights(sg.TwoLayer(N=200, K=(47, 17), out=(1, 0.7))).shape
    (2, 200)
    >>> sg.weights(sg.TwoLayer(N=200, K=(13, 31, 47, 71), per_unit=2)).shape
    (2, 200)
    """

    arch = "two-layer"
    title = "Two-layer network"
    example = "N=200&K=47,17&phi=0.2235,0.1352&out=1,0.7&gain=1.5&sigma=0.003"

    out: tuple[float, ...] = default("out")
    per_unit: int = default("per_unit")

    @property
    def readout(self) -> Floats:
        return np.array(self.out)

    def changed(self, key: str, value: Any) -> Self:
        """Dealt out anew, the hidden units keep the first output weights, and new ones get 1."""
        if key != "per_unit":
            return super().changed(key, value)
        hidden = max(1, len(self.K) // PARAMETERS[key].check(value))
        return self.replace(per_unit=value, out=(self.out + (1.0,) * hidden)[:hidden])

    def _validate(self) -> None:
        super()._validate()
        hidden, spare = divmod(len(self.K), self.per_unit)
        if spare:
            problem = f"must divide the {len(self.K)} modes in K, which {self.per_unit} does not"
            raise ParameterError("per_unit", problem)
        self._fill_list("out", hidden, "in K" if self.per_unit == 1 else "hidden units")

"""One unit: S^t = f(β Σ_j J_j S^(t−j)) + noise."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..lazy import cached_property
from .drawing import stretched
from .generator import ModeGenerator, SequenceGenerator
from .model import FILLED_IN
from .parameters import WEIGHTS, ParameterError
from .streams import Stream, random_stream
from .wiring import DenseLine, require_dense_size


@dataclass(frozen=True, kw_only=True)
class Perceptron(ModeGenerator):
    """S(t) = f(β Σ_j J_j S(t − j)) + noise, with J_j = Σ R cos(2πKj/N − πφ).

    `K` lists one mode or several, and must be given. They compete, and one survives.

    Examples
    --------
    >>> model = sg.Perceptron(N=50, K=17, phi=0.123, gain=1.5, sigma=0.03)
    >>> round(model.beta_c, 4), round(model.beta, 4)
    (0.041, 0.0615)
    """

    arch = "perceptron"
    title = "Perceptron"
    example = "N=50&K=17&phi=0.123&gain=1.5&sigma=0.03"


@dataclass(frozen=True, kw_only=True)
class DensePerceptron(SequenceGenerator):
    def _validate(self) -> None:
        if self.is_ring:
            require_dense_size(self.N)


@dataclass(frozen=True, kw_only=True)
class RandomPerceptron(DensePerceptron):
    """Weights drawn from Normal(0, 1). The orbit still follows a single frequency.

    Examples
    --------
    >>> sg.weights(sg.RandomPerceptron(N=100, gain=1.3, seed=2)).shape
    (100,)
    """

    arch = "random-perceptron"
    title = "Perceptron, random weights"
    example = "N=100&gain=1.3&sigma=0.01&seed=2"

    @cached_property
    def line(self) -> DenseLine:
        return DenseLine(random_stream(self.seed, Stream.DISORDER).standard_normal(self.N))


@dataclass(frozen=True, kw_only=True)
class CustomPerceptron(DensePerceptron):
    """Any weight vector `J`, with J_1 first. Its link holds every weight, exactly.

    Examples
    --------
    >>> model = sg.CustomPerceptron(J=[0.5, -1.0, 0.2], beta=2)
    >>> model.N, sg.simulate(model, 100).series.shape
    (3, (100,))
    """

    arch = "custom"
    listed = (WEIGHTS,)
    title = "Perceptron, drawn weights"
    example = f"J={','.join(2 * (3 * ['1'] + 5 * ['-1'] + 3 * ['1']))}&gain=1.5&sigma=0.01"

    N: int = FILLED_IN
    J: tuple[float, ...] = FILLED_IN

    def __post_init__(self) -> None:
        J = np.asarray(self.J)
        if J.ndim != 1 or len(J) < 2 or J.dtype.kind not in "iuf" or not np.isfinite(J).all():
            raise ParameterError("J", "must be a vector of at least two finite real numbers")
        if self.N not in (None, len(J)):
            raise ParameterError("N", f"must be the length of J, {len(J)}, not {self.N}")
        WEIGHTS.check(float(abs(J).max()))
        self._set("J", tuple(J.astype(float).tolist()))
        self._set("N", len(J))
        super().__post_init__()

    @cached_property
    def line(self) -> DenseLine:
        return DenseLine(np.array(self.J))

    def replace(self, **changes: Any) -> Self:
        return super().replace(**{"N": None} | changes)

    def _resizing(self, N: int) -> dict[str, Any]:
        return {"J": stretched(self.line.J, N)}

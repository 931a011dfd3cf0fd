"""Networks that hold their whole matrix, and so cost N² a sweep."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..lazy import cached_property
from .foresight import built
from .model import FILLED_IN, Model
from .parameters import ParameterError
from .resonance import Resonance
from .streams import Stream, random_stream
from .wiring import DenseRing, require_dense_size


@dataclass(frozen=True, kw_only=True)
class DenseNetwork(Model):
    @property
    def is_ring(self) -> bool:
        return True

    def find_resonances(self, finite_size: bool) -> list[Resonance]:
        return []

    def _validate(self) -> None:
        require_dense_size(self.N)


@dataclass(frozen=True, kw_only=True)
class RandomNetwork(DenseNetwork):
    """J_ij from Normal(0, 1/N), with J_ii = 0. Rest gives way at β = 1, and chaos soon follows.

    Examples
    --------
    >>> print(sg.lyapunov(sg.RandomNetwork(N=100, gain=4)).reading)
    chaotic
    """

    arch = "random-network"
    title = "Network, fully random"
    example = "N=200&gain=2"

    @cached_property
    def beta_c(self) -> float:
        return 1.0

    @property
    def incoherent_gain(self) -> float:
        return 1.0

    @built
    def wiring(self) -> DenseRing:
        size = self.N + 1
        J = random_stream(self.seed, Stream.DISORDER).normal(0, 1 / math.sqrt(self.N), (size, size))
        np.fill_diagonal(J, 0)
        return DenseRing(J)


@dataclass(frozen=True, kw_only=True)
class CustomNetwork(DenseNetwork):
    """Any square matrix `J`, diagonal included. It has no link and no β_c, so give `beta`.

    Examples
    --------
    >>> sg.simulate(sg.CustomNetwork(J=np.eye(3), beta=2), 10).series.shape
    (10, 3)
    """

    N: int = FILLED_IN
    J: Floats = FILLED_IN

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        J = np.asarray(self.J)
        if J.ndim != 2 or not 3 <= len(J) == J.shape[1] or J.dtype.kind not in "iuf":
            raise ParameterError("J", "must be a square matrix of real numbers, at least 3 × 3")
        require_dense_size(len(J) - 1)
        if not np.isfinite(J).all():
            raise ParameterError("J", "must hold finite numbers only")
        if self.N not in (None, len(J) - 1):
            raise ParameterError("N", f"must be one less than J's {len(J)} rows, not {self.N}")
        self._set("J", np.array(J, float, order="C"))
        self._set("N", len(J) - 1)
        super().__post_init__()

    @built
    def wiring(self) -> DenseRing:
        return DenseRing(self.J)

    def replace(self, **changes: Any) -> Self:
        return super().replace(**{"N": None} | changes)

"""The four forms of weights that the kernels advance. Every architecture reduces to one of them.

A *line* feeds one output back through N delays, and its sample is one step. A *ring* has N + 1
units, and its sample is one sweep over them all. `cost` is a sample's nominal time in
nanoseconds: a fixed formula, so that a budget cuts a run at the same place on every machine.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Complexes, Floats, Integers
from .parameters import ParameterError

MAX_DENSE_N = 5000
FEW_MODES = 4  # a ring with more has them advanced side by side, in vector registers


def require_dense_size(N: int) -> None:
    if N > MAX_DENSE_N:
        raise ParameterError("N", f"must be at most {MAX_DENSE_N:,} for a full matrix, not {N:,}")


def waves(K: Integers, N: int, distance: Integers | int) -> Complexes:
    """exp(2πi K d / N), a row for each K. Reduced in integers, so large K d loses no digits."""
    return np.exp(2j * np.pi / N * (np.multiply.outer(K, distance) % N))


def ring_distances(N: int) -> Integers:
    """D = (j − i) mod (N + 1), for every row i and column j."""
    require_dense_size(N)
    units = np.arange(N + 1)
    return (units - units[:, None]) % (N + 1)


@dataclass(frozen=True, eq=False)
class ModeLine:
    """Hidden unit h has J_j = Σ Re(c exp(2πiKj/N)) over its modes; the output is Σ w_h tanh."""

    N: int
    K: Integers
    coefficient: Complexes
    modes_per_unit: int
    readout: Floats

    @property
    def cost(self) -> float:
        return 10 + 3 * len(self.K) + 3 * len(self.readout)

    @property
    def unit(self) -> Integers:
        """The hidden unit that each mode belongs to."""
        return np.arange(len(self.K)) // self.modes_per_unit

    def dense(self) -> Floats:
        J = np.zeros((len(self.readout), self.N))
        for unit, K, coefficient in zip(self.unit, self.K, self.coefficient, strict=True):
            J[unit] += (coefficient * waves(K, self.N, np.arange(1, self.N + 1))).real
        return J

    def as_ring(self) -> "ModeRing":
        coefficient = np.tile(self.coefficient, (self.N + 1, 1))
        return ModeRing(self.N, self.K, coefficient, np.zeros(self.N + 1, np.int64))


@dataclass(frozen=True, eq=False)
class DenseLine:
    """A perceptron with any weights, J_1 first."""

    J: Floats

    @property
    def cost(self) -> float:
        return 30 + len(self.J) / 8

    def dense(self) -> Floats:
        return self.J[None].copy()

    def as_ring(self) -> "DenseRing":
        return DenseRing(np.r_[0.0, self.J][ring_distances(len(self.J))])


@dataclass(frozen=True, eq=False)
class ModeRing:
    """J_ij = Σ_g Re(coefficient[i, g] exp(2πi K[first_mode[i] + g] D/N)), with J_ii = 0."""

    N: int
    K: Integers
    coefficient: Complexes
    first_mode: Integers

    @property
    def cost(self) -> float:
        modes, own = len(self.K), self.coefficient.shape[1]
        return (self.N + 1) * (17 + 2 * min(modes, FEW_MODES) + (modes + 2 * own) / 5)

    def dense(self) -> Floats:
        require_dense_size(self.N)
        return self.block(np.arange(self.N + 1))

    def block(self, units: Integers) -> Floats:
        """The weights among some consecutive units."""
        count, own = len(units), self.coefficient.shape[1]
        distances = np.arange(1 - count, count) % (self.N + 1)
        J, first_modes = np.empty((count, count)), self.first_mode[units]
        for first in np.unique(first_modes):
            basis = waves(self.K[first : first + own], self.N, distances) * (distances > 0)
            for i in np.flatnonzero(first_modes == first):
                terms = self.coefficient[units[i], :, None] * basis[:, count - 1 - i :][:, :count]
                J[i] = terms.real.sum(axis=0)
        return J


@dataclass(frozen=True, eq=False)
class DenseRing:
    """Any (N + 1) × (N + 1) matrix."""

    J: Floats

    @property
    def cost(self) -> float:
        return len(self.J) * (25 + len(self.J) / (10 if len(self.J) < 1000 else 5))

    def dense(self) -> Floats:
        return self.J.copy()

    def block(self, units: Integers) -> Floats:
        return self.J[np.ix_(units, units)]


Line = ModeLine | DenseLine
Ring = ModeRing | DenseRing
Wiring = Line | Ring

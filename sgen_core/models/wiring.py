"""The forms of weights that the kernels advance. Every architecture reduces to one of them.

A *line* feeds one output back through N delays, and its sample is one step. A *ring* has N + 1
units, and its sample is one sweep over them all. `cost` is a sample's nominal time in
nanoseconds: a fixed formula, so that a budget cuts a run at the same place on every machine.
`rows` gives some units' weights at the distances 1 to N, and `row_length` is about the length of
the longest row.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Complexes, Floats, Integers
from ..lazy import cached_property
from .parameters import ParameterError

MAX_DENSE_N = 5000
# The N above which weights of any form get the kernels of `dynamics.large`.
LONG_LINE, LARGE_RING, LARGE_MATRIX = 1000, 500, 1000
FEW_MODES = 4  # a ring with more has them advanced side by side, in vector registers


def require_dense_size(N: int) -> None:
    if N > MAX_DENSE_N:
        raise ParameterError("N", f"must be at most {MAX_DENSE_N:,} for a full matrix, not {N:,}")


def waves(K: Integers, N: int, distance: Integers | int) -> Complexes:
    """exp(2πi K d / N), a row for each K. Reduced in integers, so large K d loses no digits."""
    return np.exp(2j * np.pi / N * (np.multiply.outer(K, distance) % N))


def folded(K: Any, N: int) -> Any:
    """Wave numbers as they look when sampled: from 0 to N/2."""
    return np.minimum(K % N, -K % N)


def _sums_of_modes(N: int, K: Integers, coefficient: Complexes) -> Floats:
    """Σ_g Re(coefficient[i, g] exp(2πi K[i, g] d/N)) for d = 1..N, a row for each i."""
    spectrum = np.zeros((len(K), N), complex)
    np.add.at(spectrum, (np.arange(len(K))[:, None], K % N), coefficient)
    return np.roll(np.fft.ifft(spectrum, norm="forward").real, -1, axis=1)


def _length_of_modes(N: int, coefficient: Complexes) -> float:
    return math.sqrt(N * np.sum(abs(coefficient) ** 2, -1).max())


def _longest_row(J: Floats) -> float:
    return math.sqrt(np.einsum("...j,...j", J, J).max())


def ring_distances(N: int) -> Integers:
    """D = (j − i) mod (N + 1), for every row i and column j."""
    require_dense_size(N)
    units = np.arange(N + 1)
    return (units - units[:, None]) % (N + 1)


@dataclass(frozen=True, eq=False)
class ModeLine:
    """Hidden unit h has J_j = Σ Re(c exp(2πiKj/N)) over its modes; the output is Σ w_h f."""

    N: int
    K: Integers
    coefficient: Complexes
    modes_per_unit: int
    readout: Floats

    @property
    def cost(self) -> float:
        return 10 + 3 * len(self.K) + 3 * len(self.readout)

    @property
    def lane_cost(self) -> float:
        """Of one trial's step, where many run side by side."""
        return 1.5 + len(self.K) / 4 + (len(self.readout) - 1) / 2

    @cached_property
    def row_length(self) -> float:
        return _length_of_modes(self.N, self.coefficient)

    @property
    def unit(self) -> Integers:
        """The hidden unit that each mode belongs to."""
        return np.arange(len(self.K)) // self.modes_per_unit

    def dense(self) -> Floats:
        return self.rows(np.arange(len(self.readout)))

    def rows(self, units: Integers) -> Floats:
        own = units[:, None] * self.modes_per_unit + np.arange(self.modes_per_unit)
        return _sums_of_modes(self.N, self.K[own], self.coefficient[own])

    def of_unit(self, unit: int) -> "ModeLine":
        own = self.unit == unit
        readout = self.readout[unit : unit + 1]
        return ModeLine(self.N, self.K[own], self.coefficient[own], self.modes_per_unit, readout)

    def as_ring(self) -> "ModeRing":
        coefficient = np.tile(self.coefficient, (self.N + 1, 1))
        return ModeRing(self.N, self.K, coefficient, np.zeros(self.N + 1, np.int64))


@dataclass(frozen=True, eq=False)
class DenseLine:
    """A perceptron with any weights, J_1 first."""

    J: Floats

    @property
    def is_large(self) -> bool:
        return len(self.J) > LONG_LINE

    @property
    def cost(self) -> float:
        return 5 * math.log(len(self.J)) if self.is_large else 30 + len(self.J) / 8

    @cached_property
    def row_length(self) -> float:
        return _longest_row(self.J)

    def dense(self) -> Floats:
        return self.J[None].copy()

    def rows(self, units: Integers) -> Floats:
        return self.dense()

    def of_unit(self, unit: int) -> "DenseLine":
        return self

    @cached_property
    def spectrum(self) -> Complexes:
        """Σ_j J_j exp(−iωj) from ω = 0 to π, at 16 or more places to a wave number."""
        return np.fft.rfft(np.r_[0, self.J], 1 << max(12, (16 * len(self.J)).bit_length()))

    def transfer(self, wave_numbers: Floats) -> Complexes:
        """The spectrum between its places, by a cubic through the nearest four."""
        size = 2 * len(self.spectrum) - 2
        below, t = np.divmod(np.asarray(wave_numbers) * size / len(self.J), 1)
        at = (below.astype(int)[..., None] + np.arange(-1, 3)) % size
        near = self.spectrum[folded(at, size)]
        a, b, c, d = np.moveaxis(np.where(2 * at > size, near.conj(), near), -1, 0)
        return b + t * (
            c - b + (t - 1) * ((2 - t) * (a - 2 * b + c) + (1 + t) * (b - 2 * c + d)) / 6
        )

    def as_ring(self) -> "DenseRing | EqualRows":
        if len(self.J) > LARGE_RING:
            return EqualRows(self.J)
        return DenseRing(np.r_[0.0, self.J][ring_distances(len(self.J))])


@dataclass(frozen=True, eq=False)
class DenseLayer:
    """Hidden units with any weights: the output is offset + Σ_h readout_h f(field_h + biases_h)."""

    J: Floats  # (hidden, N), with J_1 first
    biases: Floats
    readout: Floats
    offset: float = 0.0

    @property
    def cost(self) -> float:
        hidden, N = self.J.shape
        return 20 + math.ceil(hidden / 32) * (20 + N)

    @cached_property
    def row_length(self) -> float:
        return _longest_row(self.J)

    def dense(self) -> Floats:
        return self.J.copy()

    def rows(self, units: Integers) -> Floats:
        return self.J[units]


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

    @cached_property
    def row_length(self) -> float:
        return _length_of_modes(self.N, self.coefficient)

    def dense(self) -> Floats:
        require_dense_size(self.N)
        return self.block(np.arange(self.N + 1))

    def rows(self, units: Integers) -> Floats:
        own = self.first_mode[units, None] + np.arange(self.coefficient.shape[1])
        return _sums_of_modes(self.N, self.K[own], self.coefficient[units])

    def diagonal(self, units: Integers) -> Floats:
        return np.zeros(len(units))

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
    def is_large(self) -> bool:
        return len(self.J) - 1 > LARGE_MATRIX

    @property
    def cost(self) -> float:
        return len(self.J) * (25 + len(self.J) / (7 if self.is_large else 10))

    @cached_property
    def row_length(self) -> float:
        return _longest_row(self.J)

    def dense(self) -> Floats:
        return self.J.copy()

    def rows(self, units: Integers) -> Floats:
        size = len(self.J)
        return self.J[units[:, None], (units[:, None] + np.arange(1, size)) % size]

    def diagonal(self, units: Integers) -> Floats:
        return self.J[units, units]

    def block(self, units: Integers) -> Floats:
        return self.J[np.ix_(units, units)]


@dataclass(frozen=True, eq=False)
class EqualRows:
    """Every unit has these weights at the distances 1 to N, and all are updated at once."""

    row: Floats

    @property
    def cost(self) -> float:
        return 5 * (1 << len(self.row).bit_length()) + 5 * len(self.row)

    @cached_property
    def row_length(self) -> float:
        return _longest_row(self.row)

    @property
    def J(self) -> Floats:
        return self.dense()

    def dense(self) -> Floats:
        require_dense_size(len(self.row))
        return self.block(np.arange(len(self.row) + 1))

    def rows(self, units: Integers) -> Floats:
        return np.tile(self.row, (len(units), 1))

    def diagonal(self, units: Integers) -> Floats:
        return np.zeros(len(units))

    def block(self, units: Integers) -> Floats:
        return np.r_[0.0, self.row][units - units[:, None]]


Line = ModeLine | DenseLine
Ring = ModeRing | DenseRing | EqualRows
Wiring = Line | DenseLayer | Ring

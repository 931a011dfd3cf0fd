"""The first paper's sequence generators: a feed-forward network whose output is fed back."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..arrays import Floats
from ..lazy import cached_property
from .foresight import built
from .model import FILLED_IN, Model, default
from .parameters import MAX_COEFFICIENTS, PARAMETERS, ParameterError
from .resonance import Resonance, resonances, swept
from .wiring import DenseLayer, Line, ModeLine, Wiring


@dataclass(frozen=True, kw_only=True)
class SequenceGenerator(Model):
    """Under the parallel rule its weights are laid round a ring of N + 1 units (eq 9)."""

    has_hidden_layer: ClassVar[bool] = False

    @property
    @abstractmethod
    def line(self) -> Line | DenseLayer: ...

    @property
    def is_ring(self) -> bool:
        return self.rule == "parallel"

    @built
    def wiring(self) -> Wiring:
        return self._plain_line.as_ring() if self.is_ring else self.line

    def find_resonances(self, finite_size: bool) -> list[Resonance]:
        if isinstance(self.line, DenseLayer):  # with its biases, it has no rest to grow from
            return []
        found = resonances(self.line, self.rule == "parallel", finite_size)
        return swept(found, self.N) if self.is_ring and self.rule == "sequential" else found

    def feedback(self, unit: int) -> Line:
        return self._plain_line.of_unit(unit)

    @property
    def _plain_line(self) -> Line:
        assert not isinstance(self.line, DenseLayer)
        return self.line

    def dense_weights(self) -> Floats:
        J = self.wiring.dense()
        return J if self.is_ring or self.has_hidden_layer else J[0]


@dataclass(frozen=True, kw_only=True)
class ModeGenerator(SequenceGenerator):
    """Weights made of modes, J_j = R cos(2πKj/N − πφ). One value of `phi` or `R` serves all."""

    phase_sign: ClassVar[int] = -1

    K: tuple[int, ...] = FILLED_IN
    phi: tuple[float, ...] = default("phi")
    R: tuple[float, ...] = default("R")

    @property
    def readout(self) -> Floats:
        """The output weight of each hidden unit."""
        return np.ones(len(self.K) if self.has_hidden_layer else 1)

    @property
    def unit_count(self) -> int:
        return self.N + 1 if self.is_ring else len(self.readout)

    @cached_property
    def line(self) -> ModeLine:
        coefficient = np.array(self.R) * np.exp(self.phase_sign * 1j * np.pi * np.array(self.phi))
        modes_per_unit = len(self.K) // len(self.readout)
        return ModeLine(self.N, np.array(self.K), coefficient, modes_per_unit, self.readout)

    def _validate(self) -> None:
        if not self.K:
            raise ParameterError("K", "must list at least one wave number")
        self._one_for_each(len(self.K))
        if self.N * len(self.K) > MAX_COEFFICIENTS:
            raise ParameterError("K", f"may list at most {MAX_COEFFICIENTS // self.N} at this N")

    def _resizing(self, N: int) -> dict[str, Any]:
        return {"N": N, "K": rescale_wave_numbers(self.K, self.N, N)}


def rescale_wave_numbers(K: tuple[int, ...], N: int, new_N: int) -> tuple[int, ...]:
    """Hold each K/N, rounded so that modes inside 0 < K < N/2 stay inside and stay distinct."""
    inside = range(1, max(2, (new_N + 1) // 2))
    moved: dict[int, int] = {}
    taken: set[int] = set()
    for old in dict.fromkeys(K):
        ideal = old * new_N / N
        if 0 < 2 * old < N:
            near = inside[max(0, int(ideal) - len(K) - 1) : int(ideal) + len(K)]
            free = [k for k in near if k not in taken] or near
            moved[old] = min(free, key=lambda k: abs(k - ideal))
        else:
            moved[old] = min(round(ideal), int(PARAMETERS["K"].high))
        taken.add(moved[old])
    return tuple(moved[old] for old in K)

"""The second paper's networks of N + 1 units, with J_ij = Σ R cos(2πKD/N + πφ).

D = (j − i) mod (N + 1), and J_ii = 0. The sign of φ is opposite to the perceptron's.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Complexes, Floats
from ..lazy import cached_property
from . import draws
from .draws import Draw
from .foresight import built
from .generator import ModeGenerator, SequenceGenerator, rescale_wave_numbers
from .model import FILLED_IN, Model, default
from .parameters import MAX_COEFFICIENTS, PARAMETERS, ParameterError
from .resonance import Resonance, resonances, swept
from .wiring import ModeLine, ModeRing

MAX_NETWORK_MODES = 8192
# With more modes than this, their crosstalk outweighs the corrections for a finite size.
MOST_EXACT = 16
ROW_PHASE_SPREADS = {"by-row": 0.5, "wide": 1.0, "shared": 0.0}


@dataclass(frozen=True, kw_only=True)
class ToeplitzNetwork(ModeGenerator):
    """Eq 1. Every row is the same sum of modes; swept in order, it is the perceptron generator.

    Examples
    --------
    >>> sg.simulate(sg.ToeplitzNetwork(N=100, K=7, gain=2), 10).series.shape
    (10, 101)
    """

    arch = "toeplitz"
    title = "Network, every row alike"
    example = "N=100&K=7&phi=0.123&gain=2"
    phase_sign = 1

    @property
    def is_ring(self) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class ModeNetwork(Model):
    """α prototypes of rows, each a sum of γ modes. A subclass frees some of the values below."""

    K: tuple[int, ...] = FILLED_IN
    R: tuple[float, ...] = default("R")
    R_spread: float = default("R_spread")
    phi = (0.0,)  # type: tuple[float, ...]
    alpha = 1
    gamma = 1
    phases = "by-row"
    phi_spread = 0.0

    @property
    def is_ring(self) -> bool:
        return True

    @built
    def wiring(self) -> ModeRing:
        K = draws.wave_numbers(self.seed, self.N, self.K, self.alpha, self.gamma)
        owner = draws.prototypes_of_rows(self.seed, self.N + 1, self.alpha)
        R = np.array(self.R)[np.minimum(owner, len(self.R) - 1), None]
        R = R * (1 + self._by_row(Draw.ROW_AMPLITUDES, self.R_spread))
        spreads = np.full(self.gamma, ROW_PHASE_SPREADS[self.phases])
        spreads[0] = self._first_phase_spread
        phi = self._mode_phases()[owner] + self._by_row(Draw.ROW_PHASES, spreads)
        coefficient = np.ascontiguousarray(R * np.exp(1j * np.pi * phi))
        return ModeRing(self.N, K.ravel(), coefficient, owner * self.gamma)

    def find_resonances(self, finite_size: bool) -> list[Resonance]:
        """A mode feeds back through the sum of its rows' coefficients (eq 7 and 12)."""
        line, parallel = self._mean_row, self.rule == "parallel"
        if finite_size and self.gamma * self.alpha <= MOST_EXACT:
            found = self._of_each_prototype(parallel)
        else:
            line = replace(line, coefficient=line.coefficient * (self.N + 1) / self.N)
            found = resonances(line, parallel, False)
        return found if parallel else swept(found, self.N)

    def feedback(self, unit: int) -> ModeLine:
        return self._mean_row.of_unit(unit)

    @cached_property
    def incoherent_gain(self) -> float:
        """The RMS length of a row's departure from the mean row. One mode has none."""
        if self.alpha * self.gamma == 1:
            return 0.0
        whole = np.mean(np.sum(abs(self.wiring.coefficient) ** 2, axis=1))
        shared = np.sum(abs(self._mean_row.coefficient) ** 2)
        return math.sqrt(max(whole - shared, 0) * self.N / 2)

    @cached_property
    def _mean_row(self) -> ModeLine:
        ring = self.wiring
        sums = np.zeros((self.alpha, self.gamma), complex)
        np.add.at(sums, ring.first_mode // self.gamma, ring.coefficient)
        mean: Any = sums.ravel() / (self.N + 1)
        return ModeLine(self.N, ring.K, mean, self.gamma, np.ones(self.alpha))

    def _of_each_prototype(self, parallel: bool) -> list[Resonance]:
        found = [
            replace(one, unit=unit, index=unit * self.gamma + one.index)
            for unit in range(self.alpha)
            for one in resonances(self.feedback(unit), parallel, True)
        ]
        return sorted(found, key=lambda one: one.is_side)

    def shares(self, resonance: Resonance) -> Complexes:
        rows = self.wiring.first_mode == resonance.unit * self.gamma
        own = np.where(rows, self.wiring.coefficient[:, resonance.index % self.gamma], 0)
        if 2 * (self.wiring.K[resonance.index] % self.N) > self.N:
            own = own.conj()
        size = abs(own).sum() / max(rows.sum(), 1)
        return own * np.exp(-1j * np.angle(own.sum())) / (size or 1)

    def prototype(self, unit: int) -> int:
        return int(self.wiring.first_mode[unit]) // self.gamma

    @property
    def _first_phase_spread(self) -> float:
        return self.phi_spread

    def _by_row(self, draw: Draw, spread: float | Floats) -> Floats:
        return spread * draws.uniform(self.seed, draw, (self.gamma, self.N + 1)).T

    def _mode_phases(self) -> Floats:
        """(α, γ): the φ that each mode's rows are spread around."""
        phi = np.zeros((self.alpha, self.gamma))
        for g in range(self.gamma if self.phases == "shared" else 1):
            phi[:, g] = draws.uniform(self.seed, Draw.MODE_PHASES, (self.alpha,), g) / 2
        if self.K:
            phi[: len(self.K), 0] = self.phi[: self.alpha]
        else:
            phi[:, 0] += self.phi[0]
        return phi

    def _validate(self) -> None:
        if "alpha" not in self.link_keys() and len(self.K) != 1:
            raise ParameterError("K", "must be one wave number; the network with α takes several")
        self._one_for_each(max(1, len(self.K)))
        if self.alpha * self.gamma > MAX_NETWORK_MODES:
            raise ParameterError("gamma", f"times alpha must be at most {MAX_NETWORK_MODES:,}")
        if self.N * self.gamma > MAX_COEFFICIENTS:
            raise ParameterError("gamma", f"times N must be at most {MAX_COEFFICIENTS:,}")

    def _resizing(self, N: int) -> dict[str, Any]:
        return {"N": N, "K": rescale_wave_numbers(self.K, self.N, N)}


@dataclass(frozen=True, kw_only=True)
class RowAmplitudeNetwork(ModeNetwork):
    """Eq 4. Each row has its own amplitude, and its unit a loop of that size.

    Examples
    --------
    >>> J = sg.weights(sg.RowAmplitudeNetwork(N=101, K=7, R_spread=0.5))
    >>> print(f"{J.max(axis=1).min():.1f} to {J.max():.1f}")
    0.5 to 1.5
    """

    arch = "row-amplitudes"
    title = "Network, amplitudes by row"
    example = "N=101&K=7&R_spread=0.5&beta=0.035"


@dataclass(frozen=True, kw_only=True)
class CommonPhaseNetwork(ModeNetwork):
    """Eq 8. A phase φ shifts the wave number by φ in space, and by (N + 1)φ in time.

    Examples
    --------
    >>> mode = sg.predict(sg.CommonPhaseNetwork(N=500, K=33, phi=0.1)).modes[0]
    >>> round(mode.wave_number, 1), round(500 * mode.frequency)
    (33.1, 83)
    """

    arch = "common-phase"
    title = "Network, common phase"
    example = "N=500&K=33&phi=0.1&R_spread=0.3&beta=0.006"

    phi: tuple[float, ...] = default("phi")


@dataclass(frozen=True, kw_only=True)
class RowPhaseNetwork(CommonPhaseNetwork):
    """Eq 13. Each row has its own phase, and the network follows their mean.

    Examples
    --------
    >>> model = sg.RowPhaseNetwork(N=500, K=22, phi=0.2, phi_spread=0.1)
    >>> round(sg.predict(model).modes[0].wave_number, 1)
    22.2
    """

    arch = "row-phases"
    title = "Network, phases by row"
    example = "N=500&K=22&phi=0.2&phi_spread=0.1&gain=1.5"

    phi_spread: float = default("phi_spread")


@dataclass(frozen=True, kw_only=True)
class RowModeNetwork(CommonPhaseNetwork):
    """Eq 15. Every row sums the same γ modes, all with phases drawn as `phases` says.

    Examples
    --------
    >>> len(sg.predict(sg.RowModeNetwork(N=500, K=131, gamma=16)).modes)
    16
    """

    arch = "row-modes"
    title = "Network, γ waves a row"
    example = "N=500&K=131&gamma=16&gain=2&seed=3"

    gamma: int = default("gamma")
    phases: str = default("phases")

    @property
    def _first_phase_spread(self) -> float:
        return ROW_PHASE_SPREADS[self.phases]


@dataclass(frozen=True, kw_only=True)
class Network(RowPhaseNetwork):
    """Eq 14, and eq 15 with it: α prototypes that share the rows equally, each with γ modes.

    Entry m of `K`, `phi` and `R` is the first mode of prototype m, and `alpha` is their number
    unless given. Further prototypes have the last R, and take K and a φ within ±0.5 from the seed.
    Without K all are drawn, and `phi` shifts their phases.

    Examples
    --------
    >>> sg.Network(N=500, K=(23, 89), phi=(0.4, 0.1), gain=2).alpha
    2
    """

    arch = "network"
    title = "Network, α kinds of row"
    example = "N=500&K=23,89&phi=0.4,0.1&gain=2&seed=2"

    alpha: int = FILLED_IN
    gamma: int = default("gamma")
    phases: str = default("phases")

    def __post_init__(self) -> None:
        self._set("K", PARAMETERS["K"].check(() if self.K is None else self.K))
        if self.alpha is None:
            self._set("alpha", max(1, len(self.K)))
        super().__post_init__()

    def replace(self, **changes: Any) -> Self:
        """Where α counted the listed prototypes, it follows a new list."""
        if "K" in changes and self.alpha == len(self.K) and PARAMETERS["K"].check(changes["K"]):
            changes = {"alpha": None} | changes
        return super().replace(**changes)


def is_network(model: Model) -> bool:
    """Whether it is one of this paper's, as a generator under the parallel rule is not."""
    return isinstance(model, ToeplitzNetwork) or not isinstance(model, SequenceGenerator)

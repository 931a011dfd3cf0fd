"""What f makes of a sinusoid, and the amplitude at which a wave sustains itself (eq 6)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..models.model import Model
from ..models.rest import rest_of
from ..models.transfer import Transfer
from ..models.transfers import TRANSFERS

_ANGLES = (np.arange(512) + 0.5) * np.pi / 512
_COSINES, _ENDS, _ONE = np.cos(_ANGLES), np.array([1.0, -1.0]), np.ones(1)
_TABULATED = np.r_[0, np.geomspace(1e-3, 1e3, 200)]  # amplitudes
_ZOOMS = 3
_WIDE_STEP = 0.05  # of an amplitude, for a derivative across a jump


@dataclass(frozen=True)
class Saturation:
    """f(offset + A cos θ). In a steady pattern cos θ is only ever ±1."""

    transfer: str = "tanh"
    offset: float = 0.0
    is_steady: bool = False

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(model.transfer, rest_of(model).field)

    @property
    def f(self) -> Transfer:
        return TRANSFERS[self.transfer]

    @property
    def is_odd(self) -> bool:
        return self.f.is_odd and not self.offset

    @property
    def steepest(self) -> float:
        """The largest a₁(A)/A. A wave can live once the gain exceeds its inverse."""
        return float(_secants(self).max())

    def value(self, swing: Any) -> Any:
        return self.f.value(self.offset + swing)

    def slope(self, swing: Any) -> Any:
        return self.f.slope(self.offset + swing)

    def overtones(self, highest: int) -> Floats:
        """The orders above 1 that it makes. An odd function makes no even ones."""
        return np.arange(3.0, highest + 1, 2) if self.is_odd else np.arange(2.0, highest + 1)

    def first_harmonic(self, A: Any) -> Any:
        """a₁(A) = (1/π) ∫ f cos θ dθ. Eq 6 has its series for tanh, which diverges at A = π/2."""
        cosines = self._cosines
        return self.value(np.multiply.outer(A, cosines)) @ cosines / (cosines @ cosines)

    def harmonics(self, A: float, orders: Floats) -> Floats:
        """The same for any of the orders that it makes."""
        cosines = self._cosines
        waves = np.cos(np.outer(orders, np.arccos(cosines)))
        return waves @ self.value(A * cosines) / (cosines @ cosines)

    def first_harmonic_slope(self, A: Any) -> Any:
        """da₁/dA."""
        if self.f.jumps:
            low, high = (self.first_harmonic(A * (1 + way * _WIDE_STEP)) for way in (-1, 1))
            return (high - low) / np.maximum(2 * _WIDE_STEP * A, 1e-300)
        cosines = self._cosines
        return self.slope(np.multiply.outer(A, cosines)) @ cosines**2 / (cosines @ cosines)

    def mean_slope(self, A: float) -> float:
        """⟨f′⟩ round the wave: the share of its gain that the wave leaves to a small rival."""
        if self.f.jumps and A and not self.is_steady:
            return float(self.first_harmonic_slope(A) + self.first_harmonic(A) / A) / 2
        return float(np.mean(self.slope(A * self._cosines)))

    def amplitude(self, gain: float) -> float:
        """The smallest stable root of A = gain × a₁(A) above 0; or 0, if there is none."""
        return float(self.amplitudes(np.array([gain]))[0])

    def amplitudes(self, gains: Floats, sizes: Floats = _ONE, weights: Floats = _ONE) -> Floats:
        """The same for A = gain × Σ weight × a₁(A size)/size. Newton's method, from just above."""
        secants = np.interp(np.outer(_TABULATED, sizes), _TABULATED, _secants(self)) @ weights
        top, found = secants.argmax(), np.zeros(len(gains))
        above = gains * secants[top] > 1 + 1e-12
        gain, falling = gains[above], np.minimum.accumulate(secants[top:])
        A = _TABULATED[top:].take(np.searchsorted(-falling, -1 / gain), mode="clip")
        for _ in range(40):
            each = np.outer(A, sizes)
            returned = gain * (self.first_harmonic(each) / sizes @ weights)
            step = (A - returned) / (1 - gain * (self.first_harmonic_slope(each) @ weights))
            A = A - step
            if (abs(step) < 1e-9 * abs(A)).all():
                break
        found[above] = abs(A)
        return found

    def has_other_amplitudes(self, gain: float, A: float) -> bool:
        """Whether a larger wave than this root could live too, as on the further crests of sin."""
        return bool((gain * _secants(self)[_TABULATED > 1.01 * A] > 1).any())

    def forced_amplitudes(self, gain: complex, drive: float) -> Floats:
        """The roots of |A − gain × a₁(A)| = drive, for a wave in step with a drive."""
        secant = _secant_curve(self)
        A = np.r_[0, np.geomspace(1e-4, drive + 4 * abs(gain) + 1, 400)]
        for _ in range(_ZOOMS):  # a weak drive's two roots lie close together, in a dip
            excess = A * abs(1 - gain * secant(A)) - drive
            dips = np.flatnonzero(np.diff(np.sign(np.diff(excess))) > 0)[:3]
            A = np.unique(np.r_[A, np.linspace(A[dips], A[dips + 2], 42).ravel()])
        excess = A * abs(1 - gain * secant(A)) - drive
        at = np.flatnonzero(np.diff(excess > 0))
        return A[at] + (A[at + 1] - A[at]) * excess[at] / (excess[at] - excess[at + 1])

    @property
    def _cosines(self) -> Floats:
        """Half a turn; or a quarter, where that is enough."""
        cosines = _ENDS if self.is_steady else _COSINES
        return cosines[: len(cosines) // 2] if self.is_odd else cosines


@lru_cache(256)
def _secants(saturation: Saturation) -> Floats:
    """a₁(A)/A at the tabulated amplitudes."""
    A = _TABULATED[1:]
    return np.r_[saturation.slope(0.0), saturation.first_harmonic(A) / A]


@lru_cache(16)
def _secant_curve(saturation: Saturation) -> Any:
    from scipy.interpolate import CubicSpline

    return CubicSpline(_TABULATED, _secants(saturation))


# The papers' own neuron.
TANH = Saturation()
amplitude, first_harmonic = TANH.amplitude, TANH.first_harmonic

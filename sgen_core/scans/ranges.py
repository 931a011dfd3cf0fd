"""Over which values a parameter is scanned, unless the user says otherwise."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..models.model import Model
from ..models.parameters import ParameterError
from ..models.wiring import DenseLayer, folded
from .points import SCANNED, value_of

DEPTHS = (3.0, 6.5)  # τ√N/σ: from where the wells are clear to where direct trials grow slow
NEAR_SIZE = 0.2  # how far N may move to keep K/N exactly


@dataclass(frozen=True)
class Span:
    low: float
    high: float
    points: int
    log: bool = False

    def values(self, key: str) -> list[float]:
        """Rounded so as to read well, as far as that keeps them apart and evenly spaced."""
        if self.low == self.high:
            raise ParameterError(key, "must be scanned between two different values")
        low, high = sorted([self.low, self.high])
        if self.log and low <= 0:
            raise ParameterError(key, "must stay above 0 to be spaced by equal ratios (log)")
        exact = (np.geomspace if self.log else np.linspace)(low, high, self.points)
        if SCANNED[key].number is int:
            return sorted({round(value) for value in exact.tolist()})
        finest = np.min(np.diff(exact) / np.maximum(abs(exact[1:]), abs(exact[:-1])), initial=1)
        digits = max(3, math.ceil(1 - math.log10(max(finest, 1e-13))))
        inner = (round(float(f"{value:.{digits}g}"), 15) + 0.0 for value in exact[1:-1])
        return sorted({float(low), *inner, float(high)})


SPANS = {
    "N": Span(20, 2000, 8, log=True),
    "alpha": Span(1, 40, 12, log=True),
    "gamma": Span(1, 128, 12, log=True),
    "phi": Span(-0.9, 0.9, 13),
    "sigma": Span(0.003, 0.3, 9, log=True),
    "gain": Span(0.6, 3, 13),
    "tau": Span(0.01, 0.3, 9, log=True),
    "bias": Span(-2, 2, 17),
    "drive": Span(0.01, 3, 12, log=True),
    "seed": Span(1, 12, 12),
}
RING_SIZES = Span(16, 512, 8, log=True)  # a sweep costs N times as much as a step
FAR_GAINS = Span(0.6, 12, 16, log=True)
TRAINED_GAINS = Span(0.6, 1.3, 15)  # beyond these, a net is where it was taught nothing
FAR_LOOKING = ("lyapunov", "orbit", "dimension", "persistence")  # chaos lies far above onset
FOLDING_GAIN = 100  # one mode under sin turns chaotic only near 30
OF_ESCAPES = ("escape", "passage")


def scannable(model: Model) -> list[str]:
    """The model's parameters that are numbers."""
    has_onset = math.isfinite(model.beta_c)
    return [
        key
        for key in [*model.link_keys(), "tau"]
        if SCANNED[key].number and not SCANNED[key].words
        if key != "per_unit"  # most of its values do not divide the modes
        if (has_onset or key not in ("gain", "tau")) and getattr(model, key, None) != ()
    ]


def usual_span(model: Model, key: str, measure: str = "", mode: int = 1) -> Span:
    """It does not depend on the parameter's own value, so that its slider moves only a mark."""
    if measure in OF_ESCAPES and key in ("tau", "gain", "beta", "sigma", "N") and model.sigma:
        return _by_depth(model, key)
    if key == "beta":
        gains, onset = usual_span(model, "gain", measure), model.beta_c
        onset = onset if math.isfinite(onset) else 2 / model.N
        return replace(gains, low=_short(gains.low * onset), high=_short(gains.high * onset))
    if key == "gain" and isinstance(model.wiring, DenseLayer):
        return TRAINED_GAINS
    if key == "gain" and measure in FAR_LOOKING:
        return FAR_GAINS if model.transfer != "sin" else replace(FAR_GAINS, high=FOLDING_GAIN)
    if key == "N" and (model.is_ring or not hasattr(model, "K")):
        return RING_SIZES
    if key == "K":
        return Span(1, max(model.N // 2, 2), 16)
    if key == "drive_k":
        return _about_the_rhythm(model)
    if key in ("R", "out"):
        others = [abs(one) for i, one in enumerate(getattr(model, key), 1) if i != mode]
        middle = max(others, default=1) or 1
        return Span(_short(0.4 * middle), _short(1.6 * middle), 13)
    parameter, present = SCANNED[key], value_of(model, key, mode)
    low, high = parameter.slider or (parameter.low, max(2 * present, 1))
    return SPANS.get(key, Span(low, high, 11))


def holding_shape(model: Model, sizes: list[float]) -> list[float]:
    """Each inner N moved a little, where that lets K/N stay exactly as it is."""
    step = model.N // math.gcd(model.N, *getattr(model, "K", ()))
    moved = [step * round(N / step) for N in sizes]
    kept = [m if abs(m - N) <= NEAR_SIZE * N else N for m, N in zip(moved, sizes, strict=True)]
    kept[0], kept[-1] = sizes[0], sizes[-1]
    return kept if kept == sorted(set(kept)) else sizes


def _about_the_rhythm(model: Model) -> Span:
    """A drive captures a line's wave only from close by. In a ring it counts sweeps."""
    if model.is_ring or not model.resonances:
        return Span(0, model.N / 2, 26)
    own = float(
        folded(max(model.exact_resonances, key=lambda one: one.response).wave_number, model.N)
    )
    reach = _short(min(max(0.6 * model.drive, 0.02), 2), 1)
    middle = round(own, 2)
    return Span(round(max(middle - reach, 0), 6), round(middle + reach, 6), 25)


def _by_depth(model: Model, key: str) -> Span:
    """An escape's time is exponential in (τ√N/σ)², so only a narrow range can be measured."""
    tau, noise = max(model.gain - 1, 1e-6), model.sigma / math.sqrt(model.N)
    if key in ("sigma", "N"):
        shares = [depth * noise / tau for depth in DEPTHS]  # of the present depth
        ends = [model.sigma / s if key == "sigma" else model.N * s**2 for s in shares]
        parameter = SCANNED[key]
        low, high = sorted(min(max(_short(end), parameter.low), parameter.high) for end in ends)
    else:
        low, high = (_short(depth * noise, 2) + (key != "tau") for depth in DEPTHS)
        unit = model.beta_c if key == "beta" else 1
        low, high = _short(low * unit, 8), _short(high * unit, 8)
    return Span(low, high, 8)


def _short(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")

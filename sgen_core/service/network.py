"""A ring's units together, Lyapunov exponents and the regime map, within the page's budgets."""

from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter

import numpy as np

from ..analysis.signals import autocorrelation
from ..analysis.spectrum import Spectrum
from ..arrays import Floats, Integers
from ..dynamics.tangent import lap_samples
from ..models.model import Model
from ..models.wiring import Ring
from ..studies import units
from ..studies.exponents import BLOCKS, Lyapunov, Motion, exponents_from, lap_cost
from ..studies.regimes import RANGES, RegimeMap, Side, possible_sides, regime_study
from ..studies.simulation import Simulation
from ..studies.study import Study
from ..theory.orbit import predict, row_amplitudes
from .budget import Progress, advance, affordable
from .cache import cached, cached_locally
from .looks import Look, settled

__all__ = ["RANGES", "Motion", "RegimeMap", "Side", "possible_sides"]

WINDOW_UNITS, WINDOW_SWEEPS = 96, 64
SHOWN_UNITS, MOST_AVERAGED = 5, 512
LAGS = 300
STAGES = (1024, 4096, 16_384)  # laps; each is measured afresh
STAGE_BUDGET = 3e8


def _trajectory(model: Model, preview: bool = False) -> Simulation:
    start = settled(model, preview)
    return Simulation(model, initial=start.state)


def _record(look: Look, sweeps: int, chosen: Integers | None) -> Floats:
    run = _trajectory(look.model, look.preview).advance(sweeps, chosen)
    return run.output if look.before_noise else run.series


def window(look: Look) -> Integers:
    """The stretch of the ring that pictures show. It holds the chosen unit."""
    count = min(WINDOW_UNITS, look.model.N + 1)
    first = min(look.unit // count * count, look.model.N + 1 - count)
    return np.arange(first, first + count)


@cached_locally
def matrix(look: Look) -> Floats:
    wiring = look.model.wiring
    assert isinstance(wiring, Ring)
    return wiring.block(window(look))


@cached_locally
def history(look: Look) -> Floats:
    return _record(look, affordable(look.model, 2e8, 16, WINDOW_SWEEPS), window(look))


@cached_locally
def loops(look: Look) -> tuple[tuple[int, ...], Floats]:
    """A few units from the chosen one on, and their series as columns."""
    chosen = units.varied_units(look.model, look.unit, SHOWN_UNITS)
    sweeps = affordable(look.model, 4e6 if look.preview else 2e8, 128, 2000)
    return chosen, _record(look, sweeps, np.array(chosen))


@cached_locally
def spatial_spectrum(look: Look) -> tuple[Spectrum, float]:
    """Of the chosen unit's prototype alone, where there are several; and its strongest line."""
    model = look.model
    states = _record(look, 2 if look.preview else 16, None)
    spectrum = units.spatial_spectrum(states * units.kin(model, look.unit))
    return spectrum, units.spatial_peak(spectrum)


def _many_units(look: Look) -> tuple[Integers, Floats]:
    chosen = np.unique(np.linspace(0, look.model.N, MOST_AVERAGED).round().astype(int))
    chosen = np.r_[look.unit, chosen]
    return chosen[1:], _record(look, affordable(look.model, 2e8, 128, 2048), chosen)


@cached_locally
def correlations(look: Look) -> tuple[Floats, Floats]:
    """The chosen unit's autocorrelation, and the mean over the units."""
    _, series = _many_units(look)
    lags = min(LAGS, len(series) // 2)
    return autocorrelation(series[:, :1], lags), autocorrelation(series[:, 1:], lags)


@dataclass(frozen=True)
class Amplitudes:
    R: Floats
    measured: Floats
    predicted: Floats  # 0 where a unit's prototype has no mode above onset


@cached_locally
def amplitudes(look: Look) -> Amplitudes:
    model = look.model
    chosen, output = _many_units(replace(look, before_noise=True))
    survivors = predict(model).survivors
    predicted = sum((row_amplitudes(model, mode) for mode in survivors), np.zeros(model.N + 1))
    measured = units.field_amplitudes(output[:, 1:])
    return Amplitudes(units.row_sizes(model)[chosen], measured, predicted[chosen])


def _exponents(model: Model, laps: int, count: int) -> Lyapunov:
    return exponents_from(_trajectory(model), laps, count, bool(settled(model, False).settled))


def _stages(model: Model, count: int) -> list[int]:
    affordable(model, 0, 2 * BLOCKS * (1 + count) * lap_samples(model), 1)
    most = max(BLOCKS, int(STAGE_BUDGET / (1.25 * (1 + count) * lap_cost(model))))
    return sorted({min(laps, most) for laps in STAGES})


def exponents(model: Model, count: int) -> Progress[Lyapunov]:
    """Ever longer runs; the answer is the longest so far."""
    tasks = [partial(_exponents, model, laps, count) for laps in _stages(model, count)]
    return advance(Study(tasks, itemgetter(-1)))


@cached
def quick_exponent(model: Model) -> Lyapunov:
    return _exponents(model, _stages(model, 1)[:2][-1], 1)


def regimes(model: Model, across: str, up: str) -> Progress[RegimeMap]:
    return advance(regime_study(model, across, up))

"""One escape followed all the way: from the first mode's well, over the saddle, into the other."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.perceptron import Perceptron
from ..models.wiring import waves
from ..theory.orbit import amplitude
from .simulation import Simulation

STEPS_PER_BLOCK = 1 << 16
LEAD = 0.8  # a mode is in its well while it leads the other by this share of the well's amplitude
KEPT = 1200  # readings of the whole run, and of the passage


@dataclass(frozen=True)
class Crossing:
    """Amplitudes are those of the field, read every N steps, with a row for each mode."""

    time: Floats
    amplitudes: Floats
    passage: Floats | None  # the amplitudes from leaving the first well to reaching the second
    left: int | None  # the step at which it was last in the first well
    arrived: int | None
    resting: float  # the first mode's RMS amplitude while it led


def crossing(model: Perceptron, trial: int, max_steps: int) -> Crossing:
    """The escape study's trial of that number, run until a little after it has arrived."""
    well = amplitude(model.gain)
    simulation = Simulation(model.replace(start=1), trial=trial)
    blocks = [_amplitudes(model, simulation.state)]
    laps = math.ceil(STEPS_PER_BLOCK / model.N)
    while simulation.time < max_steps and not _leads(blocks[-1], 1, well).any():
        blocks.append(_amplitudes(model, simulation.advance(laps * model.N).series))
    path = np.hstack(blocks)
    arrivals = np.flatnonzero(_leads(path, 1, well))
    if not len(arrivals):
        return Crossing(*_timed(model, path), None, None, None, _resting(path))
    arrived = int(arrivals[0])
    left = int(np.flatnonzero(_leads(path[:, :arrived], 0, well)).max(initial=0))
    end = arrived + arrived // 4 + 2
    if end > path.shape[1]:
        more = simulation.advance((end - path.shape[1]) * model.N).series
        path = np.hstack([path, _amplitudes(model, more)])
    passage, steps = _thinned(path[:, left : arrived + 1]), (left * model.N, arrived * model.N)
    return Crossing(*_timed(model, path[:, :end]), passage, *steps, _resting(path[:, : left + 1]))


def _amplitudes(model: Perceptron, series: Floats) -> Floats:
    """β R |Σ S exp(2πiKj/N)| over each lap of N steps."""
    basis = np.ascontiguousarray(waves(model.line.K, model.N, np.arange(model.N)).T)
    sums = (series.reshape(-1, model.N) @ basis.view(float)).view(complex)
    return (model.beta * abs(model.line.coefficient * sums)).T


def _leads(path: Floats, mode: int, well: float) -> np.ndarray:
    return path[mode] - path[1 - mode] > LEAD * well


def _resting(path: Floats) -> float:
    return math.sqrt(np.mean(path[0, path[0] > path[1]] ** 2))


def _thinned(values: Floats) -> Floats:
    count = values.shape[-1]
    return values[..., np.linspace(0, count - 1, min(count, KEPT)).round().astype(int)]


def _timed(model: Perceptron, path: Floats) -> tuple[Floats, Floats]:
    return _thinned(model.N * np.arange(path.shape[1], dtype=float)), _thinned(path)

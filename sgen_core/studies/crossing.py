"""One escape followed all the way: from the first mode's well, over the saddle, into the other."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Band, Chart, Colour, Curve, Drawn, Image, Points, Trace, View
from ..models.perceptron import Perceptron
from ..models.wiring import waves
from ..notation import format_number
from ..theory.amplitude_map import SADDLE, WELL, potential
from ..theory.saturation import amplitude
from .simulation import Simulation

STEPS_PER_BLOCK = 1 << 16
LEAD = 0.8  # a mode is in its well while it leads the other by this share of the well's amplitude
LONGEST_WAIT = 16_000_000  # steps
REACH = 3.0  # of the axes, in the potential's units; a well is at 2
KEPT = 1200  # readings of the whole run, and of the passage


@dataclass(frozen=True)
class Crossing(Drawn):
    """Amplitudes are those of the field, read every N steps, with a row for each mode."""

    model: Perceptron
    time: Floats
    amplitudes: Floats
    passage: Floats | None  # the amplitudes from leaving the first well to reaching the second
    left: int | None  # the step at which it was last in the first well
    arrived: int | None
    resting: float  # the first mode's RMS amplitude while it led

    def view(self) -> View:
        rows = [("Amplitude in the first well", format_number(self.resting, 3))]
        note = "The shading is the landscape that the two amplitudes move in."
        if self.left is None or self.arrived is None:
            note = f"It was still in its well after {format_number(self.time[-1], 2)} steps."
        else:
            rows.append(("Wait (steps)", f"{self.left:,}"))
            rows.append(("Passage between the wells (steps)", f"{self.arrived - self.left:,}"))
        charts = [_in_time(self, self.model.K), _over_the_potential(self, self.model.gain - 1)]
        return View(charts, rows, note, arrangement="row", columns=("Measured",))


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
        return Crossing(model, *_timed(model, path), None, None, None, _resting(path))
    arrived = int(arrivals[0])
    left = int(np.flatnonzero(_leads(path[:, :arrived], 0, well)).max(initial=0))
    end = arrived + arrived // 4 + 2
    if end > path.shape[1]:
        more = simulation.advance((end - path.shape[1]) * model.N).series
        path = np.hstack([path, _amplitudes(model, more)])
    passage, steps = _thinned(path[:, left : arrived + 1]), (left * model.N, arrived * model.N)
    return Crossing(
        model, *_timed(model, path[:, :end]), passage, *steps, _resting(path[:, : left + 1])
    )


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


def _in_time(crossing: Crossing, K: tuple[int, ...]) -> Chart:
    traces: list[Trace] = [
        Curve(crossing.time, amplitudes, f"K = {K[mode]}", Colour.nth(mode), width=1)
        for mode, amplitudes in enumerate(crossing.amplitudes)
    ]
    if crossing.left is not None and crossing.arrived is not None:
        traces.insert(0, Band(crossing.left, crossing.arrived, colour=Colour.FOURTH))
    return Chart(Axis("time (steps)"), Axis("amplitude A"), traces)


def _over_the_potential(crossing: Crossing, tau: float) -> Chart:
    unit = math.sqrt(tau)
    reach = max(REACH, 1.05 * crossing.amplitudes.max() / unit)
    grid = np.linspace(0, reach, 90)
    height = potential(*np.meshgrid(grid, grid))
    x, y = crossing.amplitudes / unit
    traces: list[Trace] = [
        Image(grid, grid, np.where(height < 0.1, height, np.nan), "", range=(-1, 0), contours=True),
        Curve(x, y, width=0.4),
    ]
    if crossing.passage is not None:
        x, y = crossing.passage / unit
        traces.append(Curve(x, y, "passage", Colour.FOURTH, width=2.4))
    traces += [
        Points([WELL, 0], [0, WELL], "wells", Colour.THEORY),
        Points([SADDLE], [SADDLE], "saddle", Colour.THEORY, hollow=True),
    ]
    first, second = (Axis(f"A_{mode}/√τ", (-0.08, reach)) for mode in (1, 2))
    return Chart(first, second, traces, square=True, size=1.25)

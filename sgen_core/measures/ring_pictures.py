"""Pictures of a ring's units together: their weights, their waves and their loops."""

import numpy as np

from ..arrays import Floats, Integers
from ..charts import Axis, Chart, Colour, Image, View
from ..charts.series import dots, lag_title
from ..models.model import Model
from ..models.wiring import Ring
from ..studies.observation import Observation
from ..studies.units import varied_units
from .portraits import span

WINDOW_UNITS, WINDOW_SWEEPS = 96, 64
LOOP_UNITS, LOOP_SWEEPS = 5, 2000


def window(model: Model, unit: int) -> Integers:
    """The stretch of the ring that pictures show. It holds the watched unit."""
    count = min(WINDOW_UNITS, model.N + 1)
    first = min(unit // count * count, model.N + 1 - count)
    return np.arange(first, first + count)


def loop_units(seen: Observation) -> tuple[int, ...]:
    return varied_units(seen.model, seen.watched, LOOP_UNITS)


def loop_sweeps(seen: Observation) -> int:
    return min(seen.samples, LOOP_SWEEPS)


def matrix(seen: Observation) -> View:
    units, wiring = window(seen.model, seen.watched), seen.model.wiring
    assert isinstance(wiring, Ring)
    J = wiring.block(units)
    # Many modes add up next to the diagonal, which would leave the rest too pale to see.
    reach = float(np.quantile(abs(J), 0.98)) or 1.0
    image = Image(units + 1, units + 1, J, "J_ij", range=(-reach, reach), diverging=True)
    chart = Chart(
        _units_axis("from unit j", units), _units_axis("to unit i", units), [image], square=True
    )
    return View([chart], note=_which_units(seen.model, units))


def spacetime(seen: Observation, signal: str) -> View:
    units = window(seen.model, seen.watched)
    states = _recorded(seen, signal, WINDOW_SWEEPS, units)
    image = Image(units + 1, np.arange(len(states)), states, "S", range=(-1, 1), diverging=True)
    time = Axis("time t (sweeps)", (-0.5, len(states) - 0.5))
    chart = Chart(_units_axis("unit", units), time, [image])
    return View([chart], note=_which_units(seen.model, units))


def loops(seen: Observation, signal: str) -> View:
    """A few units' portraits in one plane."""
    units = loop_units(seen)
    columns = _recorded(seen, signal, loop_sweeps(seen), np.array(units))
    clouds = [
        dots(np.array([x[1:], x[:-1]]), f"unit {unit + 1}", Colour.nth(index))
        for index, (unit, x) in enumerate(zip(units, columns.T, strict=True))
    ]
    across, up = (Axis(lag_title("S", lag), span(seen.model.sigma)) for lag in (0, 1))
    return View([Chart(across, up, clouds, square=True)])


def _recorded(seen: Observation, signal: str, sweeps: int, units: Integers) -> Floats:
    run = seen.simulation().advance(sweeps, units)
    return run.output if signal == "before-noise" else run.series


def _units_axis(title: str, units: Integers) -> Axis:
    return Axis(title, (units[0] + 0.5, units[-1] + 1.5))


def _which_units(model: Model, units: Integers) -> str:
    if len(units) > model.N:
        return ""
    return (
        f"Units {units[0] + 1:,} to {units[-1] + 1:,} of {model.N + 1:,}. "
        "The stretch follows the unit shown."
    )

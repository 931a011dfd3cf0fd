"""Setting a perceptron, or the amplitude map, up for `dynamics.splitting`."""

import math
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..dynamics.lanes import Recipe
from ..dynamics.pushed import PushedLine, PushedMap, System
from ..dynamics.splitting import Guide, Schedule
from ..models.perceptron import Perceptron
from ..theory import amplitude_map, wells
from ..theory.committor import log_committor
from .passages import gains_of
from .starts import start_state

ROWS, COLUMNS = 64, 48
# In decay times of the slowest rival.
SETTLING, WATCHING, LONGEST_CLIMB, PART = 3, 4, 100, 0.03
OVERSHOOT = (
    0.5826  # a walk that is looked at now and then meets an edge this many steps further out
)


class Course(NamedTuple):
    system: System
    guide: Guide
    schedule: Schedule
    start: Floats


class Slope(NamedTuple):
    """The way from the well to one rival."""

    home: float
    spacing: tuple[float, float]
    log_q: Floats


@lru_cache(8)
def line_course(model: Perceptron, lead: float) -> Course:
    start = start_state(model.replace(start=1))
    recipe, (first, *rivals) = Recipe.of(model, model.line, start), gains_of(model)
    scale = model.beta * np.array(model.R)

    @cache
    def slope(gain: float, ratio: float) -> Slope:
        gains, heat = (first, gain), wells.temperature(model.N, model.sigma, (first + gain) / 2)
        (well,), _ = wells.valley((max(gains), 1), np.zeros(1))

        def energy(x: Floats, y: Floats) -> Floats:
            return wells.potential(x, y, gains) / heat - np.log(x * y)  # the phases' entropy

        width = math.sqrt(heat * gain / wells.rival_decay(gains))
        home = width * math.sqrt(1 + 2 * math.log(len(rivals)))
        return _slope(energy, well, ratio, width, home, math.sqrt(4 * heat * gain))

    slopes = list(map(slope, rivals, lead * scale[1:] / scale[0]))
    lap = 2 * min(wells.rival_decay((first, gain)) for gain in rivals)
    parts = min(math.ceil(2 * (first - 1) / PART), max(1, model.N // 4))
    cuts = np.linspace(0, model.N, parts + 1).astype(np.int64)
    system = PushedLine(cuts, lead, model.sigma, recipe.gaussian, recipe.basis, recipe.coupling)
    strength = 2 * wells.temperature(model.N, model.sigma, 1) * np.array([first, *rivals])
    state = np.concatenate([recipe.start_sums.real, recipe.start_sums.imag, start])
    return Course(system, _guide(scale, strength, slopes), _schedule(lap), state)


@lru_cache(8)
def map_course(tau: float, variance: float) -> Course:
    heat, steps = variance / (2 * tau), math.ceil(PART / tau)
    energy = partial(_map_energy, heat)
    width, stride = math.sqrt(heat), math.sqrt(variance * steps)
    slope = _slope(energy, amplitude_map.WELL, 1, width, width, stride)
    system = PushedMap(np.array([0, steps]), 1.0, math.sqrt(variance), tau)
    guide = _guide(np.ones(2), np.full(2, variance), [slope])
    return Course(system, guide, _schedule(tau * steps), np.array([amplitude_map.WELL, 0, 0, 0]))


def _map_energy(heat: float, x: Floats, y: Floats) -> Floats:
    return amplitude_map.potential(x, y) / heat


def _slope(
    energy: Callable[[Floats, Floats], Floats],
    well: float,
    ratio: float,
    width: float,
    home: float,
    stride: float,
) -> Slope:
    """`width` is the rival's spread in the well, and `stride` how far noise moves it in a lap."""
    spacing = (well + 3 * width) / ROWS, (0.8 * well + 2 * width) / COLUMNS
    x, y = np.meshgrid(
        (np.arange(ROWS) + 0.5) * spacing[0], home + np.arange(COLUMNS) * spacing[1], indexing="ij"
    )
    escaped = y >= ratio * x
    gap = OVERSHOOT * stride + spacing[1] / 2
    return Slope(home, spacing, log_committor(energy(x, y), spacing, escaped, gap))


def _guide(scale: Floats, strength: Floats, slopes: list[Slope]) -> Guide:
    return Guide(scale, strength, *map(np.array, zip(*slopes, strict=True)))


def _schedule(lap: float) -> Schedule:
    """`lap` is in decay times. A delay line remembers a whole lap, however fast the decay."""
    return Schedule(
        *(math.ceil(time / min(lap, 0.5)) for time in (SETTLING, WATCHING, LONGEST_CLIMB))
    )

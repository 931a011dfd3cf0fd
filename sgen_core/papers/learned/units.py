"""How many hidden units it takes to follow a loop, a torus and chaos."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...analysis.fits import mean_of
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Points
from ...learning.pupil import one_step_spell, tracking_spell
from ...learning.samples import Samples
from ...learning.search import DOUBTS, FIRST_CALM
from ...models.streams import Stream, random_stream
from ...studies.specimens import generated, lorenz
from ..figure import Figure, Outcome, Plan, by_cell, own_seed
from ..verdict import Claim, Measurement

SAMPLES, WINDOW, NOISE = 1500, 16, 0.02
UNITS = (1, 2, 3, 4, 6)
LOOP = "N=50&K=7&phi=0.123&gain=1.5"
TORUS = "arch=two-layer&N=200&K=53,17&phi=0.31,0.1352&out=1,0.7&gain=1.5"


class Motion(NamedTuple):
    series: Callable[[int, int], Floats]  # from the length and a seed
    horizon: int  # the steps that must be forecast
    claim: Claim


MOTIONS = {
    "a loop": Motion(partial(generated, LOOP), 150, Claim.below(1.5)),
    "a torus": Motion(partial(generated, TORUS), 150, Claim.below(2.5)),
    "Lorenz's chaos": Motion(partial(lorenz, interval=0.05), 22, Claim.below(3.5)),
}


class Attempt(NamedTuple):
    misfit: float
    follows: bool


def attempt(motion: str, hidden: int, seed: int) -> Attempt:
    x = MOTIONS[motion].series(SAMPLES, seed)
    samples = Samples.of(random_stream(seed, Stream.NOISE).normal(x, NOISE * x.std()))
    spell = one_step_spell(samples, WINDOW, hidden, FIRST_CALM, 30, seed)
    loops = [spell.loop]
    for doubt in DOUBTS[:2]:
        spell = tracking_spell(samples, spell.pupil, doubt, 1, 16)
        loops.append(spell.loop)
    best = max(loops, key=lambda loop: loop.merit)
    return Attempt(
        best.misfit, best.is_faithful and best.forecasts.horizon >= MOTIONS[motion].horizon
    )


def build(seed: int, full: bool) -> Plan:
    repeats = range(30 if full else 6)
    cells = [(motion, hidden, k) for k in repeats for motion in MOTIONS for hidden in UNITS]
    tasks = [partial(attempt, motion, hidden, own_seed(seed, k)) for motion, hidden, k in cells]
    reduce = partial(_outcome, [(motion, hidden) for motion, hidden, _ in cells])
    return Plan(tasks, reduce, steps=1e6 * len(tasks), seconds=0.1 * len(tasks))


def _outcome(cells: list[tuple[str, int]], results: list[Attempt]) -> Outcome:
    found = by_cell(cells, results)
    measurements, misfits, shares = [], [], []
    for k, (motion, one) in enumerate(MOTIONS.items()):
        own = {hidden: found[motion, hidden] for hidden in UNITS if (motion, hidden) in found}
        # A repeat in which no size follows counts as needing one more than the most.
        fewest = [
            next(
                (hidden for hidden, a in zip(UNITS, repeat, strict=True) if a.follows),
                UNITS[-1] + 1,
            )
            for repeat in zip(*(own.get(hidden, []) for hidden in UNITS), strict=False)
        ]
        estimate = mean_of(fewest) if len(fewest) > 2 else None
        measurements.append(Measurement(f"Fewest units for {motion}", estimate, one.claim))
        points = partial(Points, list(own), name=motion, colour=Colour.nth(k), joined=True)
        misfits.append(points([np.median([a.misfit for a in tried]) for tried in own.values()]))
        shares.append(points([np.mean([a.follows for a in tried]) for tried in own.values()]))
    across = Axis("hidden units", (0.5, UNITS[-1] + 0.5))
    charts = [
        Chart(across, Axis("share of fits that follow", (-0.05, 1.05)), shares),
        Chart(across, Axis("misfit of the portraits", (0, 1.05)), misfits),
    ]
    return Outcome(charts, measurements)


HIDDEN_UNITS = Figure(
    "learned-units",
    "How many hidden units it takes",
    claim="As many hidden units as the series has dimensions, rounded up, are enough to follow it: "
    "one for a loop, two for a torus, and three for Lorenz's chaos.",
    method=(
        f"Networks with a window of {WINDOW} learn {SAMPLES:,} samples with {NOISE:.0%} noise: "
        "a perceptron's loop, a two-layer network's torus, and Lorenz's x, whose dimension is "
        "2.06. A fit follows the series if its closed loop is faithful, and forecasts 150 steps of "
        "the loop or the torus, or one Lyapunov time of the chaos."
    ),
    remarks=(
        "The first paper advises choosing, from the series' dimension, an architecture that is "
        "able to generate it. It trains no network; this figure does.",
        "The count is enough, but it is not always needed. A fit is followed for 5,000 steps, and "
        "one with free weights and biases can last so long with a unit fewer.",
        "To follow is not to be precise: sg.train takes dozens of units for its longest forecasts.",
    ),
    link="arch=trained",
    looking="panels=portrait,dimension,lyapunov",
    build=build,
)

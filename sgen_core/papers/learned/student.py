"""Learning is not predicting: a student perceptron, on a loop and on chaos."""

import math
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from ...analysis.fits import mean_of, share_of
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Curve, Mark, Trace
from ...learning.student import RATE, school
from ...models.links import to_link
from ...models.perceptron import RandomPerceptron
from ...models.streams import Stream, random_stream
from ...studies.exponents import lyapunov
from ..figure import Figure, Outcome, Plan, by_cell
from ..verdict import Claim, Measurement

N, LAPS, AHEAD, OFF = 50, 3000, 20_000, 0.3
TIMES = np.geomspace(N, LAPS * N, 30).astype(int).tolist()
LEADS = np.unique(np.geomspace(1, AHEAD, 60).astype(int))
TEACHERS = {"on a loop": ("tanh", 1.5), "in chaos": ("sin", 4.0)}
LEARNED = 0.99  # an overlap
NEUTRAL, CHAOTIC = 0.001, 0.003  # exponents, a step
DIGITS = 16 * math.log(10)  # the Lyapunov times in which rounding grows to 1


class Lesson(NamedTuple):
    overlaps: Floats
    worst_misses: Floats  # up to each of the leads
    horizon: int
    exponent: float

    @property
    def has_learned(self) -> bool:
        return bool(self.overlaps[-1] > LEARNED)


def teacher_of(kind: str, seed: int) -> RandomPerceptron:
    transfer, gain = TEACHERS[kind]
    return RandomPerceptron(N=N, transfer=transfer, gain=gain, seed=seed)


def lesson(kind: str, seed: int, index: int) -> Lesson:
    """Teachers are drawn until one moves in the way that is wanted."""
    for draw in count():
        drawn = random_stream(seed, Stream.DISORDER, index, draw).integers(2**32)
        teacher = teacher_of(kind, int(drawn))
        exponent = lyapunov(teacher, 200 * N, transient=100 * N).value
        if exponent > CHAOTIC if kind == "in chaos" else abs(exponent) < NEUTRAL:
            break
    found = school(teacher, TIMES, AHEAD)
    worst = np.maximum.accumulate(found.misses)
    return Lesson(found.overlaps, worst[LEADS - 1], int(np.sum(worst < OFF)), exponent)


def build(seed: int, full: bool) -> Plan:
    cells = [(kind, index) for index in range(500 if full else 60) for kind in TEACHERS]
    tasks = [partial(lesson, kind, seed, index) for kind, index in cells]
    reduce = partial(_outcome, [kind for kind, _ in cells])
    return Plan(tasks, reduce, steps=2 * LAPS * N * len(tasks), seconds=0.02 * len(tasks))


def _outcome(kinds: list[str], results: list[Lesson]) -> Outcome:
    found = by_cell(kinds, results)
    loop, chaos = (found.get(kind, []) for kind in TEACHERS)

    def mean(name: str, values: list[float], claim: Claim | None = None) -> Measurement:
        return Measurement(name, mean_of(values) if len(values) > 3 else None, claim)

    def learned(name: str, own: list[Lesson], claim: Claim) -> Measurement:
        share = share_of([one.has_learned for one in own]) if own else None
        return Measurement(name, share, claim)

    exact = [one for one in chaos if one.has_learned]
    measurements = [
        learned("Share who learn the weights, on a loop", loop, Claim.below(0.5)),
        learned("Share who learn them, in chaos", chaos, Claim.above(0.5)),
        mean("Steps forecast on a loop", [one.horizon for one in loop], Claim.above(5000)),
        mean(
            "Steps forecast in chaos, once learned", [e.horizon for e in exact], Claim.below(5000)
        ),
        mean(
            "The same, in Lyapunov times",
            [one.horizon * one.exponent for one in exact],
            Claim.below(round(DIGITS)),
        ),
        mean("Overlap on a loop", [one.overlaps[-1] for one in loop]),
    ]
    learning: list[Trace] = []
    predicting: list[Trace] = [Mark(OFF, "", Colour.MUTED, horizontal=True)]
    for k, (kind, own) in enumerate(found.items()):
        overlaps = np.median([one.overlaps for one in own], axis=0)
        misses = np.median([one.worst_misses for one in own], axis=0)
        learning.append(Curve(TIMES, overlaps, kind, Colour.nth(k)))
        predicting.append(Curve(LEADS, np.maximum(misses, 1e-16), kind, Colour.nth(k)))
    charts = [
        Chart(Axis("steps of learning", log=True), Axis("overlap", (0, 1.05)), learning),
        Chart(Axis("steps ahead", log=True), Axis("largest miss so far", log=True), predicting),
    ]
    lasting = sum(one.horizon == AHEAD for one in loop)
    finding = f"On a loop, {lasting} of {len(loop)} students are still right after {AHEAD:,} steps."
    return Outcome(charts, measurements, [finding])


STUDENT = Figure(
    "learned-student",
    "Learning is not predicting",
    claim="A student forecasts a loop without learning its teacher's weights, and learns a chaotic "
    "teacher's weights without forecasting far.",
    method=(
        f"The teachers have N = {N} random weights: tanh at gain 1.5 on a loop, and sin "
        f"at gain 4, where λ is above {CHAOTIC} a step, in chaos. Each student starts at zero, and "
        f"follows the gradient of its squared miss at the rate {RATE}/(βN) for {LAPS:,} N steps. "
        f"Then its loop is closed, until it is off by {OFF} or for {AHEAD:,} steps. The overlap is "
        f"the cosine between the two weight vectors, and above {LEARNED} they count as learned. "
        "The curves are medians."
    ),
    remarks=(
        "The claim is Freking, Kinzel and Kanter's, in “Learning and predicting time series by "
        "neural networks”. The bounds that test it were chosen here.",
        "A loop shows the student only a few of the N directions in its window, and the weights "
        "along the others stay at zero. Chaos shows them all. But it also multiplies the smallest "
        f"error, so that even 16 right digits last only {DIGITS:.0f} Lyapunov times.",
        "Under sin the descent can end in a false minimum. Such students forecast nothing.",
    ),
    link=to_link(teacher_of("in chaos", 4)),
    looking="panels=portrait,spectrum,lyapunov",
    build=build,
)

"""The bit generator, f = sign: how long its cycles are, and its staircase of frequencies."""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import LineFit, fit_power_law, share_of
from ...analysis.survival import WaitingTimes
from ...charts import Axis, Chart, Points, Trace
from ...models.links import to_link
from ...models.model import Model
from ...models.perceptron import Perceptron, RandomPerceptron
from ...studies.cycles import find_cycle
from ...studies.simulation import Simulation
from ..chaos.samples import seeds
from ..drawing import measured, power_law, theory
from ..figure import Figure, Outcome, Plan, by_cell
from ..verdict import Claim, Measurement

SIZES = (16, 32, 64, 128, 256)
LONGEST, BATCH = 1 << 16, 20
ONE_MODE = Perceptron(N=50, K=(17,), transfer="sign")
PHASES = np.linspace(0, 0.5, 101).round(3).tolist()


def generator(N: int, seed: int) -> Model:
    return RandomPerceptron(N=N, transfer="sign", seed=seed)


def lengths(N: int, chosen: tuple[int, ...]) -> list[int]:
    """LONGEST stands for any that is longer, which leaves the median as it is."""
    cycles = (find_cycle(Simulation(generator(N, seed)), LONGEST) for seed in chosen)
    return [cycle.length if cycle else LONGEST for cycle in cycles]


def frequencies(seed: int) -> list[Fraction | None]:
    models = (ONE_MODE.replace(phi=phi, seed=seed) for phi in PHASES)
    cycles = (find_cycle(Simulation(model), LONGEST) for model in models)
    return [cycle.frequency if cycle else None for cycle in cycles]


def build(seed: int, full: bool) -> Plan:
    sizes, samples = ((*SIZES, 512), 1000) if full else (SIZES, 160)
    drawn = {N: seeds(seed, samples, N) for N in sizes}
    work = [(N, tuple(drawn[N][at : at + BATCH])) for N in sizes for at in range(0, samples, BATCH)]

    def reduce(results: list[Any]) -> Outcome:
        cells = by_cell([N for N, _ in work], results[1:])
        found = {generator(N, drawn[N][0]): np.concatenate(own) for N, own in cells.items()}
        return _outcome(seed, results[0], found)

    tasks: list[partial[Any]] = [partial(frequencies, seed)]
    tasks += [partial(lengths, *one) for one in work]
    steps = samples * sum(N * N for N in sizes)
    return Plan(tasks, reduce, steps, 0.3 + samples * len(sizes) * 0.002 + steps * 6e-8)


def _steepening(small: LineFit | None, large: LineFit | None) -> Estimate | None:
    if small is None or large is None:
        return None
    error = float(np.hypot(small.slope.error, large.slope.error))
    return Estimate(large.slope.value - small.slope.value, error)


def _outcome(seed: int, stairs: list[Fraction | None], found: dict[Model, np.ndarray]) -> Outcome:
    waits = {model: WaitingTimes(own, own >= LONGEST) for model, own in found.items()}
    medians = {model: median for model, one in waits.items() if (median := one.median)}
    N, values = [model.N for model in medians], list(medians.values())
    fit = fit_power_law(N, values)
    ends = fit_power_law(N[:3], values[:3]), fit_power_law(N[2:], values[2:])
    growth: list[Trace] = [*power_law(fit, SIZES), measured(N, values, list(medians), "median")]
    k = np.array([f and ONE_MODE.N * f for f in stairs], float)
    links = [to_link(ONE_MODE.replace(phi=phi, seed=seed)) for phi in PHASES]
    staircase: list[Trace] = [
        theory(PHASES, ONE_MODE.K[0] - np.array(PHASES), "K − φ"),
        Points(PHASES, k, "measured", links=links),
    ]
    level = share_of([a is not None and a == b for a, b in pairwise(stairs)])
    findings = [f"The {len(PHASES)} phases give {len(set(stairs))} different frequencies."]
    if fit:
        last = list(found.values())[-1]
        findings.append(
            f"At N = {N[-1]} the mean length is {last.mean():,.0f} and the longest {last.max():,}."
        )
    return Outcome(
        [
            Chart(Axis("size N", log=True), Axis("cycle length (steps)", log=True), growth),
            Chart(Axis("phase φ"), Axis("wave number of the cycle"), staircase),
        ],
        [
            Measurement("Exponent of N", fit and fit.slope, Claim.below(2)),
            Measurement("Its rise from small N to large", _steepening(*ends), Claim.below(1)),
            Measurement("Share of steps in φ that keep the frequency", level, Claim.above(0.25)),
        ],
        findings,
    )


BITS = Figure(
    "sequels-2",
    "The bit generator",
    claim=(
        "With f = sign the typical cycle grows only as a power of N, among 2ᴺ states (Eisenstein, "
        "Kanter, Kessler and Kinzel, Phys. Rev. Lett. 74, 6, 1995). Its frequency is a staircase."
    ),
    method=(
        "Each length is exact, from a random start with fresh normal weights; a point is their "
        "median. Growth that was exponential would show an exponent that rises in proportion to N. "
        f"The staircase is that of one mode, N = {ONE_MODE.N} and K = {ONE_MODE.K[0]}; a frequency "
        "that moved smoothly would never be the same at two phases."
    ),
    remarks=(
        "The mean is ruled by rare long cycles, so the median is used.",
        "The bounds are chosen here, to tell a power from an exponential and stairs from a slope.",
    ),
    link=to_link(generator(64, 8)),
    looking="panels=weights,cycle,spectrum",
    build=build,
)

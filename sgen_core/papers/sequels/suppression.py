"""Noise drives a random network's units into saturation, and so puts an end to its chaos."""

from functools import partial
from itertools import pairwise

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of, scaled
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...models.dense_network import RandomNetwork
from ...models.links import to_link
from ...studies.exponents import exponents_from
from ...studies.simulation import Simulation
from ...theory.random_network import MeanField, mean_field
from ..chaos.samples import seeds
from ..drawing import measured, theory
from ..figure import Figure, Outcome, Plan, by_cell
from ..verdict import Claim, Measurement

GAINS, NOISES = (2.5, 1.5), (0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.3, 1.6)
SWEEPS = 256
Cell = tuple[float, float]  # β and σ


def network(N: int, beta: float, sigma: float, seed: int = 1) -> RandomNetwork:
    return RandomNetwork(N=N, beta=beta, sigma=sigma, rule="parallel", seed=seed)


def sample(N: int, beta: float, sigma: float, seed: int) -> tuple[float, float]:
    """The exponent, and the variance of the output before noise."""
    simulation = Simulation(network(N, beta, sigma, seed))
    simulation.skip(SWEEPS // 4)
    exponent = exponents_from(simulation, SWEEPS).value
    return exponent, float(simulation.advance(SWEEPS // 4).output.var())


def build(seed: int, full: bool) -> Plan:
    N, count = (1000, 12) if full else (400, 5)
    cells = [(beta, sigma) for beta in GAINS for sigma in NOISES]
    runs = [(*cell, one) for index, cell in enumerate(cells) for one in seeds(seed, count, index)]
    reduce = partial(_outcome, N, runs[0][2], [run[:2] for run in runs])
    steps = len(runs) * 3 * SWEEPS * N
    return Plan([partial(sample, N, *run) for run in runs], reduce, steps, steps * N * 2.5e-10)


def _limit(beta: float, sigma: float) -> MeanField:
    return mean_field(network(2, beta, sigma))


def _crossing(exponents: dict[float, Estimate]) -> Estimate | None:
    """The noise at which λ passes 0, between the two points on either side."""
    for (low, before), (high, after) in pairwise(exponents.items()):
        if before.value > 0 >= after.value:
            fall = (before.value - after.value) / (high - low)
            return Estimate(low + before.value / fall, max(before.error, after.error) / fall)
    return None


def _outcome(N: int, seed: int, cells: list[Cell], results: list[tuple[float, float]]) -> Outcome:
    from scipy.optimize import brentq

    found = {
        cell: [*map(mean_of, zip(*own, strict=True))]
        for cell, own in by_cell(cells, results).items()
    }
    grid = np.linspace(0, NOISES[-1], 33)
    rates: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
    variances: list[Trace] = []
    measurements = []
    for index, beta in enumerate(GAINS):
        exponent, variance = (
            {s: one[k] for (b, s), one in found.items() if b == beta} for k in (0, 1)
        )
        limits, name = [_limit(beta, sigma) for sigma in grid], "" if index else "mean field"
        rates.append(theory(grid, [one.exponent for one in limits], name))
        variances.append(theory(grid, [one.variance for one in limits] - grid**2, name))
        models = [network(N, beta, sigma, seed) for sigma in exponent]
        for traces, own in ((rates, exponent), (variances, variance)):
            traces.append(
                measured(list(own), list(own.values()), models, f"β = {beta}", Colour.nth(index))
            )
        critical = brentq(lambda sigma, beta=beta: _limit(beta, sigma).exponent, 0, NOISES[-1])
        noise, last = NOISES[-1], variance.get(NOISES[-1])
        measurements += [
            Measurement(
                f"Noise that ends the chaos, β = {beta}",
                _crossing(exponent),
                Claim(critical, allowance=N**-0.5, scale=1),
                critical,
            ),
            Measurement(
                f"Exponent at σ = {noise}, β = {beta}",
                exponent.get(noise),
                Claim.below(0),
                limits[-1].exponent,
            ),
            Measurement(
                f"Variance there ÷ the mean field's, β = {beta}",
                last and scaled(last, 1 / (limits[-1].variance - noise**2)),
                Claim(1, allowance=4 / N),
                1,
            ),
        ]
    across = Axis("noise σ", (-0.05, NOISES[-1] + 0.05))
    return Outcome(
        [
            Chart(across, Axis("largest exponent, per sweep"), rates),
            Chart(across, Axis("variance before noise", (0, 1)), variances),
        ],
        measurements,
    )


SUPPRESSION = Figure(
    "sequels-5",
    "Noise suppresses chaos",
    claim=(
        "Enough noise ends a random network's chaos, where mean-field theory says (Molgedey, "
        "Schuchhardt and Schuster, Phys. Rev. Lett. 69, 3717, 1992)."
    ),
    method=(
        "N = 400, or 1,000 at the full effort, under the parallel rule, with new weights for each "
        "run. The exponent is that of two copies with the same noise. In the mean field each field "
        "is Gaussian with variance β²(⟨f²⟩ + σ²), and λ = ½ ln β²⟨f′²⟩."
    ),
    remarks=(
        "The noise is added here to the output, not to the field, and the theory is worked out for "
        "that. It is for large N, so 1/√N is allowed in σ and 4/N in the variance.",
        "The noisy series looks no calmer. What ends is its sensitivity to the start.",
    ),
    link=to_link(network(400, 2.5, 1.3)),
    looking="panels=units,variance,lyapunov",
    build=build,
)

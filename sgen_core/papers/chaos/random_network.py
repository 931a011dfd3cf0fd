"""The fully random network's transition, which the paper takes as its point of departure."""

from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...models.dense_network import RandomNetwork
from ...models.links import to_link
from ...studies.exponents import lyapunov
from ...theory.random_network import mean_field
from ..drawing import measured, theory
from ..figure import Figure, Outcome, Plan, by_cell
from ..verdict import Claim, Measurement
from .samples import measured_onset, seeds

GAINS = (0.5, 0.8, 1.0, 1.1, 1.2, 1.5, 2.0, 3.0)
RULES = ("sequential", "parallel")
Cell = tuple[str, float | None]  # a rule, and β; or None, for the onset


def exponent(N: int, rule: str, beta: float | None, seed: int) -> float:
    """Takes no model, since each would keep its matrix for as long as the plan lives."""
    model = RandomNetwork(N=N, beta=beta or 1, rule=rule, seed=seed)
    return lyapunov(model, 768, transient=400).value if beta else measured_onset(model)


def _limit(beta: float, rule: str) -> float:
    return mean_field(RandomNetwork(beta=beta, rule=rule)).exponent


def plan(seed: int, full: bool) -> Plan:
    N, chosen = (800, seeds(seed, 16)) if full else (500, seeds(seed, 6))
    runs = [(rule, beta, one) for beta in (None, *GAINS) for rule in RULES for one in chosen]
    reduce = partial(_outcome, RandomNetwork(N=N, seed=chosen[0]), [run[:2] for run in runs])
    steps = len(runs) * 2400 * N
    return Plan([partial(exponent, N, *run) for run in runs], reduce, steps, steps * N * 1.1e-10)


def _outcome(model: RandomNetwork, cells: list[Cell], results: list[float]) -> Outcome:
    found: dict[Cell, Estimate] = {
        cell: mean_of(values) for cell, values in by_cell(cells, results).items()
    }
    grid = np.linspace(0.5, 3, 26)
    traces: list[Trace] = [
        Mark(0, colour=Colour.MUTED, horizontal=True),
        theory(grid, [_limit(beta, "parallel") for beta in grid], "mean field, parallel"),
    ]
    measurements = []
    for index, rule in enumerate(RULES):
        done = [beta for beta in GAINS if (rule, beta) in found]
        models = [model.replace(beta=beta, rule=rule) for beta in done]
        values = [found[rule, beta] for beta in done]
        traces.append(measured(done, values, models, rule, Colour.nth(index)))
        onset, limit = Claim(1, allowance=model.N**-0.5), _limit(2, rule)
        measurements += [
            Measurement(f"Onset β, {rule}", found.get((rule, None)), onset),
            Measurement(
                f"Exponent at β = 2, {rule}",
                found.get((rule, 2.0)),
                Claim.above(0),
                limit,
            ),
        ]
    chart = Chart(Axis("gain β", (0.4, 3.1)), Axis("largest exponent, per sweep"), traces)
    return Outcome([chart], measurements)


RANDOM = Figure(
    "chaos-random",
    "The fully random network",
    claim="As β rises, a fully random network passes from rest to chaos.",
    paper="stated in the introduction, after Sompolinsky, Crisanti and Sommers; no figure",
    method=(
        "N = 500, or 800 at the full effort, with weights of variance 1/N. The onset is the β at "
        "which a disturbance of rest stops shrinking. It is 1 for large N, and 1/√N is allowed."
    ),
    remarks=(
        "At finite N a window of ordered motion lies between rest and chaos, so the exponent stays "
        "near zero for a while above β = 1.",
    ),
    link=to_link(RandomNetwork(N=200, beta=2)),
    looking="panels=units,spectrum,lyapunov",
    build=plan,
)

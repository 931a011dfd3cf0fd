"""Prototypes and modes together: the threshold should lie at α²γ ∼ N."""

import math
from functools import partial

from ...models.links import to_link
from ...models.model import Model
from ...models.network import Network
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .alpha import GAIN
from .transition import ALLOWANCE, DEVELOPED, METHOD, ONSET, Findings, Ladders, ladder

CRITERIA = (DEVELOPED, ONSET)


def network(N: int, gamma: int, alpha: int, seed: int) -> Model:
    return Network(N=N, alpha=alpha, gamma=gamma, phases="shared", beta=4 * alpha / N, seed=seed)


def ladders(seed: int, full: bool) -> Ladders:
    N = 1024 if full else 512
    grids = {gamma: ladder(1, 2 + 0.7 * math.sqrt(N / gamma), 1.2) for gamma in (1, 2, 4, 8, 16)}
    return Ladders(partial(network, N), "γ", "α", grids, 32 if full else 12, seed)


def plan(seed: int, full: bool) -> Plan:
    return ladders(seed, full).plan(_outcome)


def _outcome(findings: Findings) -> Outcome:
    chart, fits = findings.scaling(CRITERIA)
    law, N = Claim(-0.5, allowance=ALLOWANCE, scale=1), findings.ladders.model(1, 1).N
    slopes = [
        Measurement(f"Exponent of γ in the threshold α, {criterion.name}", fit and fit.slope, law)
        for criterion, fit in zip(CRITERIA, fits, strict=True)
    ]
    products = ", ".join(
        f"{alpha.value**2 * gamma / N:.2f} at γ = {gamma}"
        for gamma, alpha in findings.thresholds(DEVELOPED).items()
    )
    said = [f"Where {DEVELOPED.name}, α²γ/N is {products}."] if products else []
    return Outcome([findings.rise(), chart], slopes, said)


COMBINED = Figure(
    "chaos-combined",
    "Prototypes and modes together",
    claim="With α prototypes of γ modes each, order lasts while α²γ is below about N.",
    paper="α²γ ≤ O(N), from a signal-to-noise argument; no figure",
    method=(
        "N = 512, or 1,024 at the full effort. Each prototype has its own modes, with R = 1 and "
        f"one φ within ±0.5 for all its rows; {GAIN}. The law makes the threshold in α fall as "
        f"1/√γ. {METHOD}"
    ),
    remarks=(
        "With α = 1 these weights are a Toeplitz matrix, which stays ordered for any γ. So the law "
        "cannot hold down to one prototype.",
    ),
    link=to_link(network(256, 4, 5, 1)),
    looking="panels=units,spectrum,lyapunov",
    build=plan,
)

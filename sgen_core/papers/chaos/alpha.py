"""How many prototypes a network can follow (eq 16)."""

import math

from ...models.links import to_link
from ...models.model import Model
from ...models.network import Network
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .samples import ZERO_EXPONENT
from .transition import (
    BROAD,
    DEVELOPED,
    METHOD,
    ONSET,
    SQUARE_ROOT,
    STRONG,
    WEAK,
    Findings,
    Ladders,
    ladder,
)

CRITERIA = (DEVELOPED, ONSET, BROAD, WEAK, STRONG)
GAIN = "β = 4α/N, twice the onset of a prototype with φ = 0"


def network(N: int, alpha: int, seed: int) -> Model:
    return Network(N=N, alpha=alpha, beta=4 * alpha / N, seed=seed)


def ladders(seed: int, full: bool) -> Ladders:
    sizes = (64, 128, 256, 512, 1024, 2048, 4096) if full else (64, 128, 256, 512)
    grids = {N: ladder(1, 8 + 1.7 * math.sqrt(N), 1.22) for N in sizes}
    return Ladders(network, "N", "α", grids, 32 if full else 24, seed)


def plan(seed: int, full: bool) -> Plan:
    return ladders(seed, full).plan(_outcome)


def _outcome(findings: Findings) -> Outcome:
    chart, fits = findings.scaling(CRITERIA)
    N, grid = max(findings.ladders.grids.items())
    root = min(grid, key=lambda alpha: abs(alpha - math.sqrt(N)))
    slopes = [
        Measurement(f"δ, {criterion.name}", fit and fit.slope, SQUARE_ROOT)
        for criterion, fit in zip(CRITERIA, fits, strict=True)
    ]
    onset = findings.thresholds(ONSET).get(N)
    return Outcome(
        [findings.rise(), chart],
        [
            *slopes,
            Measurement(f"λ at α = 1, N = {N}", findings.exponent(N, 1), ZERO_EXPONENT),
            Measurement(f"λ at α = {root}, N = {N}", findings.exponent(N, root), Claim.above(0)),
        ],
        [f"At N = {N} chaos sets in at α = {onset}, where √N is {N**0.5:.0f}."] if onset else [],
    )


THRESHOLD = Figure(
    "chaos-alpha",
    "The threshold in α",
    claim="Order gives way to chaos when the number of prototypes α reaches about √N.",
    paper="α ∼ N^δ with δ = 1/2 (eq 16), seen in simulations up to N = 1,000; no figure",
    method=f"Prototypes have R = 1, distinct K and φ within ±0.5; {GAIN}. {METHOD}",
    remarks=(
        "The paper gives no criterion, gain or phases. There is no single δ: the change is a "
        "crossover, and each criterion has its own slope. These drift upwards with N, so they are "
        "effective exponents and do not settle the limit.",
        "β must grow with α. At a fixed β, adding prototypes brings the network to rest.",
    ),
    link=to_link(network(256, 8, 1)),
    looking="panels=units,spectrum,lyapunov",
    build=plan,
)

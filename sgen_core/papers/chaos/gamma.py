"""How many modes a row can have (eq 15), which depends on how their phases are drawn."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of
from ...models.links import to_link
from ...models.model import Model
from ...models.network import RowModeNetwork
from ...models.streams import Stream, random_stream
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .transition import (
    BROAD,
    DEVELOPED,
    METHOD,
    ONSET,
    SQUARE_ROOT,
    WEAK,
    Criterion,
    Findings,
    Ladders,
    ladder,
)

PROTOCOL = "The wave numbers are distinct, and β = 4/N, twice the onset of a mode with φ = 0."
UNSTATED = "The paper does not say how the phases are drawn, and that decides the result."


def by_row(N: int, gamma: int, seed: int, phases: str = "by-row", R_spread: float = 0) -> Model:
    K = int(random_stream(seed, Stream.SAMPLING).integers(1, N // 2))
    return RowModeNetwork(
        N=N, K=(K,), gamma=gamma, phases=phases, R_spread=R_spread, beta=4 / N, seed=seed
    )


def wide(N: int, gamma: int, seed: int) -> Model:
    return by_row(N, gamma, seed, "wide")


def shared(N: int, gamma: int, seed: int) -> Model:
    return by_row(N, gamma, seed, "shared", R_spread=0.5)


def ladders(seed: int, full: bool) -> Ladders:
    sizes = (64, 128, 256, 512, 1024, 2048) if full else (64, 128, 256, 512)
    grids = {N: ladder(math.sqrt(N) / 2, N / 2 - 1, 1.3) for N in sizes}
    return Ladders(by_row, "N", "γ", grids, 32 if full else 16, seed)


def plan(seed: int, full: bool) -> Plan:
    return ladders(seed, full).plan(partial(_slopes, (ONSET, BROAD, WEAK, DEVELOPED), SQUARE_ROOT))


def plan_wide(seed: int, full: bool) -> Plan:
    sizes = (64, 128, 256, 512, 1024) if full else (64, 90, 128, 180, 256)
    grids = {N: ladder(N / 8, N / 2 - 1, 1.2) for N in sizes}
    return Ladders(wide, "N", "γ", grids, 16, seed).plan(_between)


def plan_shared(seed: int, full: bool) -> Plan:
    sizes = (64, 128, 256, 512, 1024) if full else (64, 128, 256)
    grids = {N: ladder(2, N / 2 - 1, 2) for N in sizes}
    return Ladders(shared, "N", "γ", grids, 12, seed).plan(_no_onset)


def _slopes(criteria: Sequence[Criterion], law: Claim, findings: Findings) -> Outcome:
    chart, fits = findings.scaling(criteria)
    slopes = [
        Measurement(f"δ, {criterion.name}", fit and fit.slope, law)
        for criterion, fit in zip(criteria, fits, strict=True)
    ]
    return Outcome([findings.rise(), chart], slopes)


def _between(findings: Findings) -> Outcome:
    """Each bound is a claim of its own, which δ must clear by three errors."""
    criteria, bounds = (ONSET, WEAK), (Claim.above(0.5), Claim.below(1))
    chart, fits = findings.scaling(criteria)
    slopes = [
        Measurement(f"δ, {criterion.name}, against {bound.value:g}", fit and fit.slope, bound)
        for criterion, fit in zip(criteria, fits, strict=True)
        for bound in bounds
    ]
    return Outcome([findings.rise(), chart], slopes)


def _no_onset(findings: Findings) -> Outcome:
    def share(counts: Callable[[int, int], bool]) -> Estimate | None:
        chaotic = [ONSET.score(*runs.T) for cell, runs in findings.cells.items() if counts(*cell)]
        return mean_of(np.concatenate(chaotic)) if chaotic else None

    beyond = share(lambda N, gamma: gamma >= 1.5 * math.sqrt(N))
    at_most = share(lambda N, gamma: gamma == N // 2 - 1)
    return Outcome(
        [findings.rise()],
        [
            Measurement("Share of chaotic runs, γ ≥ 1.5 √N", beyond, Claim.above(ONSET.level)),
            Measurement("Share of chaotic runs, γ = N/2 − 1", at_most),
        ],
    )


THRESHOLD = Figure(
    "chaos-gamma",
    "The threshold in γ",
    claim="Order gives way to chaos when the number of modes in a row, γ, reaches about √N.",
    paper="γ ∼ N^δ with δ = 1/2, from simulations and a signal-to-noise argument; no figure",
    method=f"Every row draws each mode's φ within ±0.5, with R = 1. {PROTOCOL} {METHOD}",
    remarks=(f"{UNSTATED} Of the three ways tried, this one comes closest to its law.",),
    link=to_link(by_row(256, 48, 1)),
    looking="panels=units,spectrum,lyapunov",
    build=plan,
)

WIDE = Figure(
    "chaos-gamma-wide",
    "The threshold in γ, with phases anywhere",
    claim="N coupled units cannot follow more than N^δ modes, with δ between 1/2 and 1.",
    paper="the abstract's general rule",
    method=f"Every row draws each mode's φ within ±1, with R = 1. {PROTOCOL} {METHOD}",
    remarks=(
        f"{UNSTATED} Here the rows have nothing in common, so there is no ordered phase to lose: "
        "the network rests until its weights are strong enough, as the random network does.",
    ),
    link=to_link(wide(256, 100, 1)),
    looking="panels=units,spectrum,lyapunov",
    build=plan_wide,
)

SHARED = Figure(
    "chaos-gamma-shared",
    "Many modes with shared phases",
    claim="With far more than √N modes in a row the motion is chaotic, even if rows share phases.",
    paper="a broadened spectrum above γ ∼ √N, with no word on the phases",
    method=(
        "Each mode after the first has one φ within ±0.5 for all rows, and each row draws its R "
        f"within 0.5 to 1.5. {PROTOCOL} γ runs up to N/2 − 1, which is every wave number there is."
    ),
    remarks=(f"{UNSTATED} This is one reading of eq 15, not necessarily the author's.",),
    link=to_link(shared(256, 100, 1)),
    looking="panels=units,spectrum,lyapunov",
    build=plan_shared,
)

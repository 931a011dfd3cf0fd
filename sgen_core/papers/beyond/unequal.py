"""Two modes of different strengths: both escape times, and the share of time in each."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import fit_line, log_of, ratio_of, scaled
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Trace
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ...theory.wells import map_barrier, map_crossing_time
from ..drawing import measured, theory
from ..figure import Figure, Outcome, Plan, own_seed
from ..verdict import Claim, Measurement
from .ensembles import METHOD, Found, rare_plan

N, K, TAU, SIGMA = 200, (13, 31), 0.01, 0.017
TILTS = (0.0, 0.02, 0.04, 0.06, 0.08, 0.1)  # τ₁ and τ₂ are τ × (1 ± this)
LEAD = 3.0
ALLOWANCE = 0.04

Pair = tuple[Perceptron, Perceptron]


def taus(tilt: float) -> tuple[float, float]:
    return TAU * (1 + tilt), TAU * (1 - tilt)


def starting_on(mode: int, tilt: float, seed: int = 1) -> Perceptron:
    """The same network either way: an escape starts on whichever mode is listed first."""
    first, second = taus(tilt)
    way = -1 if mode else 1
    R = (1.0, round((1 + second) / (1 + first), 10))
    gain = round(1 + first, 10)
    return Perceptron(N=N, K=K[::way], R=R[::way], gain=gain, sigma=SIGMA, start=1, seed=seed)


def build(seed: int, full: bool) -> Plan:
    pairs = {
        tilt: (
            starting_on(0, tilt, own_seed(seed, 2 * k)),
            starting_on(1, tilt, own_seed(seed, 2 * k + 1)),
        )
        for k, tilt in enumerate(TILTS)
    }
    repeats = {model: 256 if full else 20 for pair in pairs.values() for model in pair}
    return rare_plan(repeats, partial(_outcome, pairs), LEAD)


def _predicted(law: Callable[..., float], tilts: Collection[float]) -> Floats:
    """A row for the stronger mode, and one for the weaker."""
    return np.array([[law(N, SIGMA, *taus(way * tilt)) for tilt in tilts] for way in (1, -1)])


def _outcome(pairs: dict[float, Pair], found: Found) -> Outcome:
    times = {model: time for model, one in found.items() if (time := one.time)}
    done = {tilt: pair for tilt, pair in pairs.items() if all(model in times for model in pair)}
    models = [[pair[mode] for pair in done.values()] for mode in (0, 1)]
    B, expected = (_predicted(law, list(done)) for law in (map_barrier, map_crossing_time))
    # Dividing by the theory's prefactor leaves exp B, if the theory is right.
    both = [times[model] for side in models for model in side]
    bare = list(map(scaled, both, (np.exp(B) / expected).ravel()))
    of_times = fit_line(B.ravel(), list(map(log_of, bare)))
    of_odds = fit_line(B[0] - B[1], list(map(log_of, map(ratio_of, bare, bare[len(done) :]))))
    shares = [_share(times[strong], times[weak]) for strong, weak in done.values()]
    findings = []
    if TILTS[-1] in done:
        strong, weak = done[TILTS[-1]]
        findings.append(
            f"With R₂ only {1 - strong.R[1]:.2%} below R₁, the stronger mode lasts {times[strong]} "
            f"steps and the weaker {times[weak]}, whose share of the time is {shares[-1]}."
        )
    claim = Claim(1, allowance=ALLOWANCE)
    return Outcome(
        [_times_chart(B, models, times), _share_chart(B[0] - B[1], shares, models[0])],
        [
            Measurement("Slope of ln T against its barrier", of_times and of_times.slope, claim),
            Measurement("Slope of ln(T₁/T₂) against B₁ − B₂", of_odds and of_odds.slope, claim),
            Measurement("Weaker mode's share, equal wells", next(iter(shares), None), None, 0.5),
        ],
        findings,
    )


def _share(strong: Estimate, weak: Estimate) -> Estimate:
    odds = ratio_of(weak, strong)
    return Estimate(odds.value / (1 + odds.value), odds.error / (1 + odds.value) ** 2)


def _times_chart(
    B: Floats, models: list[list[Perceptron]], times: dict[Perceptron, Estimate]
) -> Chart:
    tilts = np.linspace(-TILTS[-1], TILTS[-1], 41)
    curve = (_predicted(law, tilts)[0] for law in (map_barrier, map_crossing_time))
    traces: list[Trace] = [theory(next(curve), next(curve), "amplitude map")]
    for mode, name in enumerate(("from the stronger mode", "from the weaker")):
        own = [times[model] for model in models[mode]]
        traces.append(measured(B[mode], own, models[mode], name, Colour.nth(mode)))
    return Chart(Axis("barrier of the amplitude map"), Axis("mean time (steps)", log=True), traces)


def _share_chart(gaps: Floats, shares: list[Estimate], models: list[Perceptron]) -> Chart:
    tilts = np.linspace(0, TILTS[-1], 41)
    B, T = (_predicted(law, tilts) for law in (map_barrier, map_crossing_time))
    traces: list[Trace] = [
        theory(B[0] - B[1], T[1] / T.sum(axis=0), ""),
        measured(gaps, shares, models, "", Colour.SECOND),
    ]
    return Chart(Axis("B₁ − B₂"), Axis("weaker mode's share of the time", log=True), traces)


UNEQUAL = Figure(
    "beyond-unequal",
    "Unequal wells",
    claim="Each escape time follows its own barrier of the amplitude map, N(2τ₁ − τ₂)²/(6σ²).",
    method=(
        f"N = {N} and σ = {SIGMA}, with R₂ set so that τ₁ and τ₂ lie up to {TILTS[-1]:.0%} either "
        f"side of {TAU}. {METHOD} Slopes are fitted after dividing by Eyring and Kramers' "
        "prefactor. The share of time is T₂/(T₁ + T₂), since visits alternate."
    ),
    remarks=(
        f"An escape here ends when the rival has {LEAD:g} times the first mode's amplitude. From "
        "the deeper well the two draw level before the saddle, and most such paths fall back.",
        f"The map is of leading order in τ and 1/N, for which {ALLOWANCE:.0%} is allowed. Once one "
        "τ is twice the other the weaker mode has no well, and none of this applies.",
    ),
    link=to_link(starting_on(1, TILTS[-1])),
    build=build,
)

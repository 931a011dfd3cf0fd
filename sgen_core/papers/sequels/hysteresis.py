"""Two modes, one of which is slowly strengthened and weakened again on a running system."""

from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Mark, Points, Trace
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ...scans import Point
from ...scans.carrying import carried_study
from ...theory.saturation import TANH
from ..drawing import measured, reported, theory
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement

N, K = 200, (13, 31)
TAUS = (0.05, 0.2, 0.5)  # of the first mode
WIDEST = 3  # τ₂/τ₁ runs from its inverse to this
WAYS = ("up", "down")
ALLOWANCE = 0.05


def network(tau: float, ratio: float, seed: int = 1, start: int = 1) -> Perceptron:
    """With τ₂ = ratio × τ₁."""
    R = (1.0, round((1 + ratio * tau) / (1 + tau), 6))
    return Perceptron(N=N, K=K, R=R, beta=round(2 * (1 + tau) / N, 9), start=start, seed=seed)


def exact_ratios(tau: float) -> tuple[float, float]:
    """τ₂/τ₁ at which each wave leaves its rival just the gain to grow: going up, and down."""
    from scipy.optimize import brentq

    def needed(own: float) -> float:
        return 1 / TANH.mean_slope(TANH.amplitude(1 + own)) - 1

    return needed(tau) / tau, brentq(lambda own: needed(own) - tau, 1e-6, tau) / tau


def wave_numbers(tau: float, ratios: tuple[float, ...], seed: int) -> Floats:
    """On one running system, which starts on the stronger mode."""
    models = [network(tau, ratio, seed, start=1 + (ratios[0] > 1)) for ratio in ratios]
    study = carried_study([Point(model, {}) for model in models], "frequency", {"effort": "quick"})
    return N * np.array([found.reading.value for found in study.run()], float)


def build(seed: int, full: bool) -> Plan:
    rising = np.geomspace(1 / WIDEST, WIDEST, 97 if full else 33)
    ratios = np.array([rising, rising[::-1]])
    tasks = [
        partial(wave_numbers, tau, tuple(way), seed) for tau in TAUS for way in ratios.tolist()
    ]
    points = len(tasks) * len(rising)
    return Plan(tasks, partial(_outcome, seed, ratios), 2e5 * points, 0.012 * points)


def _switch(ratios: Floats, lines: Floats, to: int) -> Estimate | None:
    """Between the last ratio on the other mode and the first on this one."""
    arrived = np.flatnonzero(abs(lines - to) < 1)
    if not len(arrived) or not arrived[0]:
        return None
    before, after = ratios[arrived[0] - 1 : arrived[0] + 1]
    return Estimate((before + after) / 2, abs(after - before) / 12**0.5)


def _outcome(seed: int, ratios: Floats, found: list[Floats]) -> Outcome:
    lines = np.full((len(TAUS) * len(WAYS), ratios.shape[1]), np.nan)
    lines[: len(found)] = found
    lines = lines.reshape(len(TAUS), *ratios.shape)
    loop: list[Trace] = [Mark(ratio, colour=Colour.MUTED) for ratio in (2, 0.5)]
    taus = np.linspace(0.01, 1.1 * TAUS[-1], 12)
    exact, edges = np.array([exact_ratios(tau) for tau in taus]), list[Trace]()
    measurements = []
    for way, (name, claimed) in enumerate(zip(WAYS, (2, 0.5), strict=True)):
        links = [to_link(network(TAUS[0], r, seed, 1 + way)) for r in ratios[way]]
        loop.append(
            Points(
                ratios[way],
                lines[0, way],
                name,
                Colour.nth(way),
                joined=True,
                hollow=bool(way),
                links=links,
            )
        )
        switches = {
            tau: _switch(ratios[way], lines[i, way], K[1 - way]) for i, tau in enumerate(TAUS)
        }
        done = {tau: one for tau, one in switches.items() if one}
        models = [network(tau, one.value, seed) for tau, one in done.items()]
        edges += [
            reported(taus[[0, -1]], [claimed, claimed], "" if way else "amplitude map"),
            theory(taus, exact[:, way], "" if way else "theory at any τ"),
            measured(list(done), list(done.values()), models, name, Colour.nth(way)),
        ]
        for tau, one in switches.items():
            claim = Claim(claimed, allowance=ALLOWANCE * claimed) if tau == TAUS[0] else None
            label = f"τ₂/τ₁ at the switch {name}, τ₁ = {tau}"
            measurements.append(Measurement(label, one, claim, exact_ratios(tau)[way]))
    return Outcome(
        [
            Chart(Axis(f"τ₂/τ₁, at τ₁ = {TAUS[0]}", log=True), Axis("wave number", (8, 36)), loop),
            Chart(Axis("τ₁"), Axis("τ₂/τ₁ at the switch", (0, WIDEST)), edges),
        ],
        measurements,
    )


HYSTERESIS = Figure(
    "sequels-4",
    "Hysteresis between two modes",
    claim=(
        "A mode holds until its rival is twice as far above onset, so the switch lags each way "
        "(from Priel, Kanter and Kessler's amplitude map, eq 29)."
    ),
    method=(
        f"N = {N} and K = {K[0]} and {K[1]}. R₂ is raised in steps on a running system, and "
        "lowered again; τ is a mode's β over its own onset, less 1. Each step brings a small kick, "
        "since without noise a mode that has lost could never grow again."
    ),
    remarks=(
        f"The map is for small τ, so it is judged at τ₁ = {TAUS[0]}, with {ALLOWANCE:.0%} "
        "allowed. The theory at any τ asks when the rival's gain times ⟨f′⟩ round the wave is 1.",
        "A rival grows slowly just past the edge, so each switch comes a little late.",
    ),
    link=to_link(network(0.2, 1.5)),
    looking="panels=playback,weights,spectrum",
    build=build,
)

"""Figs 14 and 15: the amplitude map's flow, and escapes from its wells."""

import math
from functools import partial
from itertools import product

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import exp_of, fit_line, log_of, mean_of, scaled
from ...arrays import Floats, Integers
from ...charts import Axis, Chart, Colour, Curve, Points, Trace
from ...dynamics.amplitude_map import map_passages
from ...dynamics.noise import trial_keys
from ...models.links import to_link
from ...models.model import Model
from ...studies.passages import rival_modes
from ...studies.study import batches
from ...theory.amplitude_map import BARRIER, PREFACTOR, SADDLE, WELL, escape_time, step
from ..drawing import measured, theory
from ..figure import Figure, Outcome, Plan, by_cell, own_seed
from ..verdict import Claim, Measurement
from .states import ESCAPING

TAU = 0.01
TAUS, RATIOS = (0.04, 0.02, 0.01), (2, 3, 4, 6, 8, 10)
ITERATIONS = 4000
STEPS_PER_TASK = 2.5e7


def network(tau: float, ratio: float, seed: int = 1) -> Model:
    """The network of 200 inputs whose amplitudes feel this τ/ε: its ε is 4σ²/(Nτ)."""
    return rival_modes(200, tau, round(tau * math.sqrt(200 / (4 * ratio)), 5), "gaussian", seed)


def flow(tau: float) -> Floats:
    """(iterations, 2, starts). The first start is on the diagonal, and the second below it."""
    far, near = np.linspace(0.03, 0.27, 7), np.array([0.15, 0.4, 0.7, 0.9, 0.98])
    below = np.hstack([[np.full(7, 0.28), far], [np.full(5, 0.01), 0.01 * near]])
    path = [np.hstack([[[0.28], [0.28]], below, below[::-1]]) * math.sqrt(tau / TAU)]
    for _ in range(ITERATIONS):
        path.append(step(path[-1], tau))
    return np.array(path)[np.unique(np.geomspace(1, ITERATIONS + 1, 120).astype(int)) - 1]


def phase_portrait(seed: int, full: bool, tau: float = TAU) -> Plan:
    return Plan([partial(flow, tau)], partial(_flow_outcome, tau, seed), 0, 0.03)


def _flow_outcome(tau: float, seed: int, results: list[Floats]) -> Outcome:
    paths = results[0]
    saddle, well = paths[-1, :, 0], paths[-1, :, 1]
    # The work done against the map's own displacement, on the straight way from well to saddle.
    way = well[:, None] + np.outer(saddle - well, (np.arange(1000) + 0.5) / 1000)
    barrier = float((saddle - well) @ (way - step(way, tau)).mean(axis=1)) / tau**2
    x, y = np.concatenate([paths, np.full_like(paths[:1], np.nan)]).transpose(1, 2, 0)
    model = network(tau, 6, seed)
    wells = [to_link(model.replace(start=mode)) for mode in (1, 2)]
    traces: list[Trace] = [
        Curve(x.ravel(), y.ravel(), "flow", Colour.MUTED, width=1),
        theory([0, 0.28], [0, 0.28], "basins' boundary"),
        Points(well, well[::-1], "wells", links=wells),
        Points(saddle[:1], saddle[1:], "saddle", Colour.THIRD, links=wells[:1]),
    ]
    found = [
        ("Well", well[0], WELL * math.sqrt(TAU)),
        ("Saddle", saddle[0], SADDLE * math.sqrt(TAU)),
        ("Barrier", barrier, BARRIER),
    ]
    axes = (Axis(f"amplitude {name}", (-0.01, 0.28)) for name in "xy")
    return Outcome(
        [Chart(next(axes), next(axes), traces, square=True)],
        [
            Measurement(name, Estimate(v, 0), Claim(c, allowance=2 * TAU * c))
            for name, v, c in found
        ],
    )


def passages(tau: float, ratio: float, seed: int, trials: range) -> Integers:
    return map_passages(tau, tau / ratio, trial_keys(seed, trials))


def escape_law(seed: int, full: bool) -> Plan:
    trials, work, steps = 8192 if full else 1024, [], 0.0
    for index, (ratio, tau) in enumerate(product(RATIOS, TAUS)):
        mean = float(escape_time(tau, np.array(ratio)))
        steps += trials * mean
        for part in batches(trials, max(128, int(STEPS_PER_TASK / mean) // 32 * 32)):
            work.append(((tau, ratio), partial(passages, tau, ratio, own_seed(seed, index), part)))

    def reduce(results: list[Integers]) -> Outcome:
        cells = by_cell([cell for cell, _ in work], results)
        return _law_outcome(seed, {cell: np.concatenate(t) for cell, t in cells.items()})

    return Plan([task for _, task in work], reduce, steps, 5e-9 * steps)


def _slope(ratios: Floats, y: list[Estimate]) -> Estimate | None:
    """Over the whole range; its error includes the change when the lowest barriers are left out."""
    whole = fit_line(ratios, y)
    high = fit_line(ratios[ratios >= 4], [e for e, r in zip(y, ratios, strict=True) if r >= 4])
    if whole is None or high is None:
        return whole and whole.slope
    return Estimate(
        whole.slope.value, math.hypot(whole.slope.error, whole.slope.value - high.slope.value)
    )


def _law_outcome(seed: int, times: dict[tuple[float, int], Integers]) -> Outcome:
    ratios = np.array([ratio for _, ratio in times])
    of_logs = {cell: mean_of(np.log(cell[0] * t)) for cell, t in times.items()}
    of_means = {cell: log_of(scaled(mean_of(t), cell[0])) for cell, t in times.items()}
    ends = np.array([RATIOS[0], RATIOS[-1]], float)
    charts = []
    for title, y in (("mean of ln τT", of_logs), ("ln of the mean of τT", of_means)):
        # For an exponential distribution, the mean logarithm is lower by Euler's constant.
        line = np.log(escape_time(1, ends)) - (np.euler_gamma if y is of_logs else 0)
        traces: list[Trace] = [theory(ends, line, "eq 41")]
        for index, tau in enumerate(TAUS):
            cells = [cell for cell in y if cell[0] == tau]
            models = [network(*cell, seed) for cell in cells]
            x, values = [ratio for _, ratio in cells], [y[cell] for cell in cells]
            traces.append(measured(x, values, models, f"τ = {tau}", Colour.nth(index)))
        charts.append(Chart(Axis("τ/ε"), Axis(title), traces))
    fit = fit_line(ratios, list(of_means.values()))
    slopes = [_slope(ratios, list(y.values())) for y in (of_logs, of_means)]
    return Outcome(
        charts,
        [
            Measurement("Slope of the mean logarithm", slopes[0], Claim(0.658, 0.003)),
            Measurement("Slope of the mean's logarithm", slopes[1], Claim(2 * BARRIER)),
            Measurement("Prefactor a", fit and exp_of(fit.intercept), None, PREFACTOR),
        ],
    )


FIG_14 = Figure(
    "noisy-14",
    "The amplitude map",
    claim="Two modes' amplitudes flow into one of two wells, with a saddle of height 1/3 between.",
    paper="wells at 0.2 and a saddle at 0.2/√3, for τ = 0.01",
    method=(
        "Eq 29 is iterated to its fixed points, and the barrier is the integral of its "
        "displacement from well to saddle, over τ². Nothing is random. The paper's values are of "
        "leading order in τ, so a share 2τ of each is allowed."
    ),
    remarks=("The text gives the same well twice. The second is at x = 0, y = 0.2.",),
    link=to_link(network(TAU, 6)),
    looking=ESCAPING,
    build=phase_portrait,
)

FIG_15 = Figure(
    "noisy-15",
    "Escape in the amplitude map",
    claim="The time to leave a well is (a/τ) exp(2τ/3ε).",
    paper="a slope of 0.658 ± 0.003, against 2/3 in theory",
    method=(
        "Eq 32 with Gaussian noise of variance ε on x and y, from (2, 0) until |y| ≥ |x|. A "
        "slope's error includes its change when τ/ε below 4 is left out. A point opens the "
        "network whose amplitudes have that τ and ε."
    ),
    remarks=(
        "The paper uses ε for two things. In eq 41 it is the variance in eq 32, which is that of "
        "eq 30 and 31 divided by τ.",
        "It gives no values of τ or ε. It plots the mean logarithm, while its theory is for the "
        "mean; the two slopes differ by more than its quoted error, so both are shown.",
        "The paper leaves a open. The theory here is Eyring and Kramers', π√6/4.",
    ),
    link=to_link(network(0.02, 4)),
    looking=ESCAPING,
    build=escape_law,
)

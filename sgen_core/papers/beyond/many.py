"""Up to eight equal wells: how soon the first is left, and for which other."""

import math
from functools import partial
from itertools import product

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import exp_of, fit_line, log_of, ratio_of, scaled, unzip
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ..drawing import measured, reported, theory
from ..figure import Figure, Outcome, Plan, own_seed
from ..verdict import Claim, Measurement
from .ensembles import METHOD, Found, rare_plan

N, SIGMA = 300, 0.1
# No sum or difference of two of these equals another, modulo N; that would tie their phases.
K = (48, 31, 23, 71, 11, 136, 112, 81)
WELLS, DEPTHS = range(2, len(K) + 1), (8, 11)
ROOM = 3  # a bystander's variance at the saddle, over that in the well

Models = dict[tuple[int, int], Perceptron]  # by depth and wells


def model_with(wells: int, depth: float, seed: int = 1) -> Perceptron:
    gain = round(1 + depth * SIGMA / math.sqrt(N), 4)
    return Perceptron(N=N, K=K[:wells], gain=gain, sigma=SIGMA, start=1, seed=seed)


def build(seed: int, full: bool) -> Plan:
    cells = enumerate(product(DEPTHS, WELLS))
    models = {(depth, M): model_with(M, depth, own_seed(seed, k)) for k, (depth, M) in cells}
    repeats = {model: len(model.K) * (256 if full else 16) for model in models.values()}
    return rare_plan(repeats, partial(_outcome, models))


def _bystander_factor(times: dict[int, Estimate]) -> Estimate | None:
    """By which each further well speeds up the escape over any one saddle."""
    fit = fit_line(list(times), [log_of(scaled(time, M - 1)) for M, time in times.items()])
    return fit and exp_of(scaled(fit.slope, -1))


def _outcome(models: Models, found: Found) -> Outcome:
    times = {
        depth: {M: t for M in WELLS if (one := found.get(models[depth, M])) and (t := one.time)}
        for depth in DEPTHS
    }
    shares = {M: found[models[DEPTHS[0], M]].destinations for M in times[DEPTHS[0]] if M > 2}
    # A share of 1 is an even one. The rival next to the first mode in K is listed first.
    even = {M: [scaled(share, M - 1) for share in row] for M, row in shares.items()}
    neighbour = _weighted_mean([row[0] for row in even.values()])
    deep, findings = times[DEPTHS[-1]], []
    if len(deep) > 1 and WELLS[0] in deep:
        most = max(deep)
        speed = ratio_of(deep[WELLS[0]], deep[most])
        findings.append(
            f"At s = {DEPTHS[-1]}, {most} wells make the escape {speed} "
            f"times quicker than two. The number of saddles alone would give {most - 1}."
        )
    factors = [
        Measurement(
            f"Factor for each bystander, s = {s}", _bystander_factor(times[s]), Claim.above(1), ROOM
        )
        for s in reversed(DEPTHS)
    ]
    nearest = Measurement(
        "Nearest rival's share, over an even one", neighbour, Claim(1, allowance=0.05)
    )
    charts = [_times_chart(models, times), _shares_chart(models, even)]
    return Outcome(charts, [*factors, nearest], findings)


def _weighted_mean(estimates: list[Estimate]) -> Estimate | None:
    values, errors = unzip(estimates)
    if not estimates or not errors.all():
        return None
    return Estimate(
        float(np.average(values, weights=errors**-2)), float(np.sum(errors**-2) ** -0.5)
    )


def _times_chart(models: Models, times: dict[int, dict[int, Estimate]]) -> Chart:
    M = np.array(WELLS)
    traces: list[Trace] = [
        reported(M, 1 / (M - 1), "saddles alone"),
        theory(M, 1 / ((M - 1) * ROOM ** (M - 2)), "with bystanders, at high barriers"),
    ]
    for index, (depth, own) in enumerate(times.items()):
        if two := own.get(WELLS[0]):
            y, opened = (
                [scaled(t, 1 / two.value) for t in own.values()],
                [models[depth, m] for m in own],
            )
            traces.append(measured(list(own), y, opened, f"s = {depth}", Colour.nth(index)))
    return Chart(Axis("wells"), Axis("escape time, over that of two wells", log=True), traces)


def _shares_chart(models: Models, even: dict[int, list[Estimate]]) -> Chart:
    x = [M + 0.1 * (rival - (M - 2) / 2) for M, row in even.items() for rival in range(len(row))]
    y = [share for row in even.values() for share in row]
    opened = [models[DEPTHS[0], M] for M, row in even.items() for _ in row]
    traces: list[Trace] = [Mark(1, "even", horizontal=True), measured(x, y, opened, "")]
    return Chart(
        Axis("wells", (2.5, 8.6)), Axis("each rival's share × their number", (0, 2)), traces
    )


MANY = Figure(
    "beyond-wells",
    "Three to eight wells",
    claim="More wells quicken an escape by more than their number, and no rival is favoured.",
    method=(
        f"Equal modes at N = {N} and σ = {SIGMA}, with s = τ√N/σ of {DEPTHS[0]} and {DEPTHS[1]}. "
        f"{METHOD} The destination is the rival that first draws level; its shares are those at "
        f"s = {DEPTHS[0]}. An estimate that rests on too few repeats is left out."
    ),
    remarks=(
        "M wells give M − 1 saddles. At each, the other M − 2 modes are held a third as firmly "
        f"as in the well, so Kramers' rate gains a factor of {ROOM} for each. That is the limit of "
        "high barriers and small τ, and is shown for comparison only.",
        "The wave numbers are chosen so that no four of them resonate. Others, such as evenly "
        "spaced ones, tie the modes' phases and can escape far sooner.",
        "The estimator is guided one rival at a time, so its scatter grows with the wells.",
    ),
    link=to_link(model_with(5, DEPTHS[0])),
    build=build,
)

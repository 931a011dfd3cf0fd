"""Figs 10 to 13: the correlation dimension of a perceptron and a committee, clean and noisy."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...analysis.embedding import first_lag_below
from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of
from ...analysis.pairs import CorrelationSum, correlation_sum
from ...analysis.scaling import fitted_slopes, local_slopes
from ...analysis.signals import autocorrelation
from ...charts import Axis, Band, Chart, Colour, Mark, Points, Trace
from ...models.committee import Committee
from ...models.links import to_link
from ...models.model import Model
from ...models.perceptron import Perceptron
from ...models.streams import Stream, random_stream
from ...studies.simulation import simulate
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .states import uniform

STEPS, VECTORS, DIMS = 10**6, 10_000, (2, 3, 4)
RADII = 2.0 ** (np.arange(-42, 1) / 4)
COMMITTEE = Committee(N=500, K=(73, 191, 131), phi=(0.2235, 0.3524, 0.4244), beta=1 / 185)
METHOD = (
    f"Each run discards 1500 N steps, records a million, and is rescaled to [0, 1]. {VECTORS:,} "
    "delay vectors at random times are compared, with delay 1, beyond the autocorrelation's first "
    "zero. The dimension is the mean slope for m = 3 and 4 over the shaded radii. Its error joins "
    "the scatter between runs to the spread over m and over the two halves of that range."
)
GUIDE = (
    "The paper's value is a guide line with no error, which it takes as agreeing with the whole "
    "number. So the claim here is the whole number, within the gap between the two."
)
SILENT = "The paper gives no K. Here K = {}."
THREE_UNITS = (
    f"{SILENT.format('73, 191 and 131')} The third unit is 1.5% below its onset, so two modes live."
)


@dataclass(frozen=True)
class Case:
    model: Model
    expected: int
    reported: float
    region: tuple[float, float]
    noise_region: tuple[float, float] | None = None


def pair_counts(model: Model, trial: int) -> CorrelationSum:
    x = simulate(model, STEPS, transient=1500 * model.N, trial=trial).series
    x = (x - x.min()) / np.ptp(x)
    theiler = first_lag_below(autocorrelation(x[:4096] - x[:4096].mean()), 0)
    sampler = random_stream(model.seed, Stream.SAMPLING, trial)
    times = sampler.choice(STEPS - max(DIMS), VECTORS, replace=False)
    return correlation_sum(x, RADII, DIMS, theiler=theiler, times=times)


def plan(case: Case, seed: int, full: bool) -> Plan:
    case, runs = replace(case, model=case.model.replace(seed=seed)), 32 if full else 8
    tasks = [partial(pair_counts, case.model, trial) for trial in range(runs)]
    steps = runs * (STEPS + 1500 * case.model.N)
    return Plan(tasks, partial(_outcome, case), steps, 0.02 * runs + 2.5e-8 * steps)


def _slope(runs: list[CorrelationSum], region: tuple[float, float], dims: list[int]) -> Estimate:
    rows = [DIMS.index(m) for m in dims]
    runs = [replace(run, dims=tuple(dims), pairs=run.pairs[rows].clip(1)) for run in runs]
    low, high = region
    middle = math.sqrt(low * high)
    ranges = [(low, high), (low, middle), (middle, high)]
    slopes = np.array([[fitted_slopes(run, *radii) for radii in ranges] for run in runs])
    whole = mean_of(slopes[:, 0].mean(axis=1))
    return Estimate(whole.value, math.hypot(whole.error, slopes.mean(axis=0).std()))


def _outcome(case: Case, runs: list[CorrelationSum]) -> Outcome:
    claim = Claim(case.expected, allowance=round(case.reported - case.expected, 9))
    measurements = [
        Measurement("Dimension", _slope(runs, case.region, [3, 4]), claim, case.expected),
        *(Measurement(f"Slope for m = {m}", _slope(runs, case.region, [m])) for m in DIMS),
    ]
    if case.noise_region:
        slope = _slope(runs, case.noise_region, [3])
        name = "Slope for m = 3, below the noise"
        measurements.append(Measurement(name, slope, Claim.above(case.expected), 3))
    return Outcome(_charts(case, runs), measurements)


def _charts(case: Case, runs: list[CorrelationSum]) -> list[Chart]:
    pairs, total = sum(run.pairs for run in runs), sum(run.total for run in runs)
    pooled = CorrelationSum(RADII, DIMS, np.asarray(pairs), np.asarray(total))
    slopes = local_slopes(pooled)
    scatter = np.std([local_slopes(run) for run in runs], axis=0) / math.sqrt(max(1, len(runs) - 1))
    links = [to_link(case.model)] * len(RADII)
    sums: list[Trace] = [Band(*case.region)]
    local: list[Trace] = [
        Band(*case.region, "fitted range"),
        Mark(case.expected, "theory", horizontal=True),
    ]
    for row, m in enumerate(DIMS):
        points = partial(Points, RADII, colour=Colour.nth(row), joined=True, links=links)
        fraction = np.where(pooled.pairs[row] > 0, pooled.fraction[row], np.nan)
        sums.append(points(fraction, f"m = {m}"))
        local.append(points(slopes[row], f"m = {m}", error=np.nan_to_num(scatter[row])))
    radius = Axis("radius r", log=True)
    top = 4.5 if case.noise_region else case.expected + 1
    return [
        Chart(radius, Axis("C(r)", log=True), sums),
        Chart(radius, Axis("local slope", (0, top)), local),
    ]


def _figure(number: int, title: str, claim: str, case: Case, *remarks: str) -> Figure:
    return Figure(
        f"noisy-{number}",
        title,
        claim=claim,
        paper=f"a slope of {case.reported}",
        method=METHOD,
        remarks=(*remarks, GUIDE),
        link=to_link(case.model),
        build=partial(plan, case),
    )


FIG_10 = _figure(
    10,
    "Dimension of a perceptron",
    "A perceptron's attractor has dimension 1.",
    Case(Perceptron(N=400, K=(97,), phi=(0.2235,), beta=1 / 180), 1, 1.01, (0.01, 0.1)),
    SILENT.format(97),
)

FIG_11 = _figure(
    11,
    "Dimension of a committee",
    "A committee machine with two live modes has an attractor of dimension 2.",
    Case(COMMITTEE, 2, 2.02, (0.01, 0.1)),
    THREE_UNITS,
    "Consecutive points cover a torus unevenly and can give slopes up to 2.8, so times are drawn "
    "at random. As the paper says, m = 2 is too small to unfold it.",
)

FIG_12 = _figure(
    12,
    "Dimension of a noisy perceptron",
    "Above the scale of the noise the dimension is still 1; below it, the slope rises with m.",
    Case(
        Perceptron(N=100, K=(23,), phi=(0.2235,), beta=1 / 40).replace(**uniform(0.01)),
        1,
        1.01,
        (0.04, 0.2),
        (0.001, 0.004),
    ),
    SILENT.format(23),
)

FIG_13 = _figure(
    13,
    "Dimension of a noisy committee",
    "Above the scale of the noise the dimension is still 2; below it, the slope rises with m.",
    Case(COMMITTEE.replace(**uniform(0.01)), 2, 2.07, (0.03, 0.13), (0.002, 0.005)),
    THREE_UNITS,
    "The paper bounds the series by ±1.2; with its parameters the sum of the units reaches 1.3.",
)

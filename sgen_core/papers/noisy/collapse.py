"""Fig 16: the network's escape times collapse on τ√N; and how their slope depends on σ."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import LineFit, exp_of, fit_line, fit_power_law, log_of, scaled, unzip
from ...analysis.survival import WaitingTimes
from ...arrays import Integers
from ...charts import Axis, Band, Chart, Colour, Curve, Points, Trace
from ...models.links import to_link
from ...models.model import Model
from ...studies.passages import escape_study, rival_modes
from ...studies.study import Study
from ...theory.escape_law import PAPER_A, PAPER_B, PAPER_SIGMA, paper_median
from ..drawing import measured, power_law, reported, theory
from ..figure import Figure, Outcome, Plan, by_cell, own_seed
from ..verdict import Claim, Measurement
from .states import ESCAPING

SIZES = (200, 400, 800, 1500)
MIDDLE = (0.15, 0.25, 0.35, 0.45, 0.55)  # of τ√N, where the law is fitted
SHALLOWEST, DEEPEST = (200, 0.003), (400, 0.04)  # (N, τ), at the ends of the paper's ranges
NOISES, DEPTHS = (0.05, 0.07, 0.1, 0.14, 0.2), (1.5, 2.5, 3.5, 4.5, 5.5)
PATIENCE = 2.5  # expected medians, after which a trial is cut off; the median is not affected
STEPS_PER_TASK = 6e7
SECONDS_PER_STEP = 3.2e-9
LEEWAY = 0.1  # in ln t: how far from eq 42 a time may be, beyond its errors
METHOD = (
    "Each trial starts on the first of two equal modes at φ = 0, with Gaussian noise, and ends "
    "when the second is as strong in the last N values. A point is the median over its trials."
)


@dataclass(frozen=True)
class Cell:
    N: int
    tau: float
    sigma: float = PAPER_SIGMA

    @classmethod
    def at(cls, N: int, x: float, sigma: float = PAPER_SIGMA) -> "Cell":
        return cls(N, round(x / math.sqrt(N), 6), sigma)

    @property
    def x(self) -> float:
        return self.tau * math.sqrt(self.N)

    @property
    def is_middle(self) -> bool:
        return MIDDLE[0] <= round(self.x, 3) <= MIDDLE[-1]

    @property
    def expected(self) -> float:
        """The median, for planning: eq 42, raised where the true curve bends up from it."""
        beyond = max(0, self.x * PAPER_SIGMA / self.sigma - MIDDLE[-1])
        return 1.2 * paper_median(self.N, self.tau, self.sigma) * math.exp(6 * beyond)


@dataclass(frozen=True)
class Median:
    cell: Cell
    model: Model
    y: Estimate  # ln(t τ/N)


def median_study(
    cells: list[Cell],
    seed: int,
    trials: int,
    network: Callable[..., Model],
    escapes: Callable[..., Study[WaitingTimes]] = escape_study,
) -> Study[list[Median]]:
    models, studies = {}, {}
    for index, cell in enumerate(sorted(cells, key=lambda cell: cell.expected)):
        models[cell] = network(cell.N, cell.tau, cell.sigma, "gaussian", own_seed(seed, index))
        batch = max(32, int(STEPS_PER_TASK / cell.expected) // 32 * 32)
        studies[cell] = escapes(models[cell], trials, int(PATIENCE * cell.expected), batch)
    owners = [cell for cell, study in studies.items() for _ in study.tasks]

    def reduce(results: list[Integers]) -> list[Median]:
        medians = {c: studies[c].reduce(own).median for c, own in by_cell(owners, results).items()}
        return [
            Median(c, models[c], log_of(scaled(t, c.tau / c.N))) for c, t in medians.items() if t
        ]

    return Study([task for study in studies.values() for task in study.tasks], reduce)


def _plan(
    cells: list[Cell],
    seed: int,
    trials: int,
    network: Callable[..., Model],
    outcome: Callable[[list[Median]], Outcome],
) -> Plan:
    study = median_study(cells, seed, trials, network)

    def reduce(results: list[Integers]) -> Outcome:
        return outcome(study.reduce(results))

    steps = trials * sum(cell.expected for cell in cells)
    return Plan(study.tasks, reduce, steps, SECONDS_PER_STEP * steps)


def _points(medians: Iterable[Median], name: str, index: int) -> Points:
    own = sorted(medians, key=lambda median: median.cell.x)
    x, y, models = [m.cell.x for m in own], [m.y for m in own], [m.model for m in own]
    return measured(x, y, models, name, Colour.nth(index))


def _fit(medians: Iterable[Median]) -> LineFit | None:
    own = list(medians)
    return fit_line([median.cell.x for median in own], [median.y for median in own])


def collapse(seed: int, full: bool, network: Callable[..., Model] = rival_modes) -> Plan:
    cells = [Cell.at(N, x) for N in SIZES for x in MIDDLE]
    cells += [Cell(*SHALLOWEST), Cell.at(400, 0.08), Cell.at(300, 0.65)]
    if full:
        cells += [Cell.at(400, 0.65), Cell.at(800, 0.65), Cell.at(400, 0.72), Cell(*DEEPEST)]
    else:
        cells = [cell for cell in cells if cell.expected < 2e6]
    outcome = partial(_collapse_outcome, sorted(cells, key=lambda cell: cell.x))
    return _plan(cells, seed, 400 if full else 192, network, outcome)


def free_exponent(medians: list[Median]) -> Estimate | None:
    """α in y = ln a + b τ Nᵅ, with a and b free too."""
    from scipy.optimize import curve_fit

    if len(medians) < 8 or len({median.cell.N for median in medians}) < 2:
        return None
    N, tau = np.array([(median.cell.N, median.cell.tau) for median in medians]).T
    y, error = unzip([median.y for median in medians])

    def law(_: object, log_a: float, slope: float, alpha: float) -> np.ndarray:
        return log_a + slope * tau * (N / 400) ** alpha

    best, covariance = curve_fit(law, N, y, (0, 200, 0.5), error, absolute_sigma=True)
    misfit = np.sum(((y - law(N, *best)) / error) ** 2) / (len(y) - 3)
    return Estimate(float(best[2]), math.sqrt(covariance[2, 2] * max(1, misfit)))


def _excess(median: Median) -> float:
    """ln of the median over that of eq 42."""
    return median.y.value - math.log(PAPER_A) - PAPER_B * median.cell.x


def _where_it_holds(medians: list[Median]) -> list[str]:
    ordered = sorted(medians, key=lambda median: median.cell.x)
    inside = [math.exp(_excess(median)) for median in ordered if median.cell.is_middle]
    outside = [
        f"{math.exp(_excess(median)):.2g} at τ√N = {median.cell.x:.2g} (N = {median.cell.N})"
        for median in ordered
        if not median.cell.is_middle
    ]
    if not (inside and outside):
        return []
    return [
        f"In the fitted range the medians are {min(inside):.2g} to {max(inside):.2g} times eq 42. "
        f"Outside it the factor is {', '.join(outside)}."
    ]


def _line_with_spread(medians: list[Median]) -> LineFit | None:
    """The errors include the spread when either end of the range is left out."""
    ranges = MIDDLE, MIDDLE[1:], MIDDLE[:-1]
    found = [_fit(m for m in medians if round(m.cell.x, 3) in kept) for kept in ranges]
    fits = [fit for fit in found if fit]
    if not fits:
        return None
    slope, intercept = (
        Estimate(own[0].value, math.hypot(own[0].error, unzip(own)[0].std()))
        for own in ([fit.slope for fit in fits], [fit.intercept for fit in fits])
    )
    return LineFit(slope, intercept, fits[0].misfit)


def _collapse_outcome(cells: list[Cell], medians: list[Median]) -> Outcome:
    middle = [median for median in medians if median.cell.is_middle]
    fit, ends = _line_with_spread(middle), np.array([0, cells[-1].x + 0.03])
    traces: list[Trace] = [
        Band(MIDDLE[0] - 0.02, MIDDLE[-1] + 0.02, "fitted range"),
        theory(ends, math.log(PAPER_A) + PAPER_B * ends, "eq 42"),
        *([Curve(ends, fit(ends), width=1)] if fit else []),
    ]
    for index, N in enumerate(sorted({cell.N for cell in cells})):
        traces.append(_points((m for m in medians if m.cell.N == N), f"N = {N}", index))
    measurements = [
        Measurement("Slope b", fit and fit.slope, Claim(PAPER_B, 0.12)),
        Measurement("Prefactor a", fit and exp_of(fit.intercept)),
        Measurement("ln a", fit and fit.intercept, Claim(math.log(PAPER_A), allowance=0.07)),
        Measurement("Exponent α", free_exponent(middle), Claim(0.5), 0.5),
    ]
    for cell in (cells[0], cells[-1]):
        y = next((median.y for median in medians if median.cell == cell), None)
        claim = Claim(math.log(PAPER_A) + PAPER_B * cell.x, allowance=LEEWAY)
        measurements.append(Measurement(f"ln(tτ/N) at τ√N = {cell.x:.2g}", y, claim))
    chart = Chart(Axis("τ√N"), Axis("ln(median × τ/N)"), traces)
    return Outcome([chart], measurements, _where_it_holds(medians))


def against_noise(seed: int, full: bool) -> Plan:
    cells = [Cell.at(200, depth * sigma, sigma) for sigma in NOISES for depth in DEPTHS]
    return _plan(cells, seed, 2048 if full else 192, rival_modes, _noise_outcome)


def _noise_outcome(medians: list[Median]) -> Outcome:
    lines: list[Trace] = []
    slopes, models = [], []
    for index, sigma in enumerate(NOISES):
        own = [median for median in medians if median.cell.sigma == sigma]
        lines.append(_points(own, f"σ = {sigma}", index))
        if fit := _fit(own):
            ends = sigma * np.array([DEPTHS[0], DEPTHS[-1]])
            lines.append(Curve(ends, fit(ends), "", Colour.nth(index), width=1))
            slopes.append(fit.slope)
            models.append(own[len(own) // 2].model)
    sigmas, span = [model.sigma for model in models], np.array([NOISES[0], NOISES[-1]])
    law = fit_power_law(sigmas, slopes)
    against: list[Trace] = [
        theory(span, PAPER_B * PAPER_SIGMA / span, "b ∝ 1/σ"),
        reported(span, PAPER_B * span / PAPER_SIGMA, "the paper's b ∝ σ"),
        *power_law(law, span),
        measured(sigmas, slopes, models),
    ]
    return Outcome(
        [
            Chart(Axis("τ√N"), Axis("ln(median × τ/N)"), lines),
            Chart(Axis("noise σ", log=True), Axis("slope b", log=True), against),
        ],
        [Measurement("Exponent of σ in b", law and law.slope, Claim(1), -1)],
    )


FIG_16 = Figure(
    "noisy-16",
    "Escape in the network",
    claim="The median time to change mode is a (N/τ) exp(b τ Nᵅ), with α = 1/2.",
    paper="b = 11.2 ± 0.12, a ≈ 0.07 and α ≈ 0.5, for N from 200 to 1500 and τ from 0.003 to 0.04",
    method=(
        f"σ = 0.1. {METHOD} The law is fitted over the shaded range, and then tried at the "
        f"smallest and largest τ√N that were run, where {LEEWAY} is allowed in the logarithm."
    ),
    remarks=(
        "The law is a local fit to an S-shaped curve. For deep wells the exponent is Kramers' "
        "τ²N/6σ², quadratic in τ√N, which is what eq 41 gives with the right ε.",
        "The quoted ranges cannot all have been run: at N = 1500 and τ = 0.04, eq 42 itself asks "
        "for 10¹¹ steps a trial. The grid here is in τ√N.",
        "The paper gives no wave numbers. They are near 0.13 N and 0.31 N, and never in the ratio "
        "of 3, which changes the times by half.",
    ),
    link=to_link(rival_modes(200, 0.025, PAPER_SIGMA, "gaussian", 1)),
    looking=ESCAPING,
    build=collapse,
)

SLOPE_AGAINST_NOISE = Figure(
    "noisy-escape-noise",
    "Escape slope against noise",
    claim="The slope b of the escape law increases linearly with σ²ᵅ, which is σ.",
    paper="stated after eq 42, with no figure",
    method=f"N = 200, with τ√N/σ from {DEPTHS[0]} to {DEPTHS[-1]} at each σ. {METHOD}",
    remarks=(
        "More noise must make an escape quicker. The paper's own bτNᵅ = τ/ε has the noise in the "
        "denominator, so its sentence is backwards: the times collapse on τ√N/σ.",
        "The exponent −1 is for small τ. Here τ reaches 0.08, which steepens it a little.",
    ),
    link=to_link(rival_modes(200, 0.05, 0.2, "gaussian", 1)),
    looking=ESCAPING,
    build=against_noise,
)

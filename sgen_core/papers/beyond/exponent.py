"""Is the exponent of the escape time linear in τ√N, or quadratic?"""

import math
from functools import partial
from itertools import count

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import LineFit, fit_line, log_of, ratio_of, scaled
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ...studies.passages import rival_modes
from ...theory import wells
from ...theory.escape_law import depth, paper_median
from ..drawing import measured, reported, theory
from ..figure import Figure, Outcome, Plan, own_seed
from ..verdict import Claim, Measurement
from .ensembles import METHOD, Found, rare_plan

BARRIERS = (10, 20, 30, 40)
TAUS, SIZES = (0.04, 0.02, 0.01, 0.005), (100, 200, 400)
TAU, N = 0.02, 200  # at which the other is varied
KRAMERS = 1 / 6

Setting = tuple[int, float]  # N and τ
Series = dict[Setting, list[Perceptron]]


def model_at(N: int, tau: float, barrier: float, seed: int = 1) -> Perceptron:
    return rival_modes(N, tau, float(f"{tau * math.sqrt(N / (6 * barrier)):.4g}"), "gaussian", seed)


def build(seed: int, full: bool) -> Plan:
    settings = dict.fromkeys([*((N, tau) for tau in TAUS), *((size, TAU) for size in SIZES)])
    seeds = (own_seed(seed, index) for index in count())
    series = {one: [model_at(*one, B, next(seeds)) for B in BARRIERS] for one in settings}
    repeats = {model: 256 if full else 24 for models in series.values() for model in models}
    return rare_plan(repeats, partial(_outcome, series))


def _points(models: list[Perceptron], found: Found) -> tuple[np.ndarray, list[Estimate]]:
    """s and ln(Tτ/N)."""
    times = {m: time for m in models if m in found and (time := found[m].time)}
    depths = np.array([depth(m.N, m.gain - 1, m.sigma) for m in times])
    return depths, [log_of(scaled(time, (m.gain - 1) / m.N)) for m, time in times.items()]


def _slope(models: list[Perceptron], found: Found, prefactor: bool) -> Estimate | None:
    """Against s²; with `prefactor`, after the factor 1/√B ∝ 1/s has been divided out."""
    s, y = _points(models, found)
    y = [Estimate(e.value + prefactor * math.log(x), e.error) for x, e in zip(s, y, strict=True)]
    fit = fit_line(s**2, y)
    return fit and fit.slope


def _bend(models: list[Perceptron], found: Found) -> Estimate | None:
    """The slope against s over the last interval, divided by that over the first."""
    s, y = _points(models, found)
    if len(s) < len(BARRIERS):
        return None
    first, last = (
        scaled(
            Estimate(y[k + 1].value - y[k].value, math.hypot(y[k].error, y[k + 1].error)),
            1 / (s[k + 1] - s[k]),
        )
        for k in (0, len(s) - 2)
    )
    return ratio_of(last, first)


def _outcome(series: Series, found: Found) -> Outcome:
    slopes = {
        key: slope for key, models in series.items() if (slope := _slope(models, found, True))
    }
    by_tau = {tau: slope for (size, tau), slope in slopes.items() if size == N}
    by_size = {1 / size: slope for (size, tau), slope in slopes.items() if tau == TAU}
    in_tau, in_size = (fit_line(list(by), list(by.values())) for by in (by_tau, by_size))
    limit, findings = None, []
    raw, bend = _slope(series[N, TAUS[-1]], found, False), _bend(series[N, TAUS[-1]], found)
    if in_tau and in_size and raw and bend:
        excess = scaled(in_size.slope, 1 / N)
        error = math.hypot(in_tau.intercept.error, excess.error)
        limit = Estimate(in_tau.intercept.value - excess.value, error)
        shares = (raw.value - by_tau[TAUS[-1]].value, in_tau.slope.value * TAUS[-1], excess.value)
        prefactor, finite_tau, finite_size = (
            f"{share / KRAMERS:+.1%}".replace("-", "−") for share in shares
        )
        findings = [
            f"Against s = τ√N/σ the slope grows by a factor of {bend} from the lowest barriers to "
            "the highest. By eq 42 it would not change.",
            f"At N = {N} and τ = {TAUS[-1]} the slope against s² is {raw}. The prefactor accounts "
            f"for {prefactor} of it, finite τ for {finite_tau} and finite N for {finite_size}, "
            f"which leaves {limit}.",
        ]
    return Outcome(
        [_law_chart(series, found), _slope_chart(series, slopes, in_tau)],
        [
            Measurement("Slope against s², in the limit", limit, Claim(KRAMERS, allowance=0.002)),
            Measurement("Growth of the slope against s", bend, Claim.above(1)),
            Measurement(f"Slope against s² as measured, τ = {TAUS[-1]}", raw),
            Measurement(
                "Its relative change, for each unit of τ",
                _relative(in_tau),
                None,
                _exact_correction(),
            ),
            Measurement("Its relative change, for each unit of 1/N", _relative(in_size)),
        ],
        findings,
    )


def _relative(fit: LineFit | None) -> Estimate | None:
    return fit and scaled(fit.slope, 1 / KRAMERS)


def _exact_correction() -> float:
    """What the whole potential gives, in place of its quartic start, half way along the τ's."""
    gain = 1 + TAU
    return (3 * wells.climb((gain, gain)) / (gain * TAU**2) - 1) / TAU


def _law_chart(series: Series, found: Found) -> Chart:
    s = np.linspace(5, math.sqrt(6 * BARRIERS[-1]), 60)
    # With N = τ = 1 and σ = 1/s, times are already in units of N/τ.
    traces: list[Trace] = [
        theory(s, [wells.kramers_log_time(1, 1, x**2 / 6) for x in s], "Kramers"),
        reported(
            s, [math.log(paper_median(1, 1, 1 / x) / math.log(2)) for x in s], "eq 42, continued"
        ),
    ]
    for index, tau in enumerate(TAUS):
        done = [model for model in series[N, tau] if model in found]
        traces.append(measured(*_points(done, found), done, f"τ = {tau}", Colour.nth(index)))
    return Chart(Axis("s = τ√N/σ"), Axis("ln(Tτ/N)"), traces)


def _slope_chart(series: Series, slopes: dict[Setting, Estimate], in_tau: LineFit | None) -> Chart:
    traces: list[Trace] = [Mark(KRAMERS, "1/6", horizontal=True)]
    if in_tau:
        traces.append(reported([0, TAUS[0]], in_tau([0, TAUS[0]]), ""))
    for size, colour in zip(SIZES, (Colour.FOURTH, Colour.MUTED, Colour.THIRD), strict=True):
        own = [key for key in slopes if key[0] == size]
        x, y, models = (
            [tau for _, tau in own],
            [slopes[key] for key in own],
            [series[key][0] for key in own],
        )
        traces.append(measured(x, y, models, f"N = {size}", colour, hollow=True))
    return Chart(Axis("τ", (0, 0.045)), Axis("slope of ln(Ts) against s²", (0.145, 0.175)), traces)


EXPONENT = Figure(
    "beyond-exponent",
    "The escape law at high barriers",
    claim="The exponent of the escape time is not linear in τ√N: it tends to τ²N/(6σ²).",
    method=(
        f"Two equal modes, with σ set for B = τ²N/(6σ²) of {BARRIERS[0]} to {BARRIERS[-1]}. "
        f"{METHOD} The prefactor 1/√B is divided out, a slope is fitted at each τ and N, and the "
        "slopes are taken along straight lines to τ = 0 and 1/N = 0."
    ),
    remarks=(
        "Eq 42 is a fit to barriers below about 5, and is good there. It is of the median, and is "
        "drawn here divided by ln 2.",
        "The power of the prefactor is taken from theory, not fitted: it comes from the rival's "
        "free phase. The allowance of 0.002 is for terms in τ², 1/N² and 1/B.",
        f"N goes only from {SIZES[0]} to {SIZES[-1]}, at a fixed K/N, and the noise is Gaussian.",
    ),
    link=to_link(model_at(N, TAU, 20)),
    looking="tie=on",
    build=build,
)

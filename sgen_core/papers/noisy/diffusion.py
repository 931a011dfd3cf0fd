"""Figs 6 to 8: the phase diffuses, the more slowly the larger the network."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import exp_of, fit_power_law, ratio_of, scaled
from ...charts import Axis, Chart, Curve, Points, Trace
from ...measures import Reading
from ...models.links import to_link
from ...models.model import Model
from ...studies.phase import Diffusion, phase_study, trial_cost
from ...theory.coherence import coherence_time, phase_diffusion
from ...theory.orbit import predict
from ..drawing import measured, power_law, reported, theory
from ..figure import Figure, Outcome, Plan, own_seed, scanning
from ..verdict import Claim, Measurement
from .states import HELD_FIXED, single_mode

SIZES = (20, 50, 100, 200, 400)
# The paper's prefactor, and its exponent.
REPORTED = {"parallel": (0.029, Claim(1, 0.03)), "sequential": (0.154, Claim(2, 0.036))}
METHOD = (
    "Noisy runs start on the settled orbit. The phase is the argument of the state's Fourier "
    "coefficient K, less that of the run without noise. D is the slope of its variance against "
    "time, fitted with an intercept; its error comes from the scatter between runs."
)
ANGLE = (
    "The paper takes the phase from the angle of (S(t), S(t − 1)). That adds a constant of about "
    "σ² to the variance, and slips on a thin loop or in strong noise, so it is not used here."
)


def predicted_diffusion(model: Model) -> float:
    return phase_diffusion(model, predict(model, finite_size=True).modes[0])


def _cost(models: list[Model], trials: int, readings: int) -> tuple[float, float]:
    steps = sum((model.N + 1 if model.is_ring else 2 * model.N) for model in models) * readings
    return steps * trials, 1e-9 * trials * sum(trial_cost(model, readings) for model in models)


def in_time(seed: int, full: bool, model: Callable[..., Model] = single_mode) -> Plan:
    state, trials, readings = model(50, seed), 32_768 if full else 8192, 100
    study = phase_study(state, trials, readings)

    def reduce(results: list[Any]) -> Outcome:
        return _time_outcome(state, study.reduce(results))

    return Plan(study.tasks, reduce, *_cost([state], trials, readings))


def _time_outcome(model: Model, diffusion: Diffusion) -> Outcome:
    time, D, predicted = diffusion.time, diffusion.D, predicted_diffusion(model)
    shown = slice(3, None, 4)
    variance, error = diffusion.variance[shown], diffusion.variance_error[shown]
    links = [to_link(model)] * len(variance)
    traces: list[Trace] = [
        theory(time[[0, -1]], predicted * time[[0, -1]]),
        Curve(time[[0, -1]], diffusion.offset + D.value * time[[0, -1]], width=1),
        Points(time[shown], variance, "measured", error=error, links=links),
    ]
    return Outcome(
        [Chart(Axis("time, in steps"), Axis("variance of the phase, in rad²"), traces)],
        [
            Measurement("Exponent of time", diffusion.growth_exponent, Claim(1), 1),
            Measurement("D, in rad² a step", D, None, predicted),
            Measurement(
                "Coherence time", diffusion.coherence_time, None, coherence_time(predicted)
            ),
        ],
    )


def against_size(
    rule: str, seed: int, full: bool, model: Callable[..., Model] = single_mode
) -> Plan:
    sizes = (*SIZES, 800) if full else SIZES
    models = [model(N, own_seed(seed, k), rule=rule) for k, N in enumerate(sizes)]
    trials = (2048 if rule == "parallel" else 8192) * (4 if full else 1)

    def outcome(readings: list[Reading]) -> Outcome:
        return _size_outcome(rule, models, [one.details.D for one in readings])

    return scanning(models, "diffusion", trials, outcome)


def _size_outcome(rule: str, models: list[Model], D: list[Estimate]) -> Outcome:
    sizes, done = np.array([model.N for model in models], float), models[: len(D)]
    predicted = [predicted_diffusion(model) for model in models]
    prefactor, claim = REPORTED[rule]
    fit = fit_power_law(sizes[: len(D)], D)
    traces: list[Trace] = [
        theory(sizes, predicted, "closed form"),
        reported(sizes, prefactor / sizes**claim.value),
        *power_law(fit, sizes),
        measured(sizes[: len(D)], D, done),
    ]
    expected = -np.polyfit(np.log(sizes), np.log(predicted), 1)[0]
    largest = ratio_of(D[-1], Estimate(predicted[-1], 0)) if len(D) == len(models) else None
    y = Axis(f"D, in rad² a {models[0].sample_name}", log=True)
    return Outcome(
        [Chart(Axis("size N", log=True), y, traces)],
        [
            Measurement("Exponent", fit and scaled(fit.slope, -1), claim, float(expected)),
            Measurement(f"D ÷ the closed form, at N = {models[-1].N}", largest, None, 1),
            Measurement("Prefactor", fit and exp_of(fit.intercept)),
        ],
    )


FIG_6 = Figure(
    "noisy-6",
    "The phase diffuses",
    claim="The variance of the phase grows in proportion to time.",
    paper="a straight line through 400 runs, with no parameters and no slope",
    method=f"N = 50, under the sequential rule. {METHOD} The coherence time is 2/D.",
    remarks=(
        ANGLE,
        "Eq 19 takes the mean square. Noise also shifts the frequency a little, which would add a "
        "term in t², so the variance about the mean is taken here.",
    ),
    link=to_link(single_mode(50)),
    looking="panels=weights,portrait,coherence",
    build=in_time,
)

FIG_7 = Figure(
    "noisy-7",
    "Diffusion against size: parallel rule",
    claim="Under the parallel rule, D falls as 1/N.",
    paper="0.029/Nᵃ with a = 1 ± 0.03",
    method=f"{METHOD} The closed form, which is not in the paper, is D = 2σ²/(a₁² (N + 1)).",
    remarks=(
        f"{HELD_FIXED} So the prefactor cannot be checked.",
        "The ring has N + 1 units and its own onset: this β is about 1.26 times that.",
        "Eq 8 is the transpose of the matrix in eq 9. Eq 9 is used.",
    ),
    link=to_link(single_mode(50, rule="parallel")),
    looking="panels=weights,portrait,coherence",
    build=partial(against_size, "parallel"),
)

FIG_8 = Figure(
    "noisy-8",
    "Diffusion against size: sequential rule",
    claim="Under the sequential rule, D falls as 1/N².",
    paper="0.154/Nᵃ with a = 2 ± 0.036",
    method=f"{METHOD} The closed form, which is not in the paper, is D = 8σ²/(a₁² (N + 1)²).",
    remarks=(
        f"{HELD_FIXED} So the prefactor cannot be checked.",
        "The exponent is a little under 2 over these sizes, because the mean delay is (N + 1)/2.",
        "The paper's discussion has coherence lasting less than linearly in N, and its abstract "
        "linearly. The time 2/D grows as N² steps, which is N sweeps.",
    ),
    link=to_link(single_mode(50)),
    looking="panels=weights,portrait,coherence",
    build=partial(against_size, "sequential"),
)

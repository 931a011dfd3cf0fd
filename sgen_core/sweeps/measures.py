"""What a sweep can measure. A trial is a row of numbers that depends on the model and its number
alone, so trials can be computed in any grouping, anywhere, and added to later."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import mean_of, scaled
from ..analysis.survival import WaitingTimes
from ..arrays import Floats
from ..dynamics.lanes import NEVER
from ..models.model import Model
from ..models.parameters import Parameter, ParameterError, table
from ..models.perceptron import Perceptron
from ..studies import observation, phase, rare
from ..studies import passages as escape
from ..studies.exponents import BUDGET, USUAL_LAPS, Motion, lap_cost, lyapunov
from ..studies.settling import SETTLING_BUDGET, settling_time
from ..studies.simulation import Run, Simulation
from ..studies.starts import start_state
from ..theory.escape_law import depth

Row = dict[str, Any]
DIRECT_UP_TO = 1e7  # expected steps a trial
WIDTH_POINTS = 20_000


@dataclass(frozen=True)
class Job:
    """A measurement of one model."""

    columns: tuple[str, ...]  # of a trial
    sample: Callable[[range], Floats]
    reduce: Callable[[Floats], Row]
    cost: float  # of a trial, in nominal nanoseconds
    fewest: int = 1  # trials to a task, where they run side by side


@dataclass(frozen=True)
class Measure:
    job: Callable[..., Job]  # from a model and the options; it refuses what it cannot measure
    trials: int  # unless the study says otherwise
    columns: tuple[str, ...]  # of results.csv
    options: Mapping[str, Parameter] = field(default_factory=dict)


def _cells(name: str, estimate: Estimate | None) -> Row:
    return {name: estimate.value, f"{name}_error": estimate.error} if estimate else {}


def _each(trial: Callable[[int], list[float]], trials: range) -> Floats:
    return np.array(list(map(trial, trials)), float)


def _escape(model: Model, method: str, max_steps: int | None) -> Job:
    rivals = escape.require_rivals(model)
    expected = escape.expected_steps(rivals)
    if method == "auto" and max_steps is None and expected > DIRECT_UP_TO:
        try:
            return _rare_escape(rivals)
        except ParameterError:
            if expected > escape.MAX_STEPS:
                raise
    if method == "rare":
        return _rare_escape(rivals)
    limit = escape.step_limit(rivals, max_steps)

    def sample(trials: range) -> Floats:
        times = escape.passage_times(rivals, trials, limit)
        return np.column_stack([np.minimum(times, limit), times == NEVER]).astype(float)

    def reduce(samples: Floats) -> Row:
        waits = WaitingTimes(samples[:, 0].astype(np.int64), samples[:, 1] > 0)
        censored = int(waits.censored.sum())
        note = f"{censored} trials were cut off at {limit} steps" if censored else ""
        found = _escape_row(rivals, "direct", waits.mean) | _cells("median", waits.median)
        return found | {"steps": int(waits.times.sum()), "note": note}

    cost = min(expected, limit) * _lane_cost(rivals)
    return Job(("time", "censored"), sample, reduce, cost, fewest=128)


def _rare_escape(model: Perceptron) -> Job:
    rare.require_barrier(model)

    def sample(trials: range) -> Floats:
        found = rare.line_repeats(model, 1.0, trials)
        return np.column_stack([found.rates, found.costs])

    def reduce(samples: Floats) -> Row:
        found = rare.RareEscape(samples[:, :-1], samples[:, -1].astype(np.int64))
        note = "" if found.is_reliable else "too few trials carry the mean to trust its error"
        work = {"steps": found.steps, "note": note}
        return _escape_row(model, "rare", found.time) | work

    columns = (*(f"rate_to_{K}" for K in model.K[1:]), "steps")
    return Job(columns, sample, reduce, rare.repeat_steps(model) * _lane_cost(model))


def _lane_cost(model: Perceptron) -> float:
    return 1.5 + len(model.K) / 4


def _escape_row(model: Perceptron, method: str, mean: Estimate | None) -> Row:
    tau = escape.gains_of(model)[0] - 1
    setting = {"depth": depth(model.N, tau, model.sigma), "barrier": escape.barrier(model)}
    times = _cells("mean", mean) | _cells("reduced", mean and scaled(mean, tau / model.N))
    return times | setting | {"method": method}


def _diffusion(model: Model) -> Job:
    study, readings = phase.phase_study(model, 2), phase.default_readings(model)

    def sample(trials: range) -> Floats:
        shifts, wave_number = phase.phase_shifts(model, trials, readings)
        return np.column_stack([shifts, np.full(len(trials), wave_number)])

    def reduce(samples: Floats) -> Row:
        found = study.reduce([(samples[:, :-1], samples[0, -1])])
        return _cells("D", found.D) | {"D_theory": found.predicted}

    columns = (*(f"phase_{k + 1}" for k in range(readings)), "wave_number")
    return Job(columns, sample, reduce, phase.trial_cost(model, readings), fewest=32)


def _settled_run(model: Model, start: Floats, trial: int, steps: int) -> Run:
    """Of the first unit, if the model is a ring."""
    simulation = Simulation(model, initial=np.asarray(start), trial=trial)
    simulation.settle()
    run = simulation.advance(steps, [0] if model.is_ring else None)
    return replace(run, series=run.series.ravel(), output=run.output.ravel())


def _series_steps(model: Model, steps: int | None) -> int:
    return steps or (WIDTH_POINTS if model.is_ring else min(max(100_000, 1000 * model.N), 10**7))


def _run_cost(model: Model, steps: int) -> float:
    return steps * model.wiring.cost + min(
        settling_time(model) * model.wiring.cost, SETTLING_BUDGET
    )


def _means(names: tuple[str, ...], missing: str, samples: Floats) -> Row:
    """The last column says whether a trial settled. Trials with no answer are left out."""
    found = samples[np.isfinite(samples[:, 0])]
    faults = {
        missing: len(samples) - len(found),
        "did not settle": int(np.sum(samples[:, -1] == 0)),
    }
    row: Row = {"note": "; ".join(f"{n} trials {fault}" for fault, n in faults.items() if n)}
    for name, values in zip(names, found.T, strict=False):
        row |= _cells(name, mean_of(values) if len(values) else None)
    return row


def _width(model: Model, steps: int | None) -> Job:
    if not model.sigma:
        raise ParameterError("sigma", "must be above 0, since only noise gives the orbit a width")
    length, names = _series_steps(model, steps), ("width", "stored_width")

    def trial(number: int) -> list[float]:
        noisy = _settled_run(model, start_state(model, number), number, length)
        clean = _settled_run(model.replace(sigma=0), noisy.state, number, min(length, 50_000))
        found = observation.broadening(model, noisy, clean, WIDTH_POINTS)
        offsets = found.output, found.stored
        widths = [math.nan if x is None else observation.width(x).value for x in offsets]
        return [*widths, bool(noisy.settled and clean.settled)]

    reduce = partial(_means, names, "had no loop to measure from")
    return Job(
        (*names, "settled"), partial(_each, trial), reduce, 2 * _run_cost(model, length) + 1e7
    )


def _dimension(model: Model, steps: int | None, signal: str) -> Job:
    length, names = _series_steps(model, steps), ("dimension", "dimension_low", "dimension_high")

    def trial(number: int) -> list[float]:
        run = _settled_run(model, start_state(model, number), number, length)
        found = observation.dimension(model, run, signal == "before-noise")
        if found.value is None or found.interval is None:
            return [math.nan, math.nan, math.nan, bool(run.settled)]
        return [found.value, *found.interval, bool(run.settled)]

    reduce = partial(_means, names, "showed no dimension")
    return Job((*names, "settled"), partial(_each, trial), reduce, _run_cost(model, length) + 8e7)


def _lyapunov(model: Model, steps: int | None) -> Job:
    if steps is not None and not model.is_ring and steps < 16 * (model.N + 1):
        raise ParameterError("steps", f"must be at least 16 (N + 1), not {steps}")

    def trial(number: int) -> list[float]:
        found = lyapunov(model, steps, trial=number)
        return [found.value, found.reading is Motion.CHAOTIC, found.reading is not Motion.UNDECIDED]

    def reduce(samples: Floats) -> Row:
        row = _means(("lyapunov",), "fell exactly to rest", samples)
        return row | {"chaotic_share": samples[:, 1].mean()}

    following = steps * model.wiring.cost if steps else min(USUAL_LAPS * lap_cost(model), BUDGET)
    cost = _run_cost(model, 0) + 2.5 * following + 2e6
    return Job(("lyapunov", "chaotic", "settled"), partial(_each, trial), reduce, cost)


# fmt: off
STEPS = Parameter("steps", "Steps", "Steps, or sweeps, in a trial.", None, int, 1000, 10**7)
SIGNAL = Parameter("signal", "Series", "", "stored", words=("stored", "before-noise"))
MEASURES = {
    "escape": Measure(
        _escape, 400,
        ("mean", "mean_error", "median", "median_error", "reduced", "reduced_error",
         "depth", "barrier", "method", "steps"),
        table(Parameter("method", "Method", "", "auto", words=("auto", "direct", "rare")),
              Parameter("max_steps", "Longest trial", "", None, int, 1, 10**12))),
    "width": Measure(
        _width, 8, ("width", "width_error", "stored_width", "stored_width_error"), table(STEPS)),
    "diffusion": Measure(_diffusion, 2000, ("D", "D_error", "D_theory")),
    "dimension": Measure(
        _dimension, 4, ("dimension", "dimension_error", "dimension_low", "dimension_high"),
        table(STEPS, SIGNAL)),
    "lyapunov": Measure(
        _lyapunov, 4, ("lyapunov", "lyapunov_error", "chaotic_share"), table(STEPS)),
}
# fmt: on

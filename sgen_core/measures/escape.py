"""The mean time for noise to hand the lead from a perceptron's first mode to a rival."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import scaled
from ..analysis.survival import WaitingTimes
from ..charts import Row, View
from ..dynamics.lanes import NEVER
from ..models.model import Model
from ..models.parameters import Parameter, ParameterError, table
from ..models.perceptron import Perceptron
from ..models.rest import is_symmetric
from ..notation import format_number
from ..simd import WIDTH
from ..studies import passages, rare
from ..studies.rare import RareEscape
from ..theory.escape_law import depth, tanh_twin
from ..theory.first_passage import mean_and_median
from .kinds import EnsembleMeasure, Job, Samples
from .reading import Reading

DIRECT_UP_TO = 1e7  # expected steps a trial
TRIALS, TOTAL_STEPS = (3 * WIDTH, 400), 3e8  # between those, as many as this pays for
REPEATS, RARE_STEPS = (12, 128), 1e9
LARGEST_TAU, LARGEST_BARRIER_ERROR, HIGHEST_BARRIER = 0.1, 0.15, 60
SHALLOWEST = 1.0  # τ√N/σ
LARGEST_STRIDE = 0.03  # σ/√N, by which one lap of noise moves an amplitude
NO_TWIN = "The law is for an undriven wave that grows gently from rest, which this one does not."


def plan(model: Model, method: str = "auto", max_steps: int | None = None) -> Job:
    rivals = passages.require_rivals(model)
    expected = passages.expected_steps(rivals)
    if method == "rare":
        return _rare(rivals)
    if method == "auto" and max_steps is None and expected > DIRECT_UP_TO:
        try:
            return _rare(rivals)
        except ParameterError:
            if expected > passages.MAX_STEPS:
                raise
    return _direct(rivals, passages.step_limit(rivals, max_steps), expected)


def _direct(model: Perceptron, limit: int, expected: float) -> Job:
    def sample(trials: range) -> Samples:
        times = passages.passage_times(model, trials, limit)
        return Samples(np.column_stack([np.minimum(times, limit), times == NEVER]).astype(float))

    def reduce(samples: Samples) -> Reading:
        waits = WaitingTimes(samples.numbers[:, 0].astype(np.int64), samples.numbers[:, 1] > 0)
        more = {"method": "direct", "steps": int(waits.times.sum())} | _named(
            "median", waits.median
        )
        more |= _named("tail", waits.tail.time if waits.tail else None)
        note = "" if waits.mean else "Too few trials escaped to give a mean."
        if censored := int(waits.censored.sum()):
            cut = f"{censored} trials were cut off at {format_number(limit)} steps"
            note = f"{cut}, and count as at least that long. {note}".strip()
        return _reading(model, waits.mean, note, more, waits)

    cost = min(expected, limit) * model.line.lane_cost
    trials = int(np.clip(TOTAL_STEPS / expected, *TRIALS))
    return Job(("time", "censored"), sample, reduce, cost, trials, fewest=WIDTH)


def _rare(model: Perceptron) -> Job:
    rare.require_barrier(model)

    def sample(trials: range) -> Samples:
        found = rare.line_repeats(model, 1.0, trials)
        return Samples(np.column_stack([found.rates, found.costs]))

    columns = (*(f"rate_to_{K}" for K in model.K[1:]), "steps")
    steps = rare.repeat_steps(model)
    repeats = int(np.clip(RARE_STEPS / steps, *REPEATS))
    return Job(
        columns, sample, partial(_rare_reading, model), steps * model.line.lane_cost, repeats
    )


def _rare_reading(model: Perceptron, samples: Samples) -> Reading:
    found = RareEscape(samples.numbers[:, :-1], samples.numbers[:, -1].astype(np.int64))
    note = "" if found.is_reliable else "Too few repeats carry the mean to trust its error."
    note = note if found.time else "The rare-event estimator found no escape."
    return _reading(model, found.time, note, {"method": "rare", "steps": found.steps}, found)


def _named(name: str, estimate: Estimate | None) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_error": estimate.error} if estimate else {}


def _reading(
    model: Perceptron, mean: Estimate | None, note: str, more: dict[str, Any], details: Any
) -> Reading:
    value, error = (mean.value, mean.error) if mean else (None, None)
    if (twin := tanh_twin(model)) is None:
        return Reading(value, error, None, f"{note} {NO_TWIN}".strip(), more, details)
    tau, reason = passages.gains_of(twin)[0] - 1, _obstacle(twin)
    if not (reason or is_symmetric(model)):
        reason = "A bias bends f unevenly, which the law leaves out."
    more |= {"depth": depth(twin.N, tau, twin.sigma), "barrier": passages.barrier(twin)}
    more |= _named("reduced", mean and scaled(mean, tau / model.N))
    predicted = None
    if not reason:
        predicted, more["median_theory"] = mean_and_median(twin.N, 1 + tau, twin.sigma)
        more["reduced_theory"] = predicted * tau / model.N
    return Reading(value, error, predicted, f"{note} {reason}".strip(), more, details)


def _obstacle(model: Perceptron) -> str:
    """Why two amplitudes that diffuse in their landscape are not a fair picture, or ""."""
    gains = passages.gains_of(model)
    if len(gains) > 2 or any(model.phi) or not math.isclose(*gains) or len(set(model.R)) > 1:
        return "The wait is predicted for two equal modes at φ = 0."
    if any(passages.phase_ties(model.K[0], model.K[1], model.N)):
        return "These wave numbers resonate, which ties the modes' phases; no law here covers that."
    tau, barrier = gains[0] - 1, passages.barrier(model)
    if model.sigma / math.sqrt(model.N) > LARGEST_STRIDE:
        return "One lap of this noise moves the amplitudes too far for them to diffuse."
    if depth(model.N, tau, model.sigma) < SHALLOWEST:
        return "So close to onset there are no wells to escape from: the noise swamps both modes."
    if tau > LARGEST_TAU or tau * barrier > LARGEST_BARRIER_ERROR or barrier > HIGHEST_BARRIER:
        return "So far above onset, the law's error in the barrier is too large in the time."
    return ""


def show(reading: Reading) -> View:
    found: WaitingTimes | RareEscape = reading.details
    view, mean = found.view(), reading.row("Mean (steps)", 2)
    if isinstance(found, WaitingTimes):
        view = replace(view, quantities=("median", "escape", "tail"))
        rows = [
            reading.part("median").row("Median (steps)", 2),
            mean,
            *(Row(*row) for row in view.readings[2:]),
        ]
    else:
        height = Row(
            "Barrier, in units of the noise", "–", format_number(reading.more["barrier"], 3)
        )
        rows = [mean, height, *(Row(*row) for row in view.readings[1:])]
    return replace(view, readings=rows, note=reading.reason, columns=("Measured", "Predicted"))


# fmt: off
MEASURE = EnsembleMeasure(
    "escape", "Mean escape time", plan, show=show, tolerance=0.25, sweep_trials=400, column="mean",
    options=table(
        Parameter("method", "Method", "Direct trials, or the rare-event estimator.",
                  "auto", words=("auto", "direct", "rare")),
        Parameter("max_steps", "Longest trial", "Direct trials are cut off here.",
                  None, int, 1, 10**12),
    ),
    more=("median", "median_error", "median_theory", "reduced", "reduced_error", "depth", "barrier",
          "method", "steps", "tail", "tail_error"),
    parts={"median": "Median escape time", "tail": "Decay time of the escapes' tail",
           "reduced": "Mean escape time × τ/N"},
)
# fmt: on

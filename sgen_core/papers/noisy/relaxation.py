"""The time to relax on to the orbit grows with N."""

import math
from functools import partial
from itertools import count

import numpy as np

from ...analysis.fits import fit_power_law, mean_of
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Trace
from ...models.links import to_link
from ...models.perceptron import Perceptron
from ...studies.simulation import simulate
from ...theory.coherence import relaxation_time
from ...theory.orbit import predict
from ..drawing import measured, power_law, theory
from ..figure import Figure, Outcome, Plan, own_seed
from ..verdict import Claim, Measurement

SIZES = (50, 100, 200, 400, 800, 1600, 3200)
LAPS = 60
ARRIVED, CLOSE = 1e-2, 1e-5  # relative distances from the final amplitude


def state(N: int, seed: int = 1) -> Perceptron:
    """K shares no factor with N, so that each lap of N steps is one whole period."""
    K = next(K for K in count(round(0.3 * N)) if math.gcd(K, N) == 1)
    return Perceptron(N=N, K=(K,), gain=1.434, seed=seed)


def approaches(model: Perceptron, trials: int) -> Floats:
    """For each random start: the steps to arrive, and then to come a factor e closer."""
    times = np.empty((trials, 2))
    for trial in range(trials):
        laps = simulate(model, LAPS * model.N, transient=0, trial=trial).series.reshape(LAPS, -1)
        level = np.sqrt(np.mean(laps**2, axis=1))
        nearness = np.maximum.accumulate(-np.log(abs(1 - level / level[-1]).clip(1e-12)))
        arrived, close = np.interp(-np.log([ARRIVED, CLOSE]), nearness, np.arange(LAPS) + 0.5)
        times[trial] = arrived, (close - arrived) / math.log(ARRIVED / CLOSE)
    return model.N * times


def plan(seed: int, full: bool) -> Plan:
    models = [state(N, own_seed(seed, k)) for k, N in enumerate(SIZES)]
    trials = 400 if full else 40
    steps = LAPS * trials * sum(SIZES)
    tasks = [partial(approaches, model, trials) for model in models]
    return Plan(tasks, partial(_outcome, models), steps, 2e-8 * steps)


def _outcome(models: list[Perceptron], results: list[Floats]) -> Outcome:
    N, done = SIZES[: len(results)], models[: len(results)]
    arrival, folding = ([mean_of(times[:, column]) for times in results] for column in (0, 1))
    fit, whole = fit_power_law(N, folding), fit_power_law(N, arrival)
    predicted = [
        relaxation_time(model, predict(model, finite_size=False).modes[0]) for model in models
    ]
    traces: list[Trace] = [
        theory(SIZES, predicted),
        *power_law(whole, SIZES, Colour.SECOND),
        measured(N, folding, done, "to come closer by e"),
        measured(N, arrival, done, "to arrive within 1%", Colour.SECOND, hollow=True),
    ]
    largest = folding[-1] if len(done) == len(models) else None
    return Outcome(
        [Chart(Axis("size N", log=True), Axis("time, in steps", log=True), traces)],
        [
            Measurement("Exponent", fit and fit.slope, Claim(1, allowance=1 / SIZES[0]), 1),
            Measurement("Exponent of the time to arrive", whole and whole.slope),
            Measurement(f"Relaxation time at N = {SIZES[-1]}", largest, None, predicted[-1]),
        ],
    )


RELAXATION = Figure(
    "noisy-relaxation",
    "Relaxation time",
    claim="The time to relax on to the orbit is proportional to N.",
    paper="stated in the introduction, from earlier work",
    method=(
        "Random starts at β = 1.434 β_c and φ = 0, without noise. The relaxation time is that in "
        "which the amplitude comes closer to its final value by a factor e, once it is within 1%. "
        "Terms of order 1/N are allowed in the exponent."
    ),
    remarks=(
        "The paper does not define the time. That to arrive from a random start grows a little "
        "faster, as N ln N, because such a start holds only 1/√N of the mode.",
    ),
    link=to_link(state(200)),
    build=plan,
)

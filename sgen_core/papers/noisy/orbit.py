"""Figs 2 and 3: the orbit without noise, and with it."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.embedding import scattered
from ...analysis.fits import mean_of
from ...arrays import Floats
from ...charts import Axis, Chart, Cloud, Colour, Trace
from ...measures import amplitude, frequency, width
from ...models.links import to_link
from ...models.model import Model
from ...studies.observation import Observation
from ...theory.orbit import predict
from ..drawing import theory
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .states import ORBIT, uniform
from .width import METHOD

NOISY_ORBIT = ORBIT.replace(**uniform(0.1))
STEPS = 1 << 16
DRAWN = 4000  # points in all


@dataclass(frozen=True)
class Orbit:
    amplitude: float
    wave_number: float
    output: Floats  # (2, points)
    stored: Floats
    widths: tuple[float | None, ...] = ()  # before noise and stored; then both as predicted
    reach: float = math.nan  # the stored points' deepest step inside, over the hole's radius


def orbit(model: Model, trial: int, points: int) -> Orbit:
    seen = Observation(model, trial=trial, steps=STEPS)
    A, line = (one.read(seen).value or math.nan for one in (amplitude, frequency))
    output, stored = (scattered(x, points) for x in (seen.record.output, seen.record.series))
    if not model.sigma:
        return Orbit(A, model.N * line, output, stored)
    before_noise = width.read(seen)
    after_noise, found = before_noise.part("stored_width"), before_noise.details
    widths = before_noise.value, after_noise.value, before_noise.predicted, after_noise.predicted
    reach = -found.stored.min() / abs(found.loop.vertices).min()
    return Orbit(A, model.N * line, output, stored, widths, reach)


def plan(model: Model, seed: int, full: bool) -> Plan:
    model, runs = model.replace(seed=seed), 64 if full else 16
    tasks = [partial(orbit, model, trial, DRAWN // runs) for trial in range(runs)]
    reduce = partial(_noisy_outcome, model) if model.sigma else _clean_outcome
    return Plan(tasks, reduce, runs * STEPS, runs * (0.02 if model.sigma else 0.005))


def _portrait(traces: list[Trace]) -> Chart:
    return Chart(Axis("S(t)", (-1.1, 1.1)), Axis("S(t − 1)", (-1.1, 1.1)), traces, square=True)


def _amplitude(model: Model, runs: list[Orbit]) -> Measurement:
    A = predict(model, finite_size=False).modes[0].amplitude
    measured = mean_of([run.amplitude for run in runs])
    return Measurement("Amplitude A", measured, Claim(A, allowance=A / model.N))


def _clean_outcome(runs: list[Orbit]) -> Outcome:
    mode = predict(ORBIT, finite_size=False).modes[0]
    x, y = np.hstack([run.output for run in runs])
    K, exact = ORBIT.K[0], predict(ORBIT, finite_size=True).modes[0].wave_number
    shift = mean_of([K - run.wave_number for run in runs])
    claim = Claim(K - mode.wave_number, allowance=1 / ORBIT.N)
    return Outcome(
        [_portrait([Cloud(x, y, "measured"), theory(*mode.loop(), "eq 5 and 6")])],
        [_amplitude(ORBIT, runs), Measurement("K − N × frequency", shift, claim, K - exact)],
    )


def _noisy_outcome(model: Model, runs: list[Orbit]) -> Outcome:
    widths = np.array([run.widths for run in runs], float).T
    output, stored = mean_of(widths[0]), mean_of(widths[1])
    predicted, predicted_stored = runs[0].widths[2:]
    clouds = np.hstack([run.stored for run in runs]), np.hstack([run.output for run in runs])
    traces: list[Trace] = [
        Cloud(clouds[0][0], clouds[0][1], "stored", Colour.SECOND),
        Cloud(clouds[1][0], clouds[1][1], "before noise"),
        theory(*predict(model, finite_size=False).modes[0].loop(), "eq 5 and 6"),
    ]
    reach = mean_of([run.reach for run in runs])
    return Outcome(
        [_portrait(traces)],
        [
            Measurement("Deepest step inside ÷ the hole's radius", reach, Claim.below(1)),
            Measurement("Width before noise", output, None, predicted),
            Measurement("Width, stored", stored, None, predicted_stored),
            _amplitude(model, runs),
        ],
    )


FIG_2 = Figure(
    "noisy-2",
    "The orbit without noise",
    claim="One mode in the weights gives the orbit tanh(A cos 2π(K − φ)t/N), with A from eq 6.",
    paper="eq 5 and 6, at N = 50, K = 17, β = 1/17 and φ = 0.123",
    method=(
        f"Runs of {STEPS:,} steps from random starts. A is √2 times the RMS of the field, and the "
        "frequency is that of the strongest line. The equations are of leading order in N, so a "
        "share 1/N of A, and 1/N of a wave number, are allowed."
    ),
    remarks=(
        "A is the amplitude of the field; the series itself peaks at tanh A.",
        "The series in eq 6 diverges above A = π/2, which is β = 1.524 β_c. Its sum is an "
        "integral, A = (β/β_c) (1/π) ∫ tanh(A cos θ) cos θ dθ, which is used here.",
    ),
    link=to_link(ORBIT),
    build=partial(plan, ORBIT),
)

FIG_3 = Figure(
    "noisy-3",
    "The orbit with noise",
    claim="Noise broadens the orbit, but the series stays confined to a band around it.",
    paper="a picture, with Fig 2's parameters and uniform noise of ±0.1",
    method=f"{METHOD} The series is confined if no point comes as far in as the loop's centre.",
    remarks=(
        "The paper does not say whether it draws the stored series or the output before noise. "
        "Both are shown; the first is several times wider.",
    ),
    link=to_link(NOISY_ORBIT),
    build=partial(plan, NOISY_ORBIT),
)

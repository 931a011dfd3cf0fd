"""Figs 2 and 3: the orbit without noise, and with it."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.embedding import scattered
from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of
from ...analysis.spectrum import power_spectrum
from ...arrays import Floats
from ...charts import Axis, Chart, Cloud, Colour, Trace
from ...models.links import to_link
from ...models.model import Model
from ...studies.observation import broadening, width
from ...studies.simulation import simulate
from ...theory.orbit import predict
from ..drawing import theory
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .states import ORBIT, uniform
from .width import METHOD, POINTS, pooled, predicted_width

NOISY_ORBIT = ORBIT.replace(**uniform(0.1))
STEPS = 1 << 16
DRAWN = 4000  # points in all


@dataclass(frozen=True)
class Orbit:
    amplitude: float
    wave_number: float
    output: Floats  # (2, points)
    stored: Floats
    widths: tuple[Estimate, ...] = ()  # before noise, and stored
    reach: float = math.nan  # the stored points' deepest step inside, over the hole's radius


def orbit(model: Model, trial: int, points: int) -> Orbit:
    run = simulate(model, STEPS, trial=trial)
    amplitude = math.sqrt(2 * np.mean(np.arctanh(run.output) ** 2))
    wave_number = model.N * power_spectrum(run.output).peak()
    seen = amplitude, wave_number, scattered(run.output, points), scattered(run.series, points)
    if not model.sigma:
        return Orbit(*seen)
    offsets = broadening(model, run, simulate(model.replace(sigma=0), STEPS), POINTS)
    assert offsets.output is not None
    assert offsets.stored is not None
    reach = -offsets.stored.min() / np.hypot(*offsets.clean).min()
    return Orbit(*seen, (width(offsets.output), width(offsets.stored)), reach)


def plan(model: Model, seed: int, full: bool) -> Plan:
    model, runs = model.replace(seed=seed), 64 if full else 16
    tasks = [partial(orbit, model, trial, DRAWN // runs) for trial in range(runs)]
    reduce = partial(_noisy_outcome, model) if model.sigma else _clean_outcome
    return Plan(tasks, reduce, runs * STEPS, runs * (0.02 if model.sigma else 0.005))


def _portrait(traces: list[Trace]) -> Chart:
    return Chart(Axis("S(t)", (-1.1, 1.1)), Axis("S(t − 1)", (-1.1, 1.1)), traces, square=True)


def _amplitude(model: Model, runs: list[Orbit]) -> Measurement:
    A = predict(model).modes[0].amplitude
    measured = mean_of([run.amplitude for run in runs])
    return Measurement("Amplitude A", measured, Claim(A, allowance=A / model.N))


def _clean_outcome(runs: list[Orbit]) -> Outcome:
    mode = predict(ORBIT).modes[0]
    x, y = np.hstack([run.output for run in runs])
    K, exact = ORBIT.K[0], predict(ORBIT, finite_size=True).modes[0].wave_number
    shift = mean_of([K - run.wave_number for run in runs])
    claim = Claim(K - mode.wave_number, allowance=1 / ORBIT.N)
    return Outcome(
        [_portrait([Cloud(x, y, "measured"), theory(*mode.loop(), "eq 5 and 6")])],
        [_amplitude(ORBIT, runs), Measurement("K − N × frequency", shift, claim, K - exact)],
    )


def _noisy_outcome(model: Model, runs: list[Orbit]) -> Outcome:
    output, stored = (pooled(widths) for widths in zip(*(run.widths for run in runs), strict=True))
    clouds = np.hstack([run.stored for run in runs]), np.hstack([run.output for run in runs])
    traces: list[Trace] = [
        Cloud(clouds[0][0], clouds[0][1], "stored", Colour.SECOND),
        Cloud(clouds[1][0], clouds[1][1], "before noise"),
        theory(*predict(model).modes[0].loop(), "eq 5 and 6"),
    ]
    predicted, reach = predicted_width(model), mean_of([run.reach for run in runs])
    return Outcome(
        [_portrait(traces)],
        [
            Measurement("Width before noise", output, Claim.above(0), predicted),
            Measurement("Width, stored", stored, None, math.hypot(predicted, model.sigma)),
            Measurement("Deepest step inside ÷ the hole's radius", reach, Claim.below(1)),
            _amplitude(model, runs),
        ],
    )


FIG_2 = Figure(
    "noisy-2",
    "The orbit without noise",
    claim="One mode in the weights gives the orbit tanh(A cos 2π(K − φ)t/N), with A from eq 6.",
    paper="eq 5 and 6, at N = 50, K = 17, β = 1/17 and φ = 0.123",
    method=(
        f"Runs of {STEPS:,} steps from random starts. A is √2 times the RMS of artanh S, and the "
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

"""Fig 1: rows of different amplitudes give loops of different sizes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.fits import mean_of
from ...analysis.spectrum import power_spectrum
from ...arrays import Floats
from ...charts import Axis, Chart, Cloud, Colour, Points, Trace
from ...models.links import to_link
from ...models.model import Model
from ...models.network import RowAmplitudeNetwork
from ...studies.exponents import lyapunov
from ...studies.fields import field_amplitude
from ...studies.observation import watch
from ...studies.simulation import Simulation
from ...studies.units import row_sizes
from ...theory.mode import row_amplitudes
from ...theory.orbit import predict
from ...theory.saturation import first_harmonic
from ..drawing import reported, theory
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .samples import ZERO_EXPONENT, measured_onset, seeds

MODEL = RowAmplitudeNetwork(N=101, K=(7,), R_spread=0.5, beta=0.035)
SWEEPS = 8192


@dataclass(frozen=True)
class Sample:
    loops: Floats  # (sweeps, five units)
    R: Floats
    A: Floats
    printed: float  # A/R by the right side of eq 6, at the measured amplitudes
    predicted: float  # A/R by the self-consistent theory
    wave_number: float
    onset: float  # over eq 7's
    exponents: list[float]


def sample(model: Model) -> Sample:
    simulation = Simulation(model)
    simulation.skip(2000)
    series, _, fields = watch(simulation, SWEEPS, np.arange(model.N + 1))
    R, A = row_sizes(model), field_amplitude(fields)
    f1 = np.array([first_harmonic(amplitude) / 2 for amplitude in A])
    exponents = lyapunov(model, 2048, count=2, transient=0, initial=simulation.state).exponents
    return Sample(
        series[:1500, :5].copy(),
        R,
        A,
        model.beta / 2 * float(np.mean(f1.sum() - f1)),
        float(np.mean(row_amplitudes(model, predict(model, finite_size=False).modes[0]) / R)),
        model.N * power_spectrum(series[:, 0]).peak(),
        measured_onset(model) / model.beta_c,
        [exponent.value for exponent in exponents],
    )


def plan(seed: int, full: bool, model: Model = MODEL) -> Plan:
    models = [model.replace(seed=one) for one in seeds(seed, 64 if full else 16)]
    steps = len(models) * 20_000 * model.N
    return Plan([partial(sample, one) for one in models], _outcome, steps, 4e-8 * steps)


def _outcome(samples: list[Sample]) -> Outcome:
    first, ends = samples[0], np.array([0.5, 1.5])
    loops = [
        Cloud(x[:-1], x[1:], f"unit {unit + 1}", Colour.nth(unit))
        for unit, x in enumerate(first.loops.T)
    ]
    lines: list[Trace] = [
        theory(ends, first.predicted * ends, "eq 6 without its 1/2"),
        reported(ends, first.printed * ends, "eq 6 as printed"),
        Points(first.R, first.A, "measured"),
    ]
    ratio = mean_of([np.mean(one.A / one.R) for one in samples])
    printed = float(np.mean([one.printed for one in samples]))
    predicted = float(np.mean([one.predicted for one in samples]))
    scatter = mean_of([np.std(one.A / one.R) / np.mean(one.A / one.R) for one in samples])
    largest, second = (mean_of([one.exponents[k] for one in samples]) for k in range(2))
    wave_number = mean_of([one.wave_number for one in samples])
    onset, leading = mean_of([one.onset for one in samples]), 2 / MODEL.N
    return Outcome(
        [
            Chart(Axis("S(t)", (-1.1, 1.1)), Axis("S(t + 1)", (-1.1, 1.1)), loops, square=True),
            Chart(Axis("row amplitude R(j)"), Axis("field amplitude A(j)", (0, 3.2)), lines),
        ],
        [
            Measurement("A(j)/R(j)", ratio, Claim(printed, allowance=leading * printed), predicted),
            Measurement("Its relative scatter over units", scatter, Claim.below(0.05)),
            Measurement("Temporal wave number", wave_number, Claim(7, allowance=7 * leading)),
            Measurement("Onset ÷ eq 7", onset, Claim(1, allowance=leading)),
            Measurement("Largest exponent", largest, ZERO_EXPONENT),
            Measurement("Second exponent", second, Claim.below(0)),
        ],
        [f"The amplitudes are {ratio.value / printed:.2f} times the right side of eq 6."],
    )


FIG_1 = Figure(
    "chaos-1",
    "Amplitudes by row",
    claim="With an amplitude for each row, every unit follows a loop whose size eq 6 gives.",
    paper="five loops at N = 101, β = 0.035 and R within 0.5 to 1.5; eq 5 to 7",
    method=(
        f"Each sample of the amplitudes runs for {SWEEPS:,} sweeps; the first is drawn. A(j) is √2 "
        "times the RMS of its field. The onset is the β at which a disturbance of rest stops "
        "shrinking. A closed curve has one zero exponent, and the next is negative. The equations "
        "are of leading order, so a share 2/N is allowed."
    ),
    remarks=(
        "Eq 6 and eq 11 have a factor 1/2 too many. With the paper's f₁(A) ≈ A/2, the equation "
        "that gives its own eq 7 is A(j) = β R(j) Σ f₁(A(m)).",
        "The caption gives no wave number. K = 7 is used.",
    ),
    link=to_link(MODEL),
    looking="panels=units,amplitudes,lyapunov",
    build=plan,
)

"""A perceptron with random weights settles on a single frequency."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.fits import share_of
from ...analysis.spectrum import power_spectrum
from ...arrays import Floats
from ...charts import Axis, Chart, Colour, Curve, Points, Trace
from ...models.links import to_link
from ...models.perceptron import RandomPerceptron
from ...models.resonance import fold
from ...studies.simulation import simulate
from ..drawing import theory
from ..figure import Figure, Outcome, Plan, own_seed
from ..verdict import Claim, Measurement

N, GAIN, TRANSIENT, STEPS = 100, 1.3, 200_000, 1 << 14
LINE_BINS = 6  # on each side of a line; the Hann window leaks under 1e-4 beyond them
PURE = 0.99


@dataclass(frozen=True)
class Settled:
    model: RandomPerceptron
    wave_number: float
    share: float  # of the power, in that line and its odd harmonics
    envelope: Floats  # the spectrum's greatest power in each of 512 bands


def settled(model: RandomPerceptron) -> Settled:
    spectrum = power_spectrum(simulate(model, STEPS, transient=TRANSIENT).series)
    peak = spectrum.peak()
    harmonics = np.array([[fold(order * peak)] for order in (1, 3, 5, 7)])
    own = (abs(spectrum.frequency - harmonics) <= LINE_BINS / STEPS).any(axis=0)
    share = float(spectrum.power[own].sum() / spectrum.power.sum())
    return Settled(model, N * peak, share, spectrum.power[:-1].reshape(512, -1).max(axis=1))


def plan(seed: int, full: bool) -> Plan:
    count = 800 if full else 100
    models = [RandomPerceptron(N=N, gain=GAIN, seed=own_seed(seed, k)) for k in range(count)]
    steps = count * (TRANSIENT + STEPS)
    return Plan([partial(settled, model) for model in models], _outcome, steps, 3.5e-8 * steps)


def _outcome(runs: list[Settled]) -> Outcome:
    found = np.array([run.wave_number for run in runs])
    strongest = np.array([run.model.resonances[0].wave_number for run in runs])
    gaps = [min(abs(r.wave_number - run.wave_number) for r in run.model.resonances) for run in runs]
    first = next((run for run in runs if 0.1 < run.wave_number / N < 0.4), runs[0])
    weights = abs(np.fft.rfft(first.model.line.J, 1024))[:-1] ** 2
    k = (np.arange(512) + 0.5) * N / 1024
    spectra: list[Trace] = [
        Curve(k, weights / weights.max(), "one set of weights", Colour.SECOND),
        Curve(k, (first.envelope / first.envelope.max()).clip(1e-7), "its series"),
    ]
    choices: list[Trace] = [
        theory([0, N / 2], [0, N / 2], "the strongest wins"),
        Points(strongest, found, "measured", links=[to_link(run.model) for run in runs]),
    ]
    return Outcome(
        [
            Chart(Axis("wave number"), Axis("relative power", (1e-6, 3), log=True), spectra),
            Chart(Axis("the weights' strongest resonance"), Axis("frequency × N"), choices),
        ],
        [
            Measurement(
                "Share that settle on one frequency",
                share_of([run.share > PURE for run in runs]),
                Claim(1, allowance=0.05),
            ),
            Measurement(
                "Share on a resonance of the weights",
                share_of([gap < 0.25 for gap in gaps]),
                Claim(1, allowance=0.05),
            ),
            Measurement("Share on the strongest", share_of(abs(found - strongest) < 0.25)),
        ],
    )


RANDOM_WEIGHTS = Figure(
    "noisy-random-weights",
    "Random weights",
    claim="A generic perceptron settles on an orbit governed by one Fourier mode of its weights.",
    paper="stated in the introduction, from earlier work",
    method=(
        f"Gaussian weights with N = {N}, at {GAIN} times their own onset, without noise. A series "
        f"has one frequency if {PURE:.0%} of its power is in a line and its odd harmonics. "
        "Generic is taken to allow one exception in twenty."
    ),
    remarks=(
        "The paper does not say which mode wins. It is usually the one with the lowest onset, but "
        "a close rival can win from some starts.",
    ),
    link=to_link(RandomPerceptron(N=N, gain=GAIN)),
    build=plan,
)

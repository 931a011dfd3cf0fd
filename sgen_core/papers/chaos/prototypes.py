"""Fig 3: two prototypes, as captioned and with the weaker one raised above its onset."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of
from ...analysis.signals import autocorrelation
from ...analysis.spectrum import Spectrum, power_spectrum
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...models.links import to_link
from ...models.model import Model
from ...models.network import Network
from ...studies.exponents import lyapunov
from ...studies.simulation import simulate
from ..figure import Figure, Outcome, Plan
from ..verdict import Claim, Measurement
from .samples import SWEEPS, TRANSIENT, ZERO_EXPONENT, seeds, spectrum_curve

N = 500
CAPTIONED = Network(N=N, K=(23, 89), phi=(0.4, 0.1), R=(0.5, 1), beta=0.013)
REPAIRED = CAPTIONED.replace(R=1)
PEAKS = (223, 139)
LEEWAY = 1.5  # wave numbers


@dataclass(frozen=True)
class Sample:
    spectra: list[Spectrum]  # of one unit of each prototype
    second_exponent: float
    persistence: float  # the RMS of the averaged autocorrelation at long lags, over that at short


def sample(model: Model) -> Sample:
    run = simulate(model, 2 * SWEEPS, transient=TRANSIENT, units=range(0, model.N, 8))
    kinds = [model.prototype(unit) for unit in range(0, model.N, 8)]
    correlation = autocorrelation(run.series, 1000)
    return Sample(
        [power_spectrum(run.series[:, kinds.index(kind)]) for kind in range(2)],
        lyapunov(model, SWEEPS, count=2, transient=0, initial=run.state).exponents[1].value,
        float(np.linalg.norm(correlation[-101:]) / np.linalg.norm(correlation[:101])),
    )


def plan(seed: int, full: bool) -> Plan:
    chosen = seeds(seed, 64 if full else 16)
    models = [model.replace(seed=one) for one in chosen for model in (CAPTIONED, REPAIRED)]
    steps = len(models) * 7000 * N
    return Plan([partial(sample, model) for model in models], _outcome, steps, 2.5e-8 * steps)


def _peak(samples: list[Sample], kind: int) -> Estimate | None:
    return mean_of([N * one.spectra[kind].peak() for one in samples]) if samples else None


def _chart(samples: list[Sample], title: str, named: bool) -> Chart:
    traces: list[Trace] = [Mark(peak, f"{peak}") for peak in PEAKS]
    for kind, spectrum in enumerate(samples[0].spectra if samples else []):
        name = f"prototype {kind + 1}" if named else ""
        traces.append(spectrum_curve(spectrum, N, name, Colour.nth(kind)))
    power = Axis("power ÷ its peak", (1e-10, 3), log=True)
    return Chart(Axis(f"temporal wave number, {title}", (0, N / 2)), power, traces)


def _outcome(samples: list[Sample]) -> Outcome:
    cases = {"as captioned": samples[::2], "with R(1) = 1": samples[1::2]}
    captioned, repaired = cases.values()
    measurements = [
        Measurement(
            f"Peak of prototype {kind + 1}, {name}", _peak(case, kind), Claim(at, allowance=LEEWAY)
        )
        for name, case in cases.items()
        for kind, at in enumerate(PEAKS)
    ]
    second = mean_of([one.second_exponent for one in repaired]) if repaired else None
    lasting = mean_of([one.persistence for one in repaired]) if repaired else None
    shown = sum(abs(N * one.spectra[0].peak() - PEAKS[0]) < 5 for one in captioned)
    return Outcome(
        [_chart(case, name, case is captioned) for name, case in cases.items()],
        [
            *measurements,
            Measurement("Second exponent, with R(1) = 1", second, ZERO_EXPONENT),
            Measurement("Averaged autocorrelation, late ÷ early", lasting, Claim.below(0.5)),
        ],
        [
            f"As captioned, {shown} of {len(captioned)} samples show the peak at {PEAKS[0]}. The "
            f"first prototype's onset is β = {CAPTIONED.resonances[0].onset:.3f}, and the caption "
            f"has {CAPTIONED.beta}."
        ],
    )


FIG_3 = Figure(
    "chaos-3",
    "Two prototypes",
    claim="Each unit follows its own prototype's line, and the averaged autocorrelation decays.",
    paper="peaks at 223 and 139, for (K, R, φ) = (23, 0.5, 0.4) and (89, 1, 0.1) at β = 0.013",
    method=(
        f"N = 500, with the rows shared equally and at random. Spectra are over {2 * SWEEPS:,} "
        "sweeps; the first sample is drawn. A torus of dimension 2 has a second zero exponent. The "
        "autocorrelation's RMS over lags 900 to 1,000 is divided by that over lags 0 to 100."
    ),
    remarks=(
        "The caption's β leaves the first prototype below its own onset, so its units only echo "
        "the second. Which value is misprinted cannot be told; R(1) = 1 is one repair, and "
        "β = 0.026 is another.",
        "The paper says that the averaged autocorrelation decays even for finite α. A finite sum "
        "of quasiperiodic functions cannot; it decays only in chaos.",
    ),
    link=to_link(REPAIRED),
    looking="panels=units,waves,correlation,lyapunov",
    build=plan,
)

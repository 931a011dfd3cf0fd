"""Fig 2: a phase shifts the line a little in space, and by N + 1 times as much in time."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import mean_of
from ...analysis.spectrum import Spectrum, power_spectrum
from ...charts import Axis, Chart, Colour, Mark, Trace
from ...models.links import to_link
from ...models.model import Model
from ...models.network import CommonPhaseNetwork, RowPhaseNetwork
from ...studies.exponents import Motion, lyapunov
from ...studies.simulation import simulate
from ...studies.units import spatial_peak, spatial_spectrum
from ..figure import Figure, Outcome, Plan, by_cell
from ..verdict import Claim, Measurement
from .samples import SWEEPS, TRANSIENT, seeds, spectrum_curve

N = 500
COMMON = CommonPhaseNetwork(N=N, K=(33,), phi=(0.1,), beta=0.005)
BY_ROW = RowPhaseNetwork(N=N, K=(22,), phi=(0.2,), phi_spread=0.1, beta=0.005)
SCATTERED = BY_ROW.replace(phi=0, phi_spread=1)
# Each case's name, and its K and φ for eq 10.
CASES = (("common phase", 33, 0.1), ("phases by row", 22, 0.2))
GAINS = (0.005, 0.2, 2.0)
READING_ERROR = 0.001  # of a peak, in wave numbers


@dataclass(frozen=True)
class Spectra:
    temporal: Spectrum
    spatial: Spectrum


def lines(model: Model) -> Spectra:
    series = simulate(model, 2 * SWEEPS, transient=TRANSIENT).series
    return Spectra(power_spectrum(series[:, 0]), spatial_spectrum(series[:8]))


def fate(model: Model) -> str:
    found = lyapunov(model, SWEEPS, transient=TRANSIENT)
    if found.reading is Motion.DECAYING:
        return "rest"
    return "broad" if found.concentration < 0.5 else "line"


def plan(seed: int, full: bool, models: tuple[Model, Model] = (COMMON, BY_ROW)) -> Plan:
    runs = [
        (case, partial(task, model.replace(seed=one)))
        for one in seeds(seed, 64 if full else 16)
        for case, task, model in [
            *((case, lines, model) for case, model in zip(CASES, models, strict=True)),
            *((beta, fate, SCATTERED.replace(beta=beta)) for beta in GAINS),
        ]
    ]
    cells, tasks = zip(*runs, strict=True)
    steps = len(tasks) * 3300 * N
    return Plan(tasks, partial(_outcome, cells), steps, 2.5e-8 * steps)


def _outcome(cells: tuple, results: list) -> Outcome:
    found = by_cell(cells, results)
    temporal: list[Trace] = []
    spatial: list[Trace] = []
    measurements = []
    for index, case in enumerate(CASES):
        name, K, phi = case
        runs, in_time, in_space = found.get(case, []), K + (N + 1) * phi, K + phi
        temporal.append(Mark(in_time, "" if index else "eq 10"))
        spatial.append(Mark(in_space))
        for run in runs[:1]:
            temporal.append(spectrum_curve(run.temporal, N, name, Colour.nth(index)))
            spatial.append(spectrum_curve(_up_to(run.spatial, 50), N, "", Colour.nth(index)))
        times = _place([run.temporal.peak() for run in runs])
        places = _place([spatial_peak(run.spatial) for run in runs])
        measurements += [
            Measurement(f"Temporal peak, {name}", times, Claim(in_time, allowance=1)),
            Measurement(f"Spatial peak, {name}", places, Claim(in_space, allowance=0.01)),
        ]
    fates = "; ".join(_fates(beta, found[beta]) for beta in GAINS if beta in found)
    power = Axis("power ÷ its peak", (1e-10, 3), log=True)
    return Outcome(
        [
            Chart(Axis("temporal wave number", (0, N / 2)), power, temporal),
            Chart(Axis("spatial wave number", (10, 45)), power, spatial),
        ],
        measurements,
        [f"With phases anywhere within ±1: {fates}."] if fates else [],
    )


def _place(frequencies: list[float]) -> Estimate | None:
    """As a wave number. Without disorder all runs agree, and only the reading's error is left."""
    if not frequencies:
        return None
    mean = mean_of(N * np.array(frequencies))
    return Estimate(mean.value, math.hypot(mean.error, READING_ERROR))


def _up_to(spectrum: Spectrum, wave_number: float) -> Spectrum:
    count = np.searchsorted(spectrum.frequency, wave_number / N)
    return Spectrum(spectrum.frequency[:count], spectrum.power[:count])


def _fates(beta: float, fates: list[str]) -> str:
    rest, broad = fates.count("rest"), fates.count("broad")
    return f"at β = {beta:g}, {rest} of {len(fates)} samples decay to rest and {broad} are broad"


FIG_2 = Figure(
    "chaos-2",
    "A phase, in space and in time",
    claim="A phase φ moves the line to K + φ in space and to K + (N + 1)φ in time (eq 10).",
    paper="spectra at N = 500 and β = 0.005: K = 33 with φ = 0.1, and K = 22 with φ in 0.1 to 0.3",
    method=(
        f"The temporal spectrum is one unit's over {2 * SWEEPS:,} sweeps, and the spatial one is "
        "that of snapshots, zero-padded. The first sample is drawn. A spectrum is broad if less "
        "than half the power is in its strongest line."
    ),
    remarks=(
        "Eq 10 is of leading order. A small error in space is multiplied by N + 1 in time, so one "
        "wave number is allowed there.",
        "For phases anywhere within ±1 the paper reports a broad spectrum, but gives no β. That "
        "claim is not judged; the outcome at three values of β is listed.",
    ),
    link=to_link(COMMON),
    looking="panels=waves,spacetime",
    build=plan,
)

"""Fig 4: how the width of the broadened orbit depends on N, and on σ."""

from collections.abc import Callable, Sequence

import numpy as np

from ...analysis.estimate import Estimate
from ...analysis.fits import exp_of, fit_power_law, scaled
from ...charts import Axis, Chart, Colour, Trace
from ...measures import Reading
from ...models.links import to_link
from ...models.model import Model
from ...studies.observation import FULL
from ..drawing import measured, power_law, reported, theory
from ..figure import Figure, Outcome, Plan, own_seed, scanning
from ..verdict import Claim, Measurement
from .states import HELD_FIXED, single_mode

SIZES = (20, 50, 100, 200, 400, 800)
NOISES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
METHOD = (
    "The width is the RMS distance of (S(t), S(t − 1)) from the noise-free loop, along its normal, "
    f"at {FULL.points:,} times in each run. Its error comes from the scatter between runs."
)


def _plan(models: Sequence[Model], full: bool, outcome: Callable[..., Outcome]) -> Plan:
    return scanning(models, "width", 64 if full else 12, lambda readings: outcome(models, readings))


def _widths(readings: Sequence[Reading]) -> tuple[list[Estimate], list[Estimate], np.ndarray]:
    """Before noise, stored, and as predicted."""
    missing = Estimate(np.nan, np.nan)
    output = [reading.estimate or missing for reading in readings]
    stored = [reading.part("stored_width").estimate or missing for reading in readings]
    return output, stored, np.array([reading.predicted for reading in readings], float)


def against_size(seed: int, full: bool, model: Callable[..., Model] = single_mode) -> Plan:
    return _plan([model(N, own_seed(seed, k)) for k, N in enumerate(SIZES)], full, _size_outcome)


def _size_outcome(models: list[Model], readings: list[Reading]) -> Outcome:
    output, stored, predicted = _widths(readings)
    done, sizes = models[: len(output)], np.array([model.N for model in models])
    N = sizes[: len(done)]
    fit, flat = fit_power_law(N, output), fit_power_law(N, stored)
    traces: list[Trace] = [
        theory(N, predicted),
        reported(sizes, 0.15 / np.sqrt(sizes)),
        *power_law(fit, sizes),
        measured(N, output, done, "before noise"),
        measured(N, stored, done, "stored", Colour.SECOND, hollow=True),
    ]
    return Outcome(
        [Chart(Axis("size N", log=True), Axis("width", (1e-3, 0.1), log=True), traces)],
        [
            Measurement("Exponent", fit and scaled(fit.slope, -1), Claim(0.5, 0.007), 0.5),
            Measurement("Exponent of the stored series", flat and scaled(flat.slope, -1), None, 0),
            Measurement("Prefactor", fit and exp_of(fit.intercept)),
        ],
    )


def against_noise(seed: int, full: bool) -> Plan:
    models = [single_mode(50, own_seed(seed, k), noise) for k, noise in enumerate(NOISES)]
    return _plan(models, full, _noise_outcome)


def _noise_outcome(models: list[Model], readings: list[Reading]) -> Outcome:
    output, stored, predicted = _widths(readings)
    done, noises = models[: len(output)], np.array([model.sigma for model in models])
    sigma = noises[: len(done)]
    fit = fit_power_law(sigma, output)
    traces: list[Trace] = [
        theory(sigma, predicted),
        measured(sigma, output, done, "before noise"),
        measured(sigma, stored, done, "stored", Colour.SECOND, hollow=True),
    ]
    return Outcome(
        [Chart(Axis("noise σ", log=True), Axis("width", (4e-4, 0.5), log=True), traces)],
        [Measurement("Exponent of σ", fit and fit.slope, Claim(1, allowance=0.02), 1)],
    )


FIG_4 = Figure(
    "noisy-4",
    "Width against size",
    claim="The width of the broadened orbit falls as 1/√N.",
    paper="0.15/Nᵅ with α = 0.5 ± 0.007, for N = 20 to 200",
    method=METHOD,
    remarks=(
        "The law is true of the output before noise, which is what the paper's argument concerns. "
        "The stored series has the width σ at every N; the text does not tell the two apart.",
        HELD_FIXED,
        "The paper does not define the width exactly, so its prefactor cannot be checked.",
    ),
    link=to_link(single_mode(100)),
    looking="signal=before-noise",
    build=against_size,
)

LINEAR_IN_NOISE = Figure(
    "noisy-width-noise",
    "Width against noise",
    claim="The width is linear in σ, even for large noise.",
    paper="stated after eq 17, with no figure",
    method=f"N = 50, with uniform noise from ±0.01 to ±0.5. {METHOD}",
    remarks=(
        "The paper does not say how large the noise may be. The allowance of 0.02 in the exponent "
        "is a bend of 8% over this range.",
    ),
    link=to_link(single_mode(50, noise=0.5)),
    looking="signal=before-noise",
    build=against_noise,
)

"""The Hopf bifurcation: the amplitude against the gain (eq 6)."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...analysis.estimate import Estimate
from ...charts import Axis, Chart, Mark, Trace
from ...measures import Reading
from ...models.links import to_link
from ...models.model import Model
from ...models.perceptron import Perceptron
from ...theory.saturation import amplitude
from ..drawing import measured, theory
from ..figure import Figure, Outcome, Plan, scanning
from ..verdict import Claim, Measurement

STATE = Perceptron(N=200, K=(37,), phi=(0.3,), gain=1.5)
NEAR = (1.01, 1.02, 1.03, 1.05, 1.07, 1.1)
GAINS = (0.6, 0.7, 0.8, 0.9, 0.97, *NEAR, 1.15, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.25, 2.5, 2.75, 3)


def plan(seed: int, full: bool) -> Plan:
    model = STATE.replace(seed=seed)
    models = [model.replace(gain=gain) for gain in GAINS]
    return scanning(models, "amplitude", None, partial(_outcome, models))


def _near_onset(sizes: list[Reading]) -> tuple[Estimate | None, Estimate | None]:
    """The onset, where the gain as a polynomial in A² starts; and the power of A's rise from it.

    Nothing is random, so the errors are the changes with the polynomial's degree and the range.
    """
    near = [size for size, gain in zip(sizes, GAINS, strict=False) if gain in NEAR]
    if len(near) < len(NEAR):
        return None, None
    A = np.array([size.value for size in near])
    rough, onset = (float(np.polyfit(A**2, NEAR, degree)[-1]) for degree in (1, 2))
    powers = np.diff(np.log(A)) / np.diff(np.log(np.array(NEAR) - onset))
    return Estimate(onset, abs(onset - rough)), Estimate(float(powers[0]), float(powers.std()))


def _outcome(models: Sequence[Model], sizes: list[Reading]) -> Outcome:
    model = models[0]
    amplitudes = [Estimate(size.value or 0, 0) for size in sizes]
    gains = np.r_[GAINS[0], 1 + np.linspace(0, math.sqrt(GAINS[-1] - 1), 80) ** 2]
    traces: list[Trace] = [
        Mark(1, "β_c"),
        theory(gains, [amplitude(gain) for gain in gains], "eq 6"),
        measured(GAINS[: len(sizes)], amplitudes, models[: len(sizes)]),
    ]
    onset, power = _near_onset(sizes)
    exact = model.onset / model.beta_c
    measurements = [
        Measurement("Onset ÷ β_c", onset, Claim(1, allowance=2 / model.N), exact),
        Measurement("Exponent of the rise", power, Claim(0.5), 0.5),
    ]
    for gain in (1.5, 3):
        A, found = amplitude(gain), dict(zip(GAINS, amplitudes, strict=False)).get(gain)
        claim = Claim(A, allowance=2 * A / model.N)
        measurements.append(Measurement(f"Amplitude at {gain} β_c", found, claim))
    return Outcome([Chart(Axis("gain β/β_c"), Axis("amplitude A"), traces)], measurements)


HOPF = Figure(
    "noisy-hopf",
    "The Hopf bifurcation",
    claim="The orbit grows from nothing at β_c = 2πφ/(RN sin πφ), with the amplitude of eq 6.",
    paper="stated after eq 6, with no figure",
    method=(
        "N = 200, K = 37 and φ = 0.3, without noise. The onset is extrapolated from gains up to "
        "1.1. The formulas are of leading order in N, so a share 2/N of each value is allowed."
    ),
    remarks=(
        "Close to onset, the small shift of β_c at finite N changes the amplitude by several per "
        "cent. The theory beside the onset is the exact linear response.",
    ),
    link=to_link(STATE),
    looking="panels=weights,portrait,onset",
    build=plan,
)

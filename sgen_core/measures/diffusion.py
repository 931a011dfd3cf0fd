"""D, at which an ensemble's phases spread out along the orbit: Var ΔΦ = D t."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Row, View
from ..charts.view import NO_PREDICTION
from ..errors import RefusalError
from ..models.model import Model
from ..notation import format_number
from ..simd import WIDTH
from ..studies import phase
from ..studies.observation import QUICK, Observation
from ..studies.phase import Diffusion
from ..theory.coherence import coherence_time
from ..theory.mode import Mode
from ..theory.orbit import memory, relaxation_rate
from ..theory.reach import beyond_rest
from .grounds import EDGE, NOISY, against_response, disorder, grounds, nearly_locked
from .kinds import EnsembleMeasure, Job, Samples
from .reading import NO_VALUE, Reading
from .shapes import has_stopped

BUDGET, TRIALS = 1.5e9, (2 * WIDTH, 4096)
SLIPPING = 0.5  # rad²: a variance between two readings at which whole turns go uncounted
PINNED = 2e-4  # the harmonic that pulls a phase back noticeably within the time that is watched
LARGEST_AGITATION = 0.12  # relative to the amplitude
LARGEST_RIPPLE = 0.25  # which adds twice its square to D
FEWEST_RELAXATIONS = 5
FEWEST_TRIALS = 3  # two lie equally far from their mean, and so give no error
DECADES = (2, 9)  # of time, that the chart of the fading always spans

RIPPLE = "The line's mirror image and harmonics lie too near it for its phase to be read."


def plan(model: Model) -> Job:
    if model.resonances and (reason := beyond_rest(model)):
        raise RefusalError(f"{reason} So there is no wave whose phase could be followed.")
    phase.require_phase(model)
    readings = phase.default_readings(model)

    def sample(trials: range) -> Samples:
        shifts, wave_number = phase.phase_shifts(model, trials, readings)
        return Samples(np.column_stack([shifts, np.full(len(trials), wave_number)]))

    columns = (*(f"phase_{k + 1}" for k in range(readings)), "wave_number")
    cost = phase.trial_cost(model, readings)
    trials = int(np.clip(BUDGET / cost, *TRIALS))
    return Job(columns, sample, partial(_reduce, model), cost, trials, fewest=WIDTH)


def _reduce(model: Model, samples: Samples) -> Reading:
    if len(samples.numbers) < FEWEST_TRIALS:
        return Reading(reason=f"A spread of phases needs at least {FEWEST_TRIALS} trials.")
    found = Diffusion.of(model, samples.numbers[:, :-1])
    K = samples.numbers[0, -1]
    nearest = min(model.exact_resonances, key=lambda one: abs(one.wave_number - K))
    seen = Observation(model, 0 if model.is_ring else nearest.unit, effort=QUICK)
    if has_stopped(seen):
        return Reading(reason="Without noise this start comes to rest, so it has no phase.")
    if found.D.value * found.time[0] > SLIPPING:
        cause = "Chaos" if disorder(seen) else "This noise"
        reason = f"{cause} scrambles the phase between two readings, so D cannot be read."
        return Reading(reason=reason, details=found)
    mode, pinned = grounds(seen).mode, nearly_locked(seen, PINNED)
    if mode and mode.oscillates and _ripple(model, mode, K) > LARGEST_RIPPLE:
        return Reading(reason=pinned or RIPPLE, details=found)
    predicted, reason = (None, pinned) if pinned else _predicted(seen, K, found.time)
    more = {"coherence_time_theory": predicted and coherence_time(predicted)}
    if lasting := found.coherence_time:
        more |= {"coherence_time": lasting.value, "coherence_time_error": lasting.error}
    return Reading(found.D.value, found.D.error, predicted, reason, more, found)


def _ripple(model: Model, mode: Mode, K: float) -> float:
    """How unevenly the argument of Fourier coefficient K runs round with the wave's own phase."""
    size, higher = model.state_size, mode.saturation.overtones(7)
    orders = np.r_[1, -1, higher, -higher]
    detuning = orders * mode.wave_number / model.N - K / size
    detuning -= detuning.round()
    parts = abs(
        orders
        * mode.saturation.harmonics(mode.amplitude, orders)
        * np.sinc(size * detuning)
        / np.sinc(detuning)
    )
    return float(np.linalg.norm(parts[1:]) / max(parts[0], 1e-300))


def _predicted(seen: Observation, wave_number: float, times: Floats) -> tuple[float | None, str]:
    """For the line that the ensemble followed, and over the times at which it was read."""
    model, found = seen.model, grounds(seen)
    if reason := against_response(seen):
        return None, reason
    assert found.mode
    assert found.response
    if abs(found.mode.wave_number - wave_number) > 1.5:
        return None, "The noise-free run is on another wave than the noisy one."
    if not EDGE < wave_number < model.N / 2 - EDGE:
        return None, "So near 0 or N/2, the line's mirror image disturbs its phase."
    if found.agitation > LARGEST_AGITATION * found.mode.amplitude:
        return None, NOISY
    if times[-1] * relaxation_rate(model) / memory(model) < FEWEST_RELAXATIONS:
        return None, "The amplitude relaxes too slowly for the phase to diffuse within this time."
    return found.response.diffusion, ""


def show(reading: Reading) -> View:
    found: Diffusion = reading.details
    unit, D = found.sample_name, reading.predicted
    lasting = NO_VALUE if reading.value is None else found.coherence_time or "too long to tell"
    rows = [
        reading.row(f"D (rad² a {unit})"),
        Row(
            f"Coherence time 2/D ({unit}s)",
            str(lasting),
            NO_PREDICTION if D is None else format_number(coherence_time(D), 3),
        ),
    ]
    note = f"{len(found.phases):,} runs. {reading.reason}".strip()
    view = found.view(math.nan if D is None else D)
    charts = [*_fading(reading, unit), *view.charts]
    view = replace(view, charts=charts, readings=rows, note=note, arrangement="row")
    return replace(view, quantities=("diffusion", "coherence_time"))


def _fading(reading: Reading, unit: str) -> list[Chart]:
    """The runs' mean oscillation, exp(−Dt/2), on an axis that stays put while D changes."""
    if not reading.value or reading.value < 0:
        return []
    decade = math.log10(coherence_time(reading.value))
    low, high = min(DECADES[0], math.floor(decade) - 1), max(DECADES[1], math.ceil(decade) + 1)
    t = np.logspace(low, high, 160)
    curves = [Curve(t, np.exp(-reading.value * t / 2), "from the measured D", width=2.4)]
    if reading.predicted:
        kept = np.exp(-reading.predicted * t / 2)
        curves.append(Curve(t, kept, "theory", Colour.THEORY, dashed=True))
    time = Axis(f"time ({unit}s)", (t[0], t[-1]), log=True)
    return [Chart(time, Axis("how well in step", (-0.03, 1.05)), curves)]


MEASURE = EnsembleMeasure(
    "diffusion",
    "Phase diffusion D",
    plan,
    show=show,
    parts={"coherence_time": "Coherence time 2/D"},
    tolerance=0.25,
    sweep_trials=2000,
    column="D",
)

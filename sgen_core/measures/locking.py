"""How well a field keeps step with the drive: the length of the mean of exp(iψ), where ψ is its
phase less the drive's. That is 1 if it is locked, and falls towards 0 as it slips ever faster."""

import math
from dataclasses import dataclass

import numpy as np

from ..analysis.fits import in_blocks
from ..analysis.recurrence import AT_REST
from ..arrays import Floats
from ..charts import Axis, Chart, Colour, Curve, Points, Row, View
from ..charts.view import NO_PREDICTION
from ..models.model import Model
from ..models.parameters import ParameterError
from ..models.wiring import folded
from ..studies.observation import Observation
from ..theory import driving
from ..theory.mode import Mode
from ..theory.orbit import predict
from ..theory.reach import DRIVEN, NO_SLOPE
from ..theory.response import output_noise
from .grounds import LARGEST_DISTORTION, NOISY, OVERTONE, UNLOCKED, grounds
from .kinds import RunMeasure
from .reading import Reading

LONGEST, DRAWN = 1 << 18, 600
WEAK = 0.1  # a drive, over the free amplitude, up to which only the phase answers it
NEAR_EDGE, FAR = 1.15, 5  # detunings, over the half-width, between which Adler's formula is used
FEWEST_SLIPS = 6
SLIPPING = 0.15  # the noise in a field, over the drive, from which it can knock the phase round
TONGUE_ROWS = 9


@dataclass(frozen=True)
class Keeping:
    """The phase less the drive's, in turns; and the free wave and its range, if theory has them."""

    model: Model
    turns: Floats
    free: Mode | None
    edges: tuple[float, float] | None


def require_drive(model: Model) -> None:
    if not model.drive:
        raise ParameterError("drive", "must not be 0, or there is nothing to lock to")
    if not model.is_driven:
        raise ParameterError("drive_k", "must not be 0 or a multiple of N: that drive is a bias")


def free_wave(model: Model) -> Mode | None:
    """The one wave that the neuron has without the drive."""
    if not driving.is_covered(model) or model.f.jumps:
        return None
    found = predict(model.replace(drive=0))
    waves = [mode for mode in found.survivors if mode.oscillates]
    return waves[0] if len(found.survivors) == len(waves) == 1 and not found.reason else None


def turns_ahead(model: Model, field: Floats) -> Floats:
    """From the analytic signal, less its unreliable ends. The drive's own start is left out."""
    from scipy.signal import hilbert

    rate = folded(model.drive_k, model.N) / model.N
    ahead = hilbert(field - field.mean()) * np.exp(-2j * np.pi * rate * np.arange(len(field)))
    return np.unwrap(np.angle(ahead[len(field) // 32 : -len(field) // 32])) / (2 * np.pi)


def read(seen: Observation) -> Reading:
    model, field = seen.model, seen.record.field[:LONGEST]
    if np.ptp(field) < AT_REST:
        return Reading(reason="The drive is too weak to move the field, so it has no phase.")
    turns, free = turns_ahead(model, field), free_wave(model)
    edges = driving.locking_range(model, free, model.drive) if free else None
    found = Keeping(model, turns, free, edges)
    locking = in_blocks(lambda part: abs(np.exp(2j * np.pi * part).mean()), turns, 4)
    predicted, slip, reason = _predicted(seen, found)
    more = {"slip": model.N * (turns[-1] - turns[0]) / len(turns), "slip_theory": slip}
    return Reading(locking.value, locking.error, predicted, reason, more, found)


def _predicted(seen: Observation, found: Keeping) -> tuple[float | None, float | None, str]:
    """The locking and the slip, in wave numbers; or why there are none."""
    model, basis = seen.model, grounds(seen)
    if not driving.is_covered(model):
        return None, None, DRIVEN
    if model.f.jumps:
        return None, None, NO_SLOPE
    if output_noise(model) > SLIPPING * model.drive:
        return None, None, NOISY
    if basis.mode:
        return 1.0, 0.0, ""
    if basis.obstacle != UNLOCKED or not (found.free and found.edges):
        return None, None, basis.obstacle
    if driving.distortion(model, found.free) > LARGEST_DISTORTION / 4:
        return None, None, OVERTONE
    low, high = found.edges
    half, detuning = (high - low) / 2, (low + high) / 2 - folded(model.drive_k, model.N)
    if model.drive > WEAK * found.free.amplitude or not NEAR_EDGE < abs(detuning) / half < FAR:
        return None, None, "How it slips is predicted for a weak drive, a little outside the range."
    slip = math.sqrt(detuning**2 - half**2)
    if slip * len(found.turns) / model.N < FEWEST_SLIPS:
        return None, None, "It slips too slowly for this record to average over the slips."
    return (abs(detuning) - slip) / half, math.copysign(slip, detuning), ""


def show(reading: Reading) -> View:
    found: Keeping = reading.details
    slip = reading.more["slip_theory"]
    rows = [
        reading.row("Locking, from 0 to 1"),
        Row(
            "Slip (wave numbers)",
            _signed(reading.more["slip"]),
            NO_PREDICTION if slip is None else _signed(slip),
        ),
    ]
    charts = [_in_time(found)]
    if found.free and found.edges and math.isfinite(found.edges[1] - found.edges[0]):
        rows.append(Row("Predicted range of locking", "–", _range(*found.edges)))
        charts.append(_tongue(found.model, found.free))
    return View(charts, rows, reading.reason, arrangement="row", quantities=("locking", "slip"))


def _range(low: float, high: float) -> str:
    """With enough digits to tell the ends of a narrow one apart."""
    digits = max(3, 1 - math.floor(math.log10(max(high - low, 1e-9))))
    return f"{low:.{digits}f} to {high:.{digits}f}"


def _signed(slip: float) -> str:
    return f"{round(slip, 3) + 0:.3f}".replace("-", "−")


def _in_time(found: Keeping) -> Chart:
    """At most a dozen slips, so that each can be seen."""
    turns = found.turns - found.turns[0]
    count = int(np.argmax(abs(turns) > 12)) or len(turns)
    time = np.unique(np.linspace(0, count - 1, DRAWN).astype(int))
    shown = turns[time]
    up = Axis("turns ahead of the drive", (min(shown.min(), 0) - 0.5, max(shown.max(), 0) + 0.5))
    return Chart(Axis(f"time ({found.model.sample_name}s)"), up, [Curve(time, shown)])


def _tongue(model: Model, free: Mode) -> Chart:
    size, k = model.drive, folded(model.drive_k, model.N)
    drives = 1.5 * size * np.linspace(0, 1, TONGUE_ROWS)[1:]
    low, high = np.array([driving.locking_range(model, free, drive) for drive in drives]).T
    x, y = np.r_[low[::-1], free.wave_number, high], np.r_[drives[::-1], 0, drives]
    edge = Curve(
        np.where(np.isfinite(x), x, np.nan), y, "predicted edge", Colour.THEORY, dashed=True
    )
    here = Points([k], [size], "this drive", Colour.THIRD)
    return Chart(Axis("the drive's wave number"), Axis("drive", (0, drives[-1])), [edge, here])


MEASURE = RunMeasure(
    "locking",
    "Locking to the drive",
    read,
    show=show,
    more=("slip", "slip_theory"),
    parts={"slip": "Slip against the drive"},
    require=require_drive,
    resolution=0.05,
)

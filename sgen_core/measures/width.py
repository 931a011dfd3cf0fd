"""How far noise pushes the output off the noise-free loop, in the plane (S^t, S^(t−1))."""

import math
from dataclasses import dataclass

import numpy as np

from ..analysis.embedding import scattered
from ..analysis.fits import in_blocks
from ..analysis.loop import Loop, refined
from ..analysis.recurrence import Shape, in_order_of_phase
from ..arrays import Floats
from ..charts import Axis, Bars, Chart, Colour, Curve, Trace, View
from ..charts.series import dots, lag_title
from ..studies.observation import Observation
from ..studies.simulation import Simulation
from ..theory.reach import TWO_VALUES
from .grounds import LOCKING, NOISY, against_response, disorder, grounds, locked_to, nearly_locked
from .kinds import RunMeasure
from .portraits import span_of
from .reading import Reading
from .shapes import has_stopped

FEWEST_POINTS = 8  # of a cycle, for a loop to be drawn through them
NARROWEST = 1e-12  # rounding of an output near ±1 blurs anything below this
CLEARANCE = 4  # times the clean orbit's own scatter, that a width must be
LARGEST_AGITATION = 0.2  # of the field: f's slope changes by a factor e over 0.5
UNEVEN = 0.02  # the pull of a harmonic, in wave numbers, that makes the phase lurch
KNOT_STEPS = 1 << 14

KNOT = (
    "The hidden units' phases drift apart and slowly reshape this curve, so its width is read over "
    f"{KNOT_STEPS:,} steps only, and has no formula."
)
NO_NOISE = "With σ = 0 the orbit is a line, of zero width."
AREA = "The clean attractor fills an area of this plane, not a closed loop: it has no width."


@dataclass(frozen=True)
class Broadening:
    """Signed distances from the clean loop, in order of time, where there is such a loop."""

    seen: Observation
    loop: Loop | None = None
    output: Floats | None = None
    stored: Floats | None = None


def clean_loop(seen: Observation) -> Loop | str:
    """The closed curve that the noise-free output traces, or why there is none."""
    model, found = seen.model, seen.recurrence
    if has_stopped(seen):
        return "Without noise the series comes to rest, so there is no loop to measure across."
    if model.f.jumps:
        return TWO_VALUES
    if found.shape is Shape.TANGLE:
        return f"{disorder(seen).partition(',')[0]}. {AREA}" if disorder(seen) else AREA
    if found.lag < FEWEST_POINTS or grounds(seen).pinning > LOCKING:
        return locked_to(found.lag)
    # A field is nearly a sinusoid, so few points fix it, however sharp the corners that f makes.
    rows = in_order_of_phase(seen.clean_signal, found)
    rows = refined(rows, 2048 if seen.effort.glance else 16_384)
    if not seen.is_sum:
        rows = model.f.value(rows) * getattr(model.wiring, "readout", [1.0])[0]
    return Loop.through(rows[0] + 1j * rows[1], 256 if seen.effort.glance else 1024)


def rms(x: Floats) -> float:
    return math.sqrt(np.mean(x**2))


def read(seen: Observation) -> Reading:
    loop = clean_loop(seen)
    if isinstance(loop, str):
        return Reading(reason=loop, details=Broadening(seen))
    if not seen.model.sigma:
        return Reading(0.0, None, 0.0, NO_NOISE, details=Broadening(seen, loop))
    output, stored, thickness = (_of_knot if seen.is_sum else _of_record)(seen, loop)
    width, stored_width = in_blocks(rms, output), in_blocks(rms, stored)
    more = {"stored_width": stored_width.value, "stored_width_error": stored_width.error}
    if blur := _blur(width.value, thickness):
        return Reading(reason=blur, more=more, details=Broadening(seen, loop, None, stored))
    predicted, reason = _predicted(seen, loop)
    if predicted is not None and 2.5 * seen.model.sigma < loop.girth:
        more["stored_width_theory"] = math.hypot(seen.model.sigma, predicted)
    details = Broadening(seen, loop, output, stored)
    return Reading(width.value, width.error, predicted, reason, more, details)


def _of_record(seen: Observation, loop: Loop) -> tuple[Floats, Floats, float]:
    """The offsets of the output and of the stored series, and the RMS of the clean run's own."""
    record, points = seen.record, seen.effort.points
    output, stored = (loop.offsets(*scattered(x, points)) for x in (record.output, record.series))
    return output, stored, rms(loop.offsets(*scattered(seen.clean.output, 512)))


def _of_knot(seen: Observation, loop: Loop) -> tuple[Floats, Floats, float]:
    """A knot changes its shape even without noise, so a noise-free twin's offsets are taken off."""
    noisy, quiet = (
        Simulation(model, initial=seen.clean.state).advance(min(seen.samples, KNOT_STEPS))
        for model in (seen.model, seen.model.quiet)
    )
    output, stored, drift = (
        loop.offsets(*scattered(x, seen.effort.points))
        for x in (noisy.output, noisy.series, quiet.output)
    )
    # Where strands cross, the twins may be nearest to different ones.
    return output - drift, stored - drift, rms(drift) / (2 * CLEARANCE)


def _blur(width: float, thickness: float) -> str:
    """Why a width this small cannot be told from that of the reference itself, or ""."""
    if width < NARROWEST:
        return "Saturated: the output is at ±1 to the last digit, so its width cannot be read."
    if width < CLEARANCE * thickness:
        return "The noise's effect is too small to tell from the clean orbit's own thickness."
    return ""


def _predicted(seen: Observation, loop: Loop) -> tuple[float | None, str]:
    found = grounds(seen)
    if seen.is_sum:
        return None, KNOT
    if reason := against_response(seen) or nearly_locked(seen, UNEVEN):
        return None, reason
    assert found.mode
    assert found.response
    if found.agitation > LARGEST_AGITATION * min(1, found.mode.amplitude):
        return None, NOISY
    if 4 * found.response.width > loop.girth:
        return None, "The noise is as large as the loop is thick, so the prediction fails."
    return found.response.width, ""


def show(reading: Reading) -> View:
    found: Broadening = reading.details
    seen, count = found.seen, found.seen.effort.points // 3
    traces: list[Trace] = []
    if seen.model.sigma:
        traces.append(dots(scattered(seen.record.series, count), "stored series"))
        traces.append(
            dots(scattered(seen.record.output, count), "output before noise", Colour.SECOND)
        )
    if found.loop:
        x, y = found.loop.outline
        traces.append(Curve(x, y, "clean orbit", Colour.THIRD, width=1))
    else:
        traces.append(dots(scattered(seen.clean.output, count), "clean orbit", Colour.THIRD))
    across, up = (Axis(lag_title("S", lag), span_of(seen)) for lag in (0, 1))
    charts = [Chart(across, up, traces, square=True)]
    if found.stored is None:
        return View(charts, note=reading.reason)
    profiles = [_profile(found.stored, "stored series", Colour.MEASURED)]
    if found.output is not None:
        profiles.append(_profile(found.output, "output before noise", Colour.SECOND))
    # One axis, which moves in steps of 4, so that a narrower histogram looks narrower.
    reach = 0.1 * 4.0 ** math.ceil(math.log(3 * max(seen.model.sigma, NARROWEST) / 0.1, 4))
    distance = Axis("distance from the clean orbit", (-reach, reach))
    charts.append(Chart(distance, Axis("how often", (0, 1.08)), profiles, size=0.46))
    rows = [reading.row("Before noise, ∝ σ/√N"), reading.part("stored_width").row("Stored, ≈ σ")]
    columns, quantities = ("Measured width", "Predicted"), ("width", "stored_width")
    return View(charts, rows, reading.reason, columns=columns, quantities=quantities)


def _profile(offsets: Floats, name: str, colour: Colour) -> Bars:
    reach = 4 * rms(offsets)
    counts, edges = np.histogram(offsets, 33, (-reach, reach))
    return Bars(edges, counts / counts.max(), name, colour)


MEASURE = RunMeasure(
    "width",
    "Width before noise",
    read,
    show=show,
    more=("stored_width", "stored_width_error", "stored_width_theory"),
    parts={"stored_width": "Width of the stored series"},
    tolerance=0.25,
    method=2,
    sweep_trials=8,
)

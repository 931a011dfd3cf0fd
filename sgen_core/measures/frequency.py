"""The frequency of the strongest line in a unit's field, in cycles a sample."""

from dataclasses import replace

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import in_blocks
from ..analysis.recurrence import AT_REST
from ..analysis.signals import concentration
from ..analysis.spectrum import Spectrum, power_spectrum, spectrum_chart
from ..arrays import Floats
from ..charts import Colour, Mark, Row, View
from ..charts.view import NO_PREDICTION
from ..studies.observation import Observation
from .grounds import BROAD, CHAOS, grounds
from .kinds import RunMeasure
from .reading import Reading
from .shapes import stillness, swing

TOLERANCE, MARGIN = 0.02, 0.75
LONGEST_SPECTRUM = 1 << 16
FEWEST_PERIODS = 6
MOST_LINES = 3
AS_WAVE_NUMBER = ("line", "line_error", "line_theory")
FAINTEST_LINE, LINE_SAMPLES = 0.2, 1024  # its share of the power, in a record of this length
NO_LINE = {
    CHAOS: "The motion is chaotic, and its spectrum is broad: there is no line to measure.",
    BROAD: "The spectrum is broad: there is no line to measure.",
}


def strongest_line(x: Floats) -> float:
    """Here an offset is a line too, at 0: that of a constant mode."""
    return 0.0 if x.mean() ** 2 > x.var() else power_spectrum(x).peak()


def read(seen: Observation) -> Reading:
    found, N = _in_cycles(seen), seen.model.N
    numbers = zip(AS_WAVE_NUMBER, (found.value, found.error, found.predicted), strict=True)
    return replace(found, more={name: number and number * N for name, number in numbers})


def _in_cycles(seen: Observation) -> Reading:
    model, found = seen.model, grounds(seen)
    field = swing(model, seen.record.field[: max(LONGEST_SPECTRUM, 32 * model.N)])
    if abs(field).max() < AT_REST:
        return Reading(
            reason=f"The series has {stillness(model)}: there is no line to measure.", details=seen
        )
    if found.obstacle in NO_LINE and concentration(field[:LINE_SAMPLES, None]) < FAINTEST_LINE:
        return Reading(reason=NO_LINE[found.obstacle], details=seen)
    if seen.effort.glance:
        line = Estimate(strongest_line(field), 0.0)
    else:
        line = in_blocks(strongest_line, field, 4)
    if found.rests:
        reason = "Below onset the line is only a broad resonance that the noise rings."
    elif found.mode and not found.mode.is_steady:
        frequency = found.mode.frequency
        # A change of one wave number moves a line by 1/N a step, or by about one turn a sweep.
        scale = 2 if model.rule == "parallel" else 1 if model.is_ring else model.N
        reason = found.against_wave_number(MARGIN * TOLERANCE * frequency * scale)
        if 0 < min(frequency, 0.5 - frequency) * len(field) < FEWEST_PERIODS and not reason:
            slow = "This record is too short to resolve so slow a beat."
            return Reading(None, None, frequency, slow, details=seen)
    else:
        reason = found.against_amplitude(0.3)
    predicted = found.mode.frequency if found.mode and not reason else None
    return Reading(line.value, line.error, predicted, reason, details=seen)


def spectrum_of(seen: Observation, signal: str) -> Spectrum:
    x = swing(seen.model, seen.shown(signal)[:LONGEST_SPECTRUM])
    # Short segments smooth the floor; long ones are needed to resolve a wave number.
    segment = max(len(x) // 16, 1 << (16 * seen.model.N).bit_length())
    return power_spectrum(x, min(segment, len(x) // (1 if len(x) <= 1024 else 4)))


def line_row(reading: Reading, label: str, scale: float, digits: int) -> Row:
    measured, predicted = (
        NO_PREDICTION if f is None else f"{f * scale:.{digits}f}"
        for f in (reading.value, reading.predicted)
    )
    return Row(label, measured, predicted)


def marks_of(reading: Reading, scale: float) -> list[Mark]:
    """Where theory puts the line; or, if that is too rough for the table, about where."""
    if reading.predicted is not None:
        return [Mark(reading.predicted * scale, "predicted line")]
    found = grounds(reading.details)
    if found.mode is None or found.obstacle:
        return []
    return [Mark(found.mode.frequency * scale, "roughly predicted", Colour.MUTED)]


def show(reading: Reading, signal: str = "stored", by_wave_number: bool = False) -> View:
    seen: Observation = reading.details
    model = seen.model
    scale, digits = (model.N, 2) if by_wave_number else (1, 5)
    title = "wave number k" if by_wave_number else f"frequency (cycles a {model.sample_name})"
    lines = [reading, *_of_other_hidden_units(seen)] if reading.value is not None else []
    marks = [mark for one in lines for mark in marks_of(one, scale)]
    chart = spectrum_chart(spectrum_of(seen, signal), title, scale, marks, "power")
    rows = [line_row(one, "Line at", scale, digits) for one in lines]
    note = f"{reading.reason} {_remark(seen)}".strip()
    return View([chart], rows, note, quantities=["line" if by_wave_number else "frequency"])


def _of_other_hidden_units(seen: Observation) -> list[Reading]:
    winners = [] if seen.model.is_ring else seen.prediction.winners
    others = [mode.unit for mode in winners if mode.unit != seen.watched][: MOST_LINES - 1]
    return [read(seen.sibling(unit=unit)) for unit in others]


def _remark(seen: Observation) -> str:
    model, prediction = seen.model, seen.prediction
    if not model.is_ring and np.any(2 * np.array(getattr(model, "K", ())) > model.N):
        return "A wave number above N/2 shows at its mirror image, N − k."
    are_rivals = len(prediction.survivors) > len(prediction.winners) and not model.is_ring
    if are_rivals and (model.is_classic or not grounds(seen).obstacle):
        return "Several waves could live here. They compete, and the start decides which one does."
    return ""


MEASURE = RunMeasure(
    "frequency",
    "Frequency",
    read,
    show=show,
    more=AS_WAVE_NUMBER,
    parts={"line": "Line at wave number k"},
    tolerance=TOLERANCE,
    resolution=1e-9,
)

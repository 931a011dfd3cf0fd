from sgen_core.analysis.spectrum import spectrum_chart
from sgen_core.charts import Mark, Row, View
from sgen_core.models.generator import ModeGenerator
from sgen_core.models.parameters import Parameter
from sgen_core.service import looks as series

from ..explore.controls import Choice, Option
from ..explore.panel import Panel
from ..explore.remarks import BROAD
from ..explore.scene import Scene

AXIS = Parameter(
    "axis",
    "Axis",
    "Wave number is frequency times N.",
    "wave-number",
    words=("wave-number", "frequency"),
)
MOST_LINES = 3


def draw(scene: Scene) -> View:
    model, by_wave_number = scene.model, scene[AXIS] == "wave-number"
    spectrum, condition = series.spectrum(scene.look), series.condition(scene.look)
    found = condition.oscillation
    scale, digits = (model.N, 2) if by_wave_number else (1, 5)
    title = "wave number k" if by_wave_number else f"frequency (cycles a {model.sample_name})"
    strongest = sorted(found.prediction.modes, key=lambda mode: -mode.gain)[:1]
    modes = [found.mode] if found.mode else [mode for mode in strongest if mode.gain]
    modes = list(found.prediction.survivors) if found.lines > 1 else modes
    is_plain = isinstance(model, ModeGenerator) and not model.is_ring
    label = "predicted line, K − φ" if is_plain else "predicted line"
    if model.is_ring and model.rule == "sequential":
        label += ", eq 10"
    marks = [Mark(mode.frequency * scale, label) for mode in modes[:8]]
    chart = spectrum_chart(spectrum, title, scale, marks, "power")
    if condition.at_rest and not (model.sigma and not scene.look.before_noise):
        return View([chart], note="The series has decayed to zero: there is no line to measure.")
    readings = []
    for mode in modes[:MOST_LINES]:
        near = mode.frequency - 0.5 / model.N, mode.frequency + 0.5 / model.N
        peak = spectrum.peak(*near) if len(modes) > 1 else found.frequency
        readings.append(
            Row("Line at", *(f"{f * scale:.{digits}f}" for f in (peak, mode.frequency)))
        )
    if not modes:
        readings.append(Row("Peak at", f"{found.frequency * scale:.{digits}f}", "no prediction"))
    note = ""
    if condition.broad and condition.exact.active:
        note = BROAD
    elif modes and not condition.exact.active and model.sigma:
        note = "Below onset the line is only a resonance that the noise rings."
    elif is_plain and any(2 * K > model.N for K in getattr(model, "K", ())):
        note = "A wave number above N/2 shows at its mirror image, N − k."
    elif len(found.prediction.active) > found.lines > 0 and not model.is_ring:
        note = "Several modes are above onset. They compete, and the start decides which one lives."
    return View([chart], readings, note)


PANEL = Panel(
    "spectrum",
    "Power spectrum",
    "A sharp line and its odd harmonics, over a floor of noise. φ slides the line off K.",
    draw,
    order=3,
    live=True,
    default=True,
    controls=(Choice(Option(AXIS)),),
)

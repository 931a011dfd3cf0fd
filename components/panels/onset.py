"""The Hopf diagram of the present weights, with the present β on it."""

from sgen_core.charts import Axis, Chart, Colour, Curve, Mark, Points, Row, Trace, View
from sgen_core.models.generator import SequenceGenerator
from sgen_core.notation import format_number
from sgen_core.service import noisy

from ..explore.panel import Panel
from ..explore.scene import Scene

WIDEST_LINEAR = 10  # the gain up to which the axis is linear
AT_REST = 1e-6


def draw(scene: Scene) -> View:
    model, progress = scene.model, noisy.onset(scene.model)
    present, *sizes = progress.result
    traces: list[Trace] = [
        Curve(*noisy.onset_curve(model), "eq 5 and 6", Colour.THEORY, dashed=True),
        Mark(model.gain, "present β", Colour.THIRD),
    ]
    for settled, name in ((True, "measured"), (False, "not yet settled")):
        if own := [size for size in sizes if size.settled == settled]:
            gains, peaks = [size.model.gain for size in own], [size.peak for size in own]
            links = [scene.with_model(model.replace(gain=gain)).link for gain in gains]
            traces.append(Points(gains, peaks, name, hollow=not settled, links=links))
    traces.append(Points([model.gain], [present.peak], colour=Colour.THIRD))
    peak = format_number(present.peak if present.peak > AT_REST else 0, 3)
    reading = Row(
        f"Peak output at β/β_c = {format_number(model.gain)}",
        peak if present.settled else f"{peak}, not settled",
        format_number(noisy.present_peak(model), 3),
    )
    note = (
        f"Without noise. At N = {model.N:,} the exact onset is at "
        f"{format_number(noisy.exact_onset(model))} β_c. Click a point to go there."
    )
    gain = Axis("gain β/β_c", log=model.gain > WIDEST_LINEAR)
    chart = Chart(gain, Axis("peak output"), traces)
    return View([chart], [reading], note, progress=progress.fraction)


PANEL = Panel(
    "onset",
    "The way to onset",
    "Below β_c the output dies away; above it an orbit grows, at first as a square root.",
    draw,
    order=12,
    applies=lambda model: isinstance(model, SequenceGenerator),
    wide=True,
)

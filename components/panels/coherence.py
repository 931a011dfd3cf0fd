"""An ensemble's phases spreading out along the orbit."""

from sgen_core.charts import Axis, Chart, Colour, Curve, Points, Row, Trace, View
from sgen_core.models.generator import SequenceGenerator
from sgen_core.notation import format_number
from sgen_core.service import noisy

from ..explore.panel import Panel
from ..explore.scene import Scene

SHOWN_POINTS = 25
LOCKED = 0.2  # a D below this share of the prediction is not free diffusion
SLIPPING = 1.0  # rad²: a variance between two readings at which whole turns go uncounted


def draw(scene: Scene) -> View:
    model = scene.model
    if not model.sigma:
        offer = scene.with_model(model.replace(sigma=0.05)).offer("Use σ = 0.05")
        return View(note="With σ = 0 every run keeps the same phase for ever.", offer=offer)
    if model.gain <= 1:
        offer = scene.with_model(model.replace(gain=1.5)).offer("Use β = 1.5 β_c")
        return View(note="Below onset there is no oscillation, and so no phase.", offer=offer)
    progress = noisy.coherence(model)
    diffusion, unit = progress.result, model.sample_name
    D = diffusion.predicted or 0
    readings = [
        Row(f"D (rad² a {unit})", str(diffusion.D), format_number(D, 3)),
        Row(
            f"Coherence time 2/D ({unit}s)",
            str(diffusion.coherence_time or "too long to tell"),
            format_number(noisy.coherence_time(D), 3),
        ),
    ]
    law = "2σ²/(a₁² (N + 1))" if model.is_ring else "8σ²/(a₁² (N + 1)²)"
    note = f"{len(diffusion.phases):,} runs. For weak noise, D = {law}.{caution(diffusion, D)}"
    return View([chart(diffusion, D, unit)], readings, note, progress=progress.fraction)


def caution(diffusion: noisy.Diffusion, predicted: float) -> str:
    if predicted * diffusion.time[0] > SLIPPING:
        return " This noise scrambles the phase between two readings, so D is only a lower bound."
    if diffusion.D.value < LOCKED * predicted:
        return " The phase hardly spreads here: the orbit is locked to a short period."
    return ""


def chart(diffusion: noisy.Diffusion, predicted: float, unit: str) -> Chart:
    every = len(diffusion.time) // SHOWN_POINTS
    shown, ends = slice(every - 1, None, every), diffusion.time[[0, -1]]
    error = diffusion.variance_error[shown]
    traces: list[Trace] = [
        Curve(ends, predicted * ends, "theory", Colour.THEORY, dashed=True),
        Curve(ends, diffusion.offset + diffusion.D.value * ends, "fit", width=1),
        Points(diffusion.time[shown], diffusion.variance[shown], "measured", error=error),
    ]
    return Chart(Axis(f"time ({unit}s)"), Axis("phase variance (rad²)"), traces)


PANEL = Panel(
    "coherence",
    "Phase coherence",
    "Nothing pulls a phase back, so runs that start together drift apart; a larger N slows this.",
    draw,
    order=10,
    applies=lambda model: isinstance(model, SequenceGenerator),
    wide=True,
)

import math

from sgen_core.charts import Axis, Bars, Chart, Colour, Curve, Row, Trace, View
from sgen_core.charts.series import dots, lag_title
from sgen_core.notation import format_number
from sgen_core.service import looks as series

from ..explore.panel import Panel
from ..explore.remarks import span, state_of
from ..explore.scene import Scene

STORED, OUTPUT = "stored series", "output before noise"
NO_LOOP = {
    "point": "Without noise the series comes to rest, so there is no loop to measure across.",
    "cycle": "Without noise the series visits separate places, not a closed loop: it has no width.",
    "area": "The clean attractor fills an area of this plane, not a closed loop: it has no width.",
}


def draw(scene: Scene) -> View:
    model = scene.model
    band, condition = series.band(scene.look), series.condition(scene.look)
    found, extent = band.broadening, span(scene, condition)
    clean: Trace = Curve(found.clean[0], found.clean[1], "clean orbit", Colour.THIRD, width=1)
    if found.shape != "loop":
        clean = dots(found.clean[:, : band.stored.shape[1]], "clean orbit", Colour.THIRD)
    noisy = [dots(band.stored, STORED), dots(band.output, OUTPUT, Colour.SECOND)]
    axes = Axis(lag_title("S", 0), extent), Axis(lag_title("S", 1), extent)
    cloud = Chart(*axes, [*(noisy if model.sigma else []), clean], square=True)
    if found.shape != "loop":
        return View([cloud], note=NO_LOOP[found.shape])
    if band.profiles is None:
        offer = scene.with_model(model.replace(sigma=0.05)).offer("Add noise")
        return View([cloud], note="With σ = 0 the orbit is a line, of zero width.", offer=offer)
    output, stored = band.profiles
    predicted = found.predicted_width
    readings = [
        Row("Before noise, ∝ σ/√N", str(output.width), _or_none(predicted)),
        Row("Stored, ≈ σ", str(stored.width), _or_none(math.hypot(model.sigma, predicted or 0))),
    ]
    note = state_of(scene, condition)
    if output.width.value > 0.1 * found.clean.max():
        note = note or "The noise is as large as the loop, so the weak-noise prediction fails."
    charts = [
        cloud,
        _profile(output, "before noise", Colour.SECOND),
        _profile(stored, "stored", Colour.MEASURED),
    ]
    return View(charts, readings, note, columns=("Measured width", "Predicted"))


def _or_none(width: float | None) -> str:
    return format_number(width, 3) if width else "no prediction"


def _profile(profile: series.Profile, name: str, colour: Colour) -> Chart:
    x = Axis(f"offset, {name}", (profile.edges[0], profile.edges[-1]))
    return Chart(x, Axis("%"), [Bars(profile.edges, profile.percent, colour=colour)], size=0.36)


PANEL = Panel(
    "broadening",
    "Broadened attractor",
    "Raise N: the output hugs its orbit ever closer, while the stored series stays σ wide.",
    draw,
    order=2,
    live=True,
    default=True,
)

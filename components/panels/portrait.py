from sgen_core.charts import Colour, Curve, Row, View
from sgen_core.charts.series import portrait_chart, strip_chart
from sgen_core.models.parameters import Parameter
from sgen_core.notation import format_number
from sgen_core.service import looks as series

from ..explore.controls import Box, Choice, Option, Switch, switch_parameter
from ..explore.panel import Panel
from ..explore.remarks import span, state_of, way_to_an_orbit
from ..explore.scene import Scene

DELAY = Parameter("delay", "Delay", "The steps between the portrait's axes.", 1, int, 1, 100)
VIEW = Parameter("view", "View", "A third axis unfolds a torus.", "2D", words=("2D", "3D"))
OVERLAY = switch_parameter("overlay", "Theory", "Draw the predicted orbit.", "on")


def draw(scene: Scene) -> View:
    look, delay = scene.look, scene[DELAY]
    lags = (0, delay, 2 * delay) if scene[VIEW] == "3D" else (0, delay)
    points, strip = series.portrait(look, lags)
    condition = series.condition(look)
    found, extent = condition.oscillation, span(scene, condition)
    mode, lines = found.mode, found.lines
    overlays = []
    if mode and mode.oscillates and lines == 1 and scene[OVERLAY] == "on":
        x, y = mode.loop(delay, points=181)
        overlays.append(Curve(x, y, "predicted orbit", Colour.THEORY, dashed=True))
    name = "output before noise" if look.before_noise else "stored series"
    charts = [
        portrait_chart(points, lags, extent, overlays, name=name),
        strip_chart(strip, extent, f"time t ({scene.model.sample_name}s)"),
    ]
    note = state_of(scene, condition)
    if lines > 1:
        peak = format_number(found.predicted_peak, 3)
        reading = Row("Largest output", format_number(condition.peak, 3), peak)
        note = note or f"{lines} modes live side by side, so the orbit is a torus, not a loop."
    elif mode:
        measured = "saturated" if found.amplitude is None else f"{found.amplitude:.3f}"
        reading = Row("Field amplitude A", measured, f"{mode.amplitude:.3f}")
    else:
        predicted = "0" if found.prediction.modes else "no prediction"
        reading = Row("Largest output", f"{condition.peak:.3f}", predicted)
    return View(charts, [reading], note, way_to_an_orbit(scene, condition))


PANEL = Panel(
    "portrait",
    "Phase portrait",
    "Each value against the one before: a closed loop means a single frequency.",
    draw,
    order=1,
    live=True,
    default=True,
    controls=(Choice(Option(VIEW)), Box(Option(DELAY)), Switch(Option(OVERLAY))),
)

import numpy as np

from sgen_core.charts import Axis, Chart, Colour, Curve, Mark, Trace
from sgen_core.models.parameters import Parameter
from sgen_core.service import network
from sgen_core.service.network import Motion

from ..explore.controls import Box, Option
from ..explore.panel import Panel
from ..explore.scene import Scene
from ..view import Reading, View

COUNT = Parameter("exponents", "Exponents", "How many of the largest to measure.", 1, int, 1, 5)
MEANINGS = {
    Motion.DECAYING: "Every disturbance shrinks, and without noise the network comes to rest.",
    Motion.REGULAR: "Nearby states do not part: λ is 0 on a loop or torus, and below 0 on a cycle.",
    Motion.CHAOTIC: "Nearby states part exponentially.",
    Motion.UNDECIDED: "This run cannot tell weak chaos from order; sg.lyapunov can run for longer.",
}


def draw(scene: Scene) -> View:
    model = scene.model
    progress = network.exponents(model, min(scene[COUNT], model.N))
    found, sample = progress.result, model.sample_name
    readings = [
        Reading(f"λ_{k + 1}", str(exponent), "" if k else found.reading)
        for k, exponent in enumerate(found.exponents)
    ]
    running = np.where(np.isfinite(found.running), found.running, np.nan)
    traces: list[Trace] = [Mark(0, colour=Colour.MUTED, horizontal=True)]
    for k, column in enumerate(running.T):
        traces.append(Curve(found.times, column, f"λ_{k + 1}", Colour.nth(k)))
    late = np.nan_to_num(np.r_[0, running[len(running) // 3 :].ravel()])
    margin = 0.15 * np.ptp(late) or 1e-9
    chart = Chart(
        Axis(f"{sample}s measured", (found.times[0], found.times[-1]), log=True),
        Axis(f"exponent, per {sample}", (late.min() - margin, late.max() + margin)),
        traces,
    )
    note = MEANINGS[found.reading] + (" Both copies get the same noise." if model.sigma else "")
    columns = f"Per {sample}", "Motion"
    return View([chart], readings, note, progress=progress.fraction, columns=columns)


PANEL = Panel(
    "lyapunov",
    "Lyapunov exponent",
    "The rate at which two nearby states part. If it settles above zero, the motion is chaotic.",
    draw,
    order=25,
    controls=(Box(Option(COUNT)),),
)

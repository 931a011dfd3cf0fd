from sgen_core.charts import Row, View
from sgen_core.service import looks as series

from ..explore.panel import Panel
from ..explore.remarks import state_of, way_to_an_orbit
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    found, _ = series.dimension(scene.look)
    condition = series.condition(scene.look)
    measured = "none can be read"
    if found.value is not None and found.interval:
        measured = f"{found.value:.2f} ({found.interval[0]:.2f} to {found.interval[1]:.2f})"
    predicted = (
        str(condition.oscillation.prediction.dimension)
        if condition.exact.modes
        else "no prediction"
    )
    if len(condition.exact.survivors) > 1 and scene.model.is_ring:
        predicted += f" a unit, {condition.exact.dimension} in all, if ordered"
    return View(
        found.view().charts,
        [Row("Dimension", measured, predicted)],
        f"{found.reason} {state_of(scene, condition)}".strip(),
        way_to_an_orbit(scene, condition),
        arrangement="row",
    )


PANEL = Panel(
    "dimension",
    "Correlation integral",
    "Where the slopes are flat and agree lies the dimension: 1 for a loop, 2 for a torus.",
    draw,
    order=4,
    default=True,
    wide=True,
)

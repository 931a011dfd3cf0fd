from sgen_core.charts import View
from sgen_core.charts.series import strip_chart
from sgen_core.service import playback

from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    film = playback.film(scene.look)
    edge = 1.1 * max(abs(film.series).max(), 1)
    chart = strip_chart(film.series[1:], (-edge, edge), f"time t ({scene.model.sample_name}s)")
    frames = {
        "N": scene.model.N,
        "edge": float(edge),
        "ring": scene.model.is_ring,
        **{key: values.round(3).tolist() for key, values in vars(film).items()},
    }
    note = "Blue is positive and orange negative. Rewinding replays the same noise."
    return View([chart], note=note, film=frames)


PANEL = Panel(
    "playback",
    "Playback",
    "Each output, with its noise, enters the delay line and pushes the oldest value out.",
    draw,
    order=6,
    wide=True,
)

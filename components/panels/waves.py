"""A ring's spectra along space and along time, on the same axis of wave numbers."""

from dataclasses import replace

from sgen_core.charts import View

from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    view = measured(scene, "wave_number", signal=scene.look.signal)
    return replace(view, quantities=("wave_number", "line"))


PANEL = Panel(
    "waves",
    "Spectra in space and time",
    "The rhythms along the ring of units, and those of one unit in time.",
    draw,
    promise="A phase φ moves the line by φ in space, but by (N + 1)φ in time, folded at N/2.",
    order=22,
    live=True,
    applies=lambda model: model.is_ring,
    wide=True,
)

"""The neuron's phase against the drive's, and the range in which the drive captures it."""

from dataclasses import replace

from sgen_core.charts import Offer, View
from sgen_core.measures.locking import free_wave

from ..explore.answers import are_hidden
from ..explore.measuring import measured
from ..explore.panel import Panel
from ..explore.scene import Scene

FAR = 0.5  # wave numbers


def _in_tune(scene: Scene) -> Offer | None:
    """A slider over all wave numbers could hardly find a range of a few hundredths."""
    model, free = scene.model, free_wave(scene.model)
    if free is None or abs(free.wave_number - model.drive_k) < FAR or are_hidden(scene):
        return None
    tuned = model.replace(drive_k=round(free.wave_number, 2))
    return scene.with_model(tuned).offer("Drive it at its own rhythm")


def draw(scene: Scene) -> View:
    if not scene.model.is_driven:
        note = "A drive of wave number 0 never changes: it is only more bias."
        return View(note=note, plain_note=note, offer=_in_tune(scene))
    return replace(measured(scene, "locking"), offer=_in_tune(scene))


PANEL = Panel(
    "locking",
    "Locking to the drive",
    "How far the rhythm runs ahead of the drive. A level line means that it keeps step.",
    draw,
    order=3.5,
    default=True,
    applies=lambda model: model.drive != 0,
    wide=True,
)

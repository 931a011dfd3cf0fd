"""A ring's spectra along space and along time, on the same axis of wave numbers."""

from sgen_core.analysis.spectrum import spectrum_chart
from sgen_core.charts import Mark, Row, View
from sgen_core.service import looks as series
from sgen_core.service import network

from ..explore.panel import Panel
from ..explore.scene import Scene


def draw(scene: Scene) -> View:
    model, look, N = scene.model, scene.look, scene.model.N
    condition = series.condition(look)
    if condition.at_rest and not model.sigma:
        return View(note="The network has decayed to rest: there is no wave to measure.")
    found, (along_ring, peak) = condition.oscillation, network.spatial_spectrum(look)
    mode, law = found.mode, "eq 10" if model.rule == "sequential" else "predicted line"
    predicted = (
        (min(mode.wave_number % N, -mode.wave_number % N), N * mode.frequency) if mode else ()
    )
    charts, readings = [], []
    cases = ("space", along_ring, peak), ("time", series.spectrum(look), found.frequency)
    for index, (name, spectrum, measured) in enumerate(cases):
        marks = [Mark(predicted[index], law)] if predicted else []
        charts.append(spectrum_chart(spectrum, f"wave number, in {name}", N, marks))
        expected = f"{predicted[index]:.2f}" if predicted else "no prediction"
        readings.append(Row(f"Line in {name}", f"{N * measured:.2f}", expected))
    note = f"The spectrum in time is that of unit {look.unit + 1}."
    if getattr(model, "alpha", 1) > 1:
        note += " That in space is of the units that share its prototype."
    return View(charts, readings, note, arrangement="row")


PANEL = Panel(
    "waves",
    "Spectra in space and time",
    "A phase φ moves the line by φ in space, but by (N + 1)φ in time, folded at N/2.",
    draw,
    order=22,
    live=True,
    applies=lambda model: model.is_ring,
    wide=True,
)

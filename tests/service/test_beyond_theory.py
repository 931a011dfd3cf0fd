"""What is said beside the running system and the spectrum where the numbers give out."""

import pytest

import sgen_core as sg
from sgen_core.charts.view import NO_PREDICTION
from sgen_core.service import playback
from sgen_core.studies.mode_meter import ModeMeter


@pytest.mark.parametrize(
    "link",
    [
        "arch=random-perceptron&N=50&gain=6&transfer=sin&seed=2",  # its weak modes do not fold
        "drive=0.5&drive_k=3",
        "transfer=sin&bias=3",
    ],
)
def test_no_amplitude_is_promised_beyond_the_theory(link):
    model = sg.from_link(link)
    rows = playback.amplitude_rows(sg.Simulation(model))
    assert {row.predicted for row in rows} == {NO_PREDICTION}
    assert not any(ModeMeter.of(model).expected)


def test_a_growth_that_overflows_is_called_fast():
    model = sg.RandomPerceptron(N=6000, gain=3000, transfer="sin")
    assert playback.exponent(model)["text"] == "λ is far above 0"
    view = sg.measure(model, "kaplan_yorke", count=2, steps=64).view()
    assert view.readings[0].measured == "too fast to resolve"

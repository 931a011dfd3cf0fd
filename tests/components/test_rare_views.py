import re

import pytest

import sgen_core as sg
from components.explore.explorer import PANELS, open_link
from sgen_core.studies.passages import rival_modes
from sgen_core.sweeps.plotting import plot
from sgen_core.sweeps.tables import open_table


def finished(link):
    scene, _ = open_link(link)
    while (view := PANELS["escape"].draw(scene)).progress < 1:
        view.to_json()
    return view


def test_the_panel_estimates_what_direct_trials_cannot_reach():
    view = finished("N=400&sigma=0.1&tau=0.06")
    assert "rare-event estimate" in view.note
    expected = sg.rare_escape(rival_modes(400, 0.06, 0.1, "gaussian", 1), 128).time
    assert view.readings[0].measured == str(expected)
    assert expected.value == pytest.approx(1.9e12, rel=0.15)


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("N=400&sigma=0.1&tau=0.1", r"order of 10²⁶ steps.*extrapolation.*up to 40"),
        ("N=10000&sigma=0.0001&tau=10", "10 to the power.*extrapolation"),
        ("N=10000&sigma=0.001&tau=0.0001", "extrapolation.*out of this panel's reach"),
        ("N=10000&sigma=0.001&tau=0.00001", "Out of reach"),
    ],
)
def test_beyond_that_it_says_what_theory_expects(link, said):
    view = finished(link)
    assert re.search(said, view.note, re.S)
    assert view.offer
    assert not view.readings


def test_a_sweeps_missing_points_are_counted_and_its_text_stays_text():
    rows = ["N,noise,width,width_error,link,study,format", "5,x,,,N=5,width,1"]
    rows += [f"{N},<b>,{1 / N},0.001,//elsewhere/?N={N},width,1" for N in (10, 20, 40)]
    view = plot(open_table("\n".join(rows).encode()), "N", "width", "power", False)
    assert "Points left out: 1 " in view.note
    assert view.readings[0][1].startswith("−1.0")
    assert view.charts[0].traces[-1].links == ["N=10", "N=20", "N=40"]
    assert "<b>" not in str(view.to_json())

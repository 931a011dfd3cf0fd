import re
from dataclasses import replace

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

import app
import sgen_core as sg
from components.api import explained
from components.explore.explorer import (
    CONTROLS,
    OPTIONS,
    PANELS,
    apply_edit,
    open_link,
    patch,
    shown_panels,
)
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.link_keys import PAGE_KEYS
from sgen_core.service.warmup import Stage, has_reached


def edited(link, *edits):
    scene, _ = open_link(link)
    for element, value in edits:
        scene, alerts = apply_edit(scene, element, value)
        assert not alerts
    return scene


def words(view):
    return " ".join([view.note, *(cell for reading in view.readings for cell in reading)])


def test_size_holds_gain_and_wave_number_ratio_and_tau_stays_put():
    scene = edited("N=50&K=17&phi=0.123&beta=1/17&sigma=0.1", ("N", "400"), ("sigma", "0.2"))
    assert scene.model.K == (136,)
    assert scene.model.gain == pytest.approx(1.43426, abs=1e-5)
    assert scene.options["tau"] == pytest.approx(3.5 * 0.1 / 50**0.5, rel=1e-2)
    assert "tau=0.0495" in scene.link


def test_phase_edits_the_selected_mode_and_moves_the_mark_but_not_beta():
    before = edited("N=100&K=13,31&phi=0.1,0.4&beta=0.03")
    after = edited(before.link, ("mode", "1"), ("phi", "0.3"), ("mode", "2"), ("phi", "0.35"))
    assert (after.model.phi, after.model.beta) == ((0.3, 0.35), 0.03)
    assert patch(after)["beta-slider"] == patch(before)["beta-slider"]
    assert patch(after)["beta-mark"] != patch(before)["beta-mark"]


def test_modes_are_added_and_removed():
    scene = edited(
        "arch=two-layer", ("mode-add", ""), ("out", "0.2"), ("mode", "1"), ("mode-remove", "")
    )
    assert scene.model.K[0] == 17
    assert scene.model.out == (0.7, 0.2)


def test_a_tied_tau_follows_beta_and_moves_it():
    scene = edited("gain=1.02&sigma=0.1", ("tie", "on"))
    assert patch(scene)["tau"]["value"] == "0.02"
    assert edited(scene.link, ("tau", "0.05")).model.gain == pytest.approx(1.05)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_every_arrow_press_changes_a_sliders_value(arch):
    scene = edited(f"arch={arch}")
    shown = patch(scene)
    for element in [name for name in shown if name.endswith("-slider")]:
        place = int(shown[element]["value"])
        for moved in {max(place - 1, 0), place + 1} - {place}:
            after = patch(edited(scene.link, (element, str(moved))))[element]
            assert after["value"] == str(moved)
            assert after["aria-valuenow"] != shown[element]["aria-valuenow"]


@pytest.mark.parametrize(
    ("link", "alert"),
    [
        ("N=99999", "N must be a whole number from 2 to 10,000, not 99999. Using N = 10000."),
        ("K=5&phi=7", "Using phi = 1."),
        ("sigma=lots", "not 'lots'. Using sigma = 0.03."),
        ("beta=0.1&gain=2", "Using beta = 0.1."),
        ("arch=brain", "Using arch = perceptron."),
        ("pin=N%3D1", "Using N = 2."),
        ("delay=0", "Using delay = 1."),
        ("delay=500", "Using delay = 100."),
        ("tau=50", "Using tau = 10."),
        ("N=60.7", "Using N = 61."),
        ("N=1e999", "Using N = 10000."),
        ("arch=random-network&N=5000", "Using N = 2000."),
        ("N=100&K=13,31&start=9", "Using start = 2."),
        ("lesson=dimension&step=99", "Using step = 3."),
        ("panels=portrait,spektrum,escape", "Using panels = portrait,escape."),
        ("hide=N,nothing", "Using hide = N."),
    ],
)
def test_a_bad_value_is_named_with_what_was_used(link, alert):
    assert open_link(f"utm_source=mail&{link}")[1][0].endswith(alert)


values = st.sampled_from(["", "0", "1", "-1", "2", "3", "1e9", "0.5", "3,3", "on", "x", "parallel"])
values |= st.sampled_from(list(ARCHITECTURES))
elements = st.sampled_from([*CONTROLS, "mode-add", "mode-remove", "N-slider", "beta-slider"])


@given(st.dictionaries(st.sampled_from(list(CONTROLS)), values, max_size=5), elements, values)
def test_any_link_and_edit_give_a_scene_that_its_own_link_restores(pairs, element, value):
    scene, _ = open_link("&".join(f"{key}={text}" for key, text in pairs.items()))
    scene, _ = apply_edit(scene, element, value)
    assert open_link(scene.link) == (scene, [])
    assert orjson.loads(orjson.dumps(patch(scene)))["arch"]["value"] == scene.model.arch


EDGES = {
    "gain=0.8&sigma=0.03": "Below onset",
    "gain=0.8": "decayed to zero",
    "gain=1&sigma=0.03": "At onset",
    "N=10000&K=17&phi=0.99&gain=1.5": "Not settled",
    "gain=12&sigma=0.03": "Saturated",
    "gain=1000&sigma=0.03": "Saturated",
    "beta=0&sigma=0.03": "Below onset",
    "sigma=0": "With σ = 0",
    "phi=0": "same few points|repeats|periodic",
    "phi=1&beta=0.06&sigma=0.03": "Below onset",
    "phi=-1&beta=0.06": "Below onset",
    "K=17&R=0&beta=1&sigma=0.03": "β_c is infinite",
    "K=0&sigma=0.03": "rests at one value",
    "K=25&sigma=0.03": "flips between two values",
    "K=40&sigma=0.03": "mirror image",
    "N=2&sigma=0.03": "need N of at least 9",
    "N=4&sigma=0.03": "need N of at least 9",
    "sigma=10": "shakes the field too hard",
    "arch=committee&sigma=0": "fills an area",
    "gain=0.9&sigma=0.1&tie=on": "not above onset",
}


@pytest.mark.parametrize(("link", "explanation"), EDGES.items())
def test_edges_explain_themselves(link, explanation):
    scene = edited(link)
    views = [panel.draw(scene) for panel in shown_panels(scene)]
    said = " ".join(map(words, views))
    views += [
        panel.draw(replace(scene, preview=True)) for panel in shown_panels(scene) if panel.live
    ]
    assert re.search(explanation, said)
    for view in views:
        assert view.to_json()["figures"] or view.note
        assert not re.search(r"\b(nan|inf|None)\b", words(view))


@pytest.mark.parametrize("link", ["sigma=0", "N=4&sigma=0.1", "gain=0.9&sigma=0.1&tie=on"])
def test_the_setting_that_the_escape_panel_offers_works(link):
    offer = explained(PANELS["escape"].draw, edited(link)).offer
    assert PANELS["escape"].draw(edited(offer.link)).charts


@pytest.mark.parametrize(
    "link",
    [*(f"arch={arch}&sigma=0.1" for arch in ARCHITECTURES), "view=3D", "pin=N%3D99&sigma=0.1"],
)
def test_a_frame_is_under_40_kb(link):
    assert has_reached(Stage.FRAMES, wait=300)
    client, browser = app.server.test_client(), {"Accept-Encoding": "gzip"}
    reply = client.get("/api/frame", query_string={"link": link}, headers=browser)
    assert 10_000 < len(reply.data) < 40_000


def test_a_figures_script_prints_its_measurements(capsys):
    exec(app.server.test_client().get("/api/export/figure.py?figure=noisy-2").text, {})
    assert "Amplitude A: 1.410" in capsys.readouterr().out


def test_the_page_names_a_key_that_has_no_effect_and_python_knows_the_pages_keys():
    scene, [alert] = open_link("N=80&sgima=0.1&gclid=7")
    assert scene.model.N == 80
    assert "sgima is not a key of a link (did you mean sigma?)" in alert
    assert {*OPTIONS, "tried", "room"} == PAGE_KEYS


def test_new_seed_holds_the_gain_of_random_weights():
    scene = edited("arch=random-perceptron", *[("reseed", "")] * 3)
    assert (scene.model.seed, scene.model.gain) == (5, 1.3)


def test_only_a_refusal_is_shown_as_advice_and_a_fault_is_logged(caplog):
    assert "must be" in explained(sg.from_link, "N=1").note
    assert not caplog.records
    assert "fault" in explained(float, "words").note
    assert "could not convert" in caplog.text

"""The running system's requests, against a Simulation that is driven by hand."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import app
import sgen_core as sg
from components.explore.explorer import apply_edit, open_link, patch
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.service import playback
from sgen_core.service.warmup import Stage, has_reached
from sgen_core.studies.mode_meter import ModeMeter

WAVE = "N=50&K=3&phi=0.123&beta=0.06&sigma=0.05"
RIVALS = "N=200&K=13,31&gain=1.5&sigma=0.001"


def ask(link, **sent):
    assert has_reached(Stage.FRAMES, wait=300)
    reply = app.server.test_client().post("/api/running/piece", json={"link": link, **sent})
    assert reply.status_code == 200
    return reply.json


def rows(piece, name):
    count = (piece["end"]["time"] - piece["begin"]["time"]) // piece["stride"] + 1
    packed = piece["rows"][name]
    return np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).reshape(count, -1)


def states(checkpoint):
    return np.frombuffer(base64.b64decode(checkpoint["states"]))


@pytest.mark.parametrize("speed", [30, 5000])
@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_pieces_join_into_the_series_that_python_gives(arch, speed):
    link = f"arch={arch}&N=24&gain=1.1&sigma=0.1&speed={speed}"
    first = ask(link, seconds=0.1, scenery=True)
    second = ask(link, checkpoint=first["end"], seconds=0.1)
    run = sg.Simulation(sg.from_link(link)).advance(second["end"]["time"])
    stride, series = first["stride"], run.one_series()
    newest = np.r_[rows(first, "recent")[1:, -1], rows(second, "recent")[1:, -1]]
    assert newest == pytest.approx(series[stride - 1 :: stride], abs=1e-6)
    assert states(second["end"]) == pytest.approx(np.asarray(run.state), abs=1e-9)
    drawn = run.state if run.model.is_ring else run.state[::-1]
    edge = first["scenery"]["edge"]
    assert rows(second, "cells")[-1] / 127 == pytest.approx(np.clip(drawn / edge, -1, 1), abs=0.005)
    if stride > 64:
        last = series[-stride:]
        assert rows(second, "extremes")[-1] == pytest.approx([last.min(), last.max()], abs=1e-6)


def test_a_change_a_painting_and_a_kick_act_at_the_moment_asked_for():
    weaker = WAVE.replace("0.06", "0.03")
    paint = [0.5, None, -0.25, *47 * [None]]
    piece = ask(weaker, checkpoint=ask(WAVE)["end"], skip=40, paint=paint, kick=True, step=True)
    simulation = sg.Simulation(sg.from_link(WAVE))
    state = simulation.advance(40).state
    state[[-1, -3]] = 0.5, -0.25
    simulation.model, simulation.state = sg.from_link(weaker), state
    simulation.kick(1)
    assert states(piece["end"]) == pytest.approx(np.asarray(simulation.advance(1).state))
    assert piece["marks"] == ["β = 0.03", "paint", "kick"]


@pytest.mark.parametrize(
    ("change", "is_new", "marks"),
    [
        ("start=1&seed=2", True, []),
        ("start=2", True, []),
        ("start=1", False, []),
        ("start=1&arch=committee", True, []),
        ("R=1,1.2", False, ["R₂ = 1.2"]),
        ("N=100", False, ["N = 100"]),
        ("noise=uniform", False, ["noise = uniform"]),
        ("twin=on", False, ["twin"]),
    ],
)
def test_only_another_experiment_starts_anew(change, is_new, marks):
    grown = ask(f"{RIVALS}&start=1&speed=1000", seconds=1)["end"]
    piece = ask(f"{RIVALS}&{change}", checkpoint=grown | {"link": RIVALS})
    assert (piece["isNew"], piece["marks"]) == (is_new, marks)
    assert piece["begin"]["time"] == (0 if is_new else grown["time"])


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"link": "N=99999"}, "N must be a whole number from 2 to 10,000"),
        ({"link": None}, "link must be given"),
        ({"link": "arch=custom&J=" + "1," * 10_001}, "N must be"),
        ({"skip": 10**9}, "skip must be"),
        ({"seconds": 1e9}, "seconds must be"),
        ({"paint": [1]}, "paint must list 50"),
        ({"paint": 50 * ["x"]}, "paint must be"),
        ({"checkpoint": 3}, "link must be given"),
        ({"checkpoint": {"link": WAVE, "time": -1}}, "time must be"),
        ({"checkpoint": {"link": WAVE, "time": 0, "states": "AAAA"}}, "states must be those"),
        ({"checkpoint": {"link": WAVE, "time": 0, "states": "/" * 532 + "/w=="}}, "finite"),
    ],
)
def test_what_is_sent_is_checked(sent, cause):
    assert cause in ask(**{"link": WAVE} | sent)["failed"]


@pytest.mark.parametrize(
    "link",
    [
        *(
            "N=2",
            "K=0",
            "K=25",
            "K=17&R=0&beta=1",
            "phi=1&beta=1",
            "gain=1e6",
            "beta=0",
            "sigma=10",
        ),
        *("K=3,3", "K=0,7", "K=3,7&R=1,0", "K=3,7&gain=1", "K=3,7&rule=parallel", "K=3,7&gain=1e5"),
        *("arch=two-layer&out=1,0&beta=0.1", "arch=network&N=2", "arch=custom&J=0,0&beta=1"),
    ],
)
def test_an_edge_runs_and_has_an_exponent(link):
    link = open_link(f"{link}&twin=on")[0].link
    piece = ask(link, seconds=1, kick=True, scenery=True)
    assert np.isfinite(rows(piece, "distance")).all()
    assert all(mode["expected"] >= 0 for mode in piece["scenery"]["modes"])
    assert has_reached(Stage.PANELS, wait=300)
    reply = app.server.test_client().get("/api/running/exponent", query_string={"link": link})
    assert np.isfinite(reply.json["value"])


def test_a_large_network_is_slowed_to_what_a_request_may_cost():
    piece = ask("arch=random-network&N=1000&speed=1000000", seconds=2)
    cost = sg.from_link("arch=random-network&N=1000").wiring.cost
    assert 0 < piece["end"]["time"] * cost <= 25e6
    assert piece["speed"] * cost <= 50e6
    assert piece["isSlowed"]
    assert ask(f"{WAVE}&speed=1000000")["speed"] == 1_000_000


@pytest.mark.parametrize("arch", ["perceptron", "two-layer", "toeplitz", "common-phase"])
def test_a_settled_modes_amplitude_is_the_one_in_theory(arch):
    model = sg.from_link(f"arch={arch}")
    meter = ModeMeter.of(model)
    assert meter.amplitudes(sg.simulate(model, 0).state) == pytest.approx(meter.expected, rel=0.1)


@given(st.integers(8, 60), st.floats(0.01, 3), st.floats(0, 6))
def test_the_meter_reads_a_pure_wave_exactly(N, amplitude, phase):
    model = sg.Perceptron(N=N, K=3, phi=0.3)
    turns = sg.predict(model).modes[0].frequency * np.arange(N)
    wave, meter = amplitude * np.cos(2 * np.pi * turns + phase), ModeMeter.of(model)
    assert meter.amplitudes(wave) == pytest.approx([amplitude])


def drawn(link, element, stroke):
    scene, alerts = apply_edit(open_link(link)[0], element, stroke)
    assert not alerts
    assert sg.from_link(scene.link) == scene.model
    return scene


def test_the_meter_leaves_out_what_rounding_a_drawing_adds():
    model = drawn("N=40&K=3&gain=1.5", "draw-bars", "8:1.5").model
    assert [round(mode.wave_number) for mode in ModeMeter.of(model).modes] == [3, 8]


def test_a_stroke_sets_its_weights_rounds_them_all_and_holds_the_gain():
    scene = drawn("N=40&K=3&gain=1.4&sigma=0.02&seed=5", "draw-points", "1:0.123456,40:-1.5")
    expected = np.cos(2 * np.pi * 3 * np.arange(1, 41) / 40).round(2)
    expected[[0, -1]] = 0.12, -1.5
    assert tuple(expected) == scene.model.J
    assert (scene.model.gain, scene.model.sigma, scene.model.seed) == (1.4, 0.02, 5)
    assert len(scene.link) < 400


def test_a_dragged_bar_keeps_its_phase_and_a_new_one_has_none():
    scene = drawn("N=40&K=3&phi=0.3&draw=on", "draw-bars", "3:0.5,8:1.2,20:0.25")
    expected = sg.weights(sg.Perceptron(N=40, K=(3, 8, 20), R=(0.5, 1.2, 0.25), phi=(0.3, 0, 0)))
    assert np.array(scene.model.J) == pytest.approx(expected, abs=0.0051)
    bars = json.loads(patch(scene)["weight-editor"]["data-shown"])["bars"]
    assert [bars[K] for K in (3, 4, 8, 20)] == pytest.approx([0.5, 0, 1.2, 0.25], abs=0.005)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_any_architecture_can_be_drawn_on_and_even_erased(arch):
    erased = ",".join(f"{j}:0" for j in range(1, 21))
    assert drawn(f"arch={arch}&N=20", "draw-points", erased).model.J == 20 * (0,)


@pytest.mark.parametrize(
    ("link", "element", "text", "cause"),
    [
        ("N=20", "draw-points", "0:1", "from 1 to 20"),
        ("N=20", "draw-bars", "11:1", "from 0 to 10"),
        ("N=20", "draw-points", "3:nan", "must be a number"),
        ("N=500", "draw-points", "3:1", "at most 400"),
        ("J=-0.101,-0.299&arch=custom&beta=1", "N", "10000", "would have"),
    ],
)
def test_a_drawing_that_cannot_be_is_refused(link, element, text, cause):
    scene, _ = open_link(link)
    after, [alert] = apply_edit(scene, element, text)
    assert cause in alert
    assert after == scene


def test_the_pages_link_says_version_2_only_with_a_later_key():
    assert open_link("v=2&N=60&panels=playback")[0].link.startswith("v=1&")
    assert open_link("v=1&N=60&twin=on")[0].link.startswith("v=2&")


def test_an_exponent_too_deep_to_resolve_is_not_shown_as_zero():
    assert playback.exponent(sg.Perceptron(N=3000, K=7, phi=0.3, beta=1e6)) == {
        "text": "λ is far below 0"
    }

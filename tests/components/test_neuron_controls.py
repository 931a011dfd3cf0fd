import numpy as np

import sgen_core as sg
from components.explore.rail import DETAILS, SLIDERS
from components.explore.scene import MODE, Scene
from sgen_core.models.portrayal import equations, transfer_sketch
from sgen_core.models.transfers import TRANSFERS

CONTROLS = {control.key: control for control in (*SLIDERS, *DETAILS)}


def scene_of(link):
    return Scene(sg.from_link(link), {MODE.key: 1})


def test_the_gain_slider_reaches_chaos_under_sin_and_marks_no_onset_under_sign():
    def at_end(link):
        scene, slider = scene_of(link), CONTROLS["beta"]
        return slider.edit(scene, "beta-slider", str(len(slider.stops_in(scene)) - 1)).model.gain

    assert at_end("N=50&K=17") < 13
    assert at_end("N=50&K=17&transfer=sin") > 100
    assert CONTROLS["beta"].patch(scene_of("transfer=sign"))["beta-mark"]["hidden"]
    assert not CONTROLS["beta"].patch(scene_of("transfer=sin"))["beta-mark"]["hidden"]


def test_the_drives_slider_can_find_a_narrow_locking_range():
    stops = np.array(CONTROLS["drive_k"].stops_in(scene_of("N=200&K=61&phi=0.2")))
    assert (stops[0], stops[-1]) == (0, 100)
    assert np.sum(abs(stops - 60.8) < 0.02) >= 7


def test_an_unusual_neuron_unfolds_its_controls():
    assert CONTROLS["transfer"].patch(scene_of("drive=0.1"))["the-neuron"] == {"open": True}
    assert "the-neuron" not in CONTROLS["transfer"].patch(scene_of(""))


def test_modes_are_added_and_removed_a_hidden_unit_at_a_time():
    scene = scene_of("arch=two-layer&N=200&K=13,31,47,71&phi=0,0.1,0.2,0.3&per_unit=2&out=1,0.7")
    scene = scene.with_option(MODE, 2)
    assert CONTROLS["out"].edit(scene, "out", "0.5").model.out == (0.5, 0.7)
    more = CONTROLS["mode"].edit(scene, "mode-add", "").model
    assert (len(set(more.K)), more.phi[4:], more.out) == (6, (0, 0.1), (1, 0.7, 1))
    fewer = CONTROLS["mode"].edit(scene, "mode-remove", "").model
    assert (fewer.K, fewer.phi, fewer.out) == ((47, 71), (0.2, 0.3), (0.7,))


def test_the_equation_and_the_sketch_show_the_neuron():
    model = sg.from_link("N=50&K=17&beta=2&transfer=sin&bias=-0.5&drive=0.1&drive_k=16.875")
    assert equations(model)[0] == "S(t) = sin(2 Σ_j J_j S(t − j) − 0.5 + 0.1 cos(2π·16.875t/50))"
    assert [name for name, f in TRANSFERS.items() if transfer_sketch(f)["rises"]] == ["tanh"]

from dataclasses import replace

import numpy as np
import pytest

import sgen_core as sg
from components.explore.explorer import PANELS, apply_edit, open_link, shown_panels

OWN = ["units", "matrix", "spacetime", "waves", "correlation", "amplitudes", "lyapunov"]


def view(name, link):
    scene, alerts = open_link(link)
    assert not alerts
    panel = PANELS[name]
    while (found := panel.draw(panel.complete(scene))).progress < 1:
        pass
    return found


def numbers(reading):
    return float(reading[1].split()[0]), float(reading[2])


def test_the_first_panels_follow_the_chosen_units_prototype():
    model = sg.from_link("arch=network")
    for prototype, line in enumerate((223.4, 139.1)):
        unit = 1 + next(unit for unit in range(99) if model.prototype(unit) == prototype)
        link = f"arch=network&R_spread=0.4&unit={unit}"
        spectrum = view("spectrum", link)
        assert float(spectrum.readings[0].measured) == pytest.approx(line, abs=1.5)
        assert spectrum.charts[0].traces[0].at == pytest.approx(line, abs=1.5)
        orbit = view("portrait", link).charts[0].traces[-1]
        measured = float(view("portrait", link).readings[0].measured.split()[0])
        assert np.arctanh(max(orbit.x)) == pytest.approx(measured, rel=0.1)
        measured, predicted = numbers(view("waves", link).readings[0])
        assert measured == pytest.approx(predicted, abs=0.05)


def test_a_prototype_below_its_onset_is_explained():
    link = "arch=network&N=500&K=23,89&phi=0.4,0.1&R=0.5,1&beta=0.013"
    assert sg.from_link(link).prototype(0) == 0
    assert "below its own onset" in view("portrait", link).note


def test_the_matrix_is_the_true_block_around_the_chosen_unit():
    link = "arch=network&N=300&alpha=3&gamma=5&unit=301"
    image = view("matrix", link).charts[0].traces[0]
    np.testing.assert_allclose(image.z, sg.weights(sg.from_link(link))[-96:, -96:], atol=1e-12)


def test_dragging_alpha_holds_the_gain_and_turns_order_into_chaos():
    ordered, _ = open_link("arch=network&N=200")
    chaotic, _ = apply_edit(ordered, "alpha-slider", "19")
    assert (chaotic.model.alpha, chaotic.model.gain) == (20, 2)
    for scene, motion in ((ordered, "periodic or quasiperiodic"), (chaotic, "chaotic")):
        assert view("units", scene.link).readings[0][2] == motion
        assert view("lyapunov", scene.link).readings[0][2] == motion
        _, late = numbers(view("correlation", scene.link).readings[1])
        assert (late < 0.1) == (motion == "chaotic")


def test_amplitudes_lie_on_the_theory():
    measured, predicted = numbers(view("amplitudes", "arch=row-amplitudes").readings[0])
    assert measured == pytest.approx(predicted, rel=0.02)


def test_the_map_chooses_its_sides_and_its_cells_keep_the_view():
    image = view("regimes", "arch=row-modes&N=16&panels=regimes").charts[0].traces[0]
    scene, alerts = open_link(image.links[3][5])
    assert (scene.model.gamma, scene.model.gain) == (image.x[5], image.y[3])
    assert [panel.name for panel in shown_panels(scene)] == ["regimes"]
    assert not alerts


@pytest.mark.parametrize(
    "link",
    [
        "arch=network&N=40&beta=0",
        "arch=network&N=40&gain=100000",
        "arch=network&N=2&alpha=9",
        "arch=network&N=40&R=0&beta=1",
        "arch=network&N=40&K=&alpha=5&sigma=0.1&rule=parallel",
        "arch=common-phase&N=40&K=0",
        "arch=random-network&N=40&gain=0.5",
    ],
)
def test_odd_networks_are_drawn_or_explained(link):
    scene, _ = open_link(link)
    for panel in (PANELS[name] for name in OWN if PANELS[name].applies(scene.model)):
        for preview in {False, panel.live}:
            found = panel.draw(replace(scene, preview=preview))
            assert found.to_json(preview)["figures"] or found.note


def test_predictions_are_withdrawn_where_they_do_not_apply():
    assert "do not apply" in view("spectrum", "arch=network&N=200&alpha=20").note
    assert not view("spectrum", "arch=common-phase").note
    assert "chaotic" in view("portrait", "arch=row-modes&N=200&gamma=70&gain=0.9&phases=wide").note

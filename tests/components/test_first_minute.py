import re

import numpy as np
import pytest

import app
import sgen_core as sg
from components.explore.explorer import (
    PANELS,
    apply_edit,
    draw,
    open_link,
    patch,
    shown_panels,
)
from components.export import compute
from sgen_core.charts import Bars
from sgen_core.charts.figure import DIVERGING, scale_of
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.parameters import PARAMETERS
from sgen_core.service.scenery import COLOURS
from sgen_core.service.warmup import Stage, has_reached


def view_of(name, link):
    return compute("panel", name=name, link=link)


@pytest.mark.parametrize("link", ["", "utm_source=mail"])
def test_an_empty_address_has_wavy_weights_and_a_partial_link_the_example(link):
    J = sg.weights(open_link(link)[0].model)
    assert np.mean(J[1:] * J[:-1] > 0) > 0.75  # a zigzag changes sign at most steps
    assert open_link("sigma=0.03")[0].model == sg.from_link("")


def test_the_mark_is_where_the_thumb_is_at_the_true_onset():
    scene, _ = open_link("N=50&K=3&phi=0.5&beta=0.1")
    model, shown = scene.model, patch(scene)
    mark = float(shown["beta-mark"]["style"].split()[1]) * shown["beta-slider"]["max"]
    beta = apply_edit(scene, "beta-slider", str(round(mark)))[0].model.beta
    assert beta == pytest.approx(model.onset, rel=0.006)
    assert beta != pytest.approx(model.beta_c, rel=0.03)


def test_the_slider_of_k_ends_at_half_of_n():
    scene, _ = open_link("N=81&K=9")
    assert patch(scene)["K-slider"]["max"] == 40
    assert apply_edit(scene, "K-slider", "40")[0].model.K == (40,)


def test_k_outlives_a_small_n_unless_it_is_edited():
    assert has_reached(Stage.FRAMES, wait=300)

    def after(*edits):
        state = {"link": "N=50&K=17&phi=0.123&gain=1.5&panels=weights", "held": ""}
        for element, value in edits:
            query = state | {"element": element, "value": value}
            reply = app.server.test_client().get("/api/frame", query_string=query).json
            state = {key: reply[key] for key in state}
        return sg.from_link(state["link"])

    model = after(("N-slider", "0"), ("sigma", "0.1"), ("N", "7"), ("N", "50"))
    assert (model.K, model.gain) == ((17,), pytest.approx(1.5))
    assert after(("N", "10"), ("K", "1"), ("N", "50")).K == (5,)


@pytest.mark.parametrize("link", ["panels=matrix", "panels=", "panels=nonsense"])
def test_a_link_never_gives_a_blank_page(link):
    scene, alerts = open_link(link)
    assert PANELS["portrait"] in shown_panels(scene)
    assert len(alerts) == 1


def test_no_edit_gives_a_blank_page():
    scene, _ = open_link("arch=network&panels=matrix")
    assert apply_edit(scene, "panels", "matrix")[0] == scene
    assert shown_panels(apply_edit(scene, "arch", "perceptron")[0])


def test_no_label_points_into_the_papers():
    words = [
        *(kind.title for kind in ARCHITECTURES.values()),
        *(f"{one.label} {one.help}" for one in PARAMETERS.values()),
        *(f"{one.title} {one.hint} {one.promise}" for one in PANELS.values()),
        *(cell for row in view_of("escape", "").table for cell in row),
    ]
    assert not [text for text in words if re.search(r"\beq \d|Toeplitz|Give this", text)]


@pytest.mark.parametrize(
    ("link", "hugs"),
    [("", True), ("gain=0.8&sigma=0.03", False), ("sigma=0", False), ("arch=committee", False)],
)
def test_a_caption_promises_only_what_is_there(link, hugs):
    assert ("hugs its orbit" in draw(PANELS["broadening"], open_link(link)[0]).hint) == hugs


def test_the_two_widths_share_an_axis_that_stays_when_the_noise_doubles():
    charts = [view_of("broadening", f"sigma={sigma}").charts[1] for sigma in (0.05, 0.1)]
    assert scale_of(charts[0], "x") == scale_of(charts[1], "x")
    stored, output = (np.ptp(bars.x) for bars in charts[0].traces if isinstance(bars, Bars))
    assert stored / output == pytest.approx(10, rel=0.15)


def test_a_hundredfold_coherence_moves_the_curve_by_two_decades():
    links = [f"N={N}&K={3 * N // 10}&phi=0.123&gain=1.5&sigma=0.1" for N in (50, 500)]
    charts = [view_of("coherence", link).charts[0] for link in links]
    assert charts[0].x == charts[1].x
    short, long = (np.interp(-0.5, -chart.traces[0].y, chart.traces[0].x) for chart in charts)
    assert long / short == pytest.approx(100, rel=0.3)


def test_positive_is_orange_in_the_running_system_and_in_heat_maps():
    def is_warm(colour):
        red, _, blue = bytes.fromhex(colour[1:])
        return red > blue

    assert is_warm(COLOURS["positive"]) == is_warm(DIVERGING[-1][1])
    assert is_warm(COLOURS["negative"]) == is_warm(DIVERGING[0][1])


@pytest.mark.parametrize("sigma", [0.01, 0.004])
def test_pinned_escapes_stay_when_the_present_ones_are_rare(sigma):
    view = view_of("escape", f"sigma={sigma}&tau=0.0148&pin=sigma%3D0.03%26tau%3D0.0148")
    traces = {trace.name: trace for chart in view.charts for trace in chart.traces}
    assert sum(traces["escaped (pinned)"].y) == 400


@pytest.mark.parametrize("name", PANELS)
def test_each_panels_script_is_short_and_gives_the_panels_number(name, capsys):
    link = "N=30&K=4&phi=0.2&gain=1.5&sigma=0.05"
    others = ("arch=network", "transfer=sign", "drive=0.1&drive_k=3.8")
    links = [link, *(f"{other}&{link}" for other in others), "arch=random-network&N=30"]
    link = next(one for one in links if PANELS[name].applies(sg.from_link(one)))
    view = view_of(name, link)
    assert len(view.script.splitlines()) < 25
    assert re.findall("import .*", view.script) == ["import sgen_core as sg"]
    exec(view.script, names := {})
    printed = capsys.readouterr().out
    assert printed
    if "reading" in names:
        assert view.readings[0][1] in printed
    if name == "playback":
        assert np.array_equal(names["run"].series, view.charts[0].traces[0].y)

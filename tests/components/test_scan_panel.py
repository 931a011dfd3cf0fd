"""A scan on the page is the scan of Python, of its script and of its study file."""

import io
import runpy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sgen_core as sg
from components.explore.explorer import PANELS, apply_edit, open_link, patch, shown_panels
from components.explore.scan_settings import Settings
from components.export import compute
from sgen_core.charts import Band, Mark, Points
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.scans.plotted import titles

OPENING = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
RING = "arch=network&N=32&K=5&phi=0.2&gain=1.5&sigma=0"


def scanned(options, model=OPENING):
    return compute("panel", name="scan", link=f"{model}&panels=scan&{options}")


def table_of(view):
    return pd.read_csv(io.StringIO(view.files["csv"]))


def traces(view, kind):
    return [trace for trace in view.charts[0].traces if isinstance(trace, kind)]


def edited(link, *edits):
    scene, alerts = open_link(link)
    for element, text in edits:
        scene, refusals = apply_edit(scene, element, text)
        alerts += refusals
    assert not alerts
    return scene


@pytest.mark.parametrize(
    ("name", "trials", "exponent", "within"),
    [("width", None, -0.5, 0.05), ("diffusion", 512, -2, 0.15)],
)
def test_the_papers_exponents_are_measured_as_in_python(name, trials, exponent, within):
    view = scanned(f"scan=N&measure={name}&fit=power" + (f"&trials={trials}" if trials else ""))
    table = table_of(view)
    assert (len(table), table.N.min(), table.N.max()) == (8, 20, 2000)
    found = sg.scan(sg.from_link(OPENING), "N", table.N, name, trials=trials)
    np.testing.assert_allclose(table[name], found.table[name], 1e-9)
    assert view.readings[0][1] == str(found.fit("power").exponent)
    assert found.fit("power").exponent.value == pytest.approx(exponent, abs=within)


def test_the_escape_law_is_one_curve_whichever_parameter_is_scanned():
    """Kramers' coefficient tends to 1/6 from below."""
    for scan in ("tau&from=0.03&to=0.07", "sigma&tau=0.05&from=0.07&to=0.14"):
        view = scanned(f"measure=escape&fit=kramers&points=5&scan={scan}", "N=50&K=7&sigma=0.1")
        assert view.charts[0].x.title.endswith("τ√N/σ")
        assert 0.115 < float(view.readings[0][1].split()[0]) < 1 / 6
    assert open_link(traces(view, Points)[0].links[0])[0].model.K == (7,)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (OPENING, "measure=amplitude&scan=phi&points=3&by=N&by_to=60&by_points=2&fit=line"),
        ("N=60&K=7,19&gain=1.4&mode=2", "measure=frequency&scan=R&points=3"),
        ("N=50&K=7&sigma=0.1", "measure=median&points=3&to=0.05&trials=32&fit=exponential"),
        ("arch=custom&J=0,-1,-2,-1&gain=1.5", "measure=peak&scan=gain&points=3&by=noise"),
    ],
)
def test_the_script_and_the_study_file_give_the_tables_numbers(model, options, tmp_path):
    view = scanned(options, model)
    table, name = table_of(view), options.split("&")[0].removeprefix("measure=")
    (tmp_path / "scan.py").write_text(view.script, "utf-8")
    again = runpy.run_path(tmp_path / "scan.py")["found"].table
    np.testing.assert_allclose(again[name], table[name], 1e-6, 1e-9)
    study = view.files["toml"].replace("trials = 4\n", "trials = 1\n")
    (tmp_path / "scan.toml").write_text(study, "utf-8")
    swept = sg.sweep(tmp_path / "scan.toml", tmp_path / "out")
    np.testing.assert_allclose(swept[name], table[name], 1e-6, 1e-9)


def test_points_that_are_left_out_are_shown_and_counted():
    view = scanned("scan=sigma&measure=width&from=0&to=0.1&points=6&fit=power&fit_to=0.09")
    assert [(one.name, len(one.x), one.hollow) for one in traces(view, Points)] == [
        ("measured", 4, False),
        ("left out of the fit", 1, True),
    ]
    assert "1 with no value that this law can take, and 1 outside" in view.note
    view = scanned("scan=gain&measure=width&from=0.5&to=2&points=4")
    assert [(band.low, band.high) for band in traces(view, Band)] == [(0.5, 1.25)]
    assert "comes to rest" in view.note


def test_a_point_opens_its_model_with_the_scan_still_there_and_marked():
    view = scanned("scan=sigma&measure=amplitude&points=3&from=0.01&to=0.04")
    link = traces(view, Points)[0].links[1]
    assert open_link(link)[0].model == sg.from_link(OPENING).replace(sigma=0.02)
    there = compute("panel", name="scan", link=link)
    assert there.files["csv"] == view.files["csv"]
    assert [mark.at for mark in traces(there, Mark)] == [0.02]


@pytest.mark.parametrize(("fixed", "opens"), [("beta", False), ("sigma", True)])
def test_a_point_does_not_open_if_that_would_change_what_the_link_fixes(fixed, opens):
    view = scanned(f"scan=gain&measure=peak&points=2&hide={fixed}")
    assert [bool(link) for link in traces(view, Points)[0].links] == [opens] * 2


def test_what_is_too_large_for_the_page_can_still_be_exported():
    view = scanned("scan=N&measure=width&points=100&by=sigma&by_points=100")
    assert "up to 1,024 points" in view.note
    assert view.files["toml"].count(",") > 190
    view = scanned("scan=N&measure=peak&from=50&to=50000&points=2")
    assert "N is at most 10,000" in view.note
    assert "N = [50, 50000]" in view.files["toml"]


def test_scan_this_opens_a_fresh_scan_beside_the_other_panels():
    view = compute("panel", name="broadening", link=OPENING)
    link = f"{OPENING}&panels=portrait&scan=phi&from=0.1&fit=line"
    scene = edited(link, ("measure-broadening_stored_width", view.quantities[1]))
    assert [panel.name for panel in shown_panels(scene)] == ["scan", "portrait"]
    assert scene.chosen == {"panels": "portrait,scan", "measure": "stored_width", "scan": "N"}


def test_a_new_parameter_gets_its_own_range_and_an_emptied_box_the_usual_one():
    scene = edited(f"{OPENING}&panels=scan", ("to", "300"), ("measure", "diffusion"))
    assert patch(scene)["to"]["value"] == "300"
    assert patch(edited(scene.link, ("to", " ")))["to"]["value"] == "2000"
    assert patch(edited(scene.link, ("scan", "phi")))["to"]["value"] == "0.9"


def test_hidden_answers_leave_the_fit_and_its_verdict_but_no_theory():
    view = scanned("scan=sigma&measure=width&points=4&to=0.05&fit=power&answers=hidden")
    assert "The law" in view.note
    assert len(view.columns) == 1
    shown = table_of(scanned("scan=sigma&measure=width&points=4&to=0.05"))
    assert table_of(view).equals(shown[["sigma", "width", "width_error"]])
    assert "theory" not in [trace.name for trace in view.charts[0].traces]


def test_hidden_answers_say_what_is_held_and_not_how_escapes_scale():
    assert "holds K/N and the distance" in scanned("scan=N&points=2&to=40&answers=hidden").note
    link = "measure=escape&fit=kramers&points=3&to=0.02&trials=8"
    assert "found.fit" in scanned(link).script
    assert "found.fit" not in scanned(f"{link}&answers=hidden").script
    for answers in ("shown", "hidden"):
        menu = patch(edited(f"{OPENING}&panels=scan&answers={answers}"))["measure"]["choices"]
        assert ("reduced" in dict(menu)) == (answers == "shown")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(list(ARCHITECTURES)), st.sampled_from(list(titles())), st.data())
def test_every_choice_of_the_menus_makes_a_valid_scan(arch, measure, data):
    scene = open_link(f"arch={arch}&sigma=0.05&panels=scan&measure={measure}")[0]
    for key in ("scan", "by"):
        choices = [value for value, _ in patch(scene)[key]["choices"]]
        scene = edited(scene.link, (key, data.draw(st.sampled_from(choices))))
    assert PANELS["scan"].complete(scene).link == scene.link
    design = Settings(scene).design
    assert sg.scans.points.checked_axes(design.model, design.axes)


@pytest.mark.parametrize(
    ("panel", "link"),
    [
        ("spectrum", OPENING),
        ("spectrum", f"{OPENING}&axis=frequency"),
        ("crossing", "N=50&K=7&sigma=0.1"),
        ("correlation", RING),
        ("waves", RING),
    ],
)
def test_each_reading_scans_the_number_that_stands_beside_it(panel, link):
    view = compute("panel", name=panel, link=f"{link}&panels={panel}")
    assert len(view.quantities) == len(view.readings)
    for row, name in zip(view.readings, view.quantities, strict=True):
        table = table_of(scanned(f"measure={name}&scan=seed&from=1&to=2&points=2", link))
        shown = row[-1] if panel == "correlation" else row[1]
        assert table[name][0] == pytest.approx(float(shown.replace(",", "")), rel=0.01)


def test_points_with_nothing_to_draw_are_counted_by_their_kind_of_reason():
    note = scanned("measure=dimension&scan=gain&from=0.5&to=0.7&points=3").note
    assert note.startswith("No value at 3 points.")
    note = scanned("measure=lyapunov&points=2&transfer=sign").note
    assert note.startswith("−∞ at 2 points.")

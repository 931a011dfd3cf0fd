import numpy as np
import pytest

import sgen_core as sg
from components.analyze_form import overrides_of
from components.findings import FINDINGS
from components.pages.analyze import finding
from sgen_core.notation import format_number
from sgen_core.service import uploads

T = np.arange(3000)
X = np.tanh(2 * np.cos(0.7 * T)) + 0.01 * np.random.default_rng(1).normal(size=len(T))
TEXT = "time (ms)~x\n" + "".join(f"{2 * t}~{x:.5f}\n" for t, x in enumerate(X)).replace(".", ",")
HERTZ = f"{0.7 / (2 * np.pi) / 0.002:.1f}"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it's.csv").write_text(TEXT)
    return "it's.csv"


@pytest.mark.parametrize("panel", FINDINGS)
def test_a_panel_s_script_gives_its_numbers(panel, file, capsys):
    query = {"upload": uploads.receive("me", TEXT.encode()), "file": file, "column": "2"}
    query |= {"separator": "~", "missing": "none", "delay": "2", "panel": panel}
    while (view := finding(query)).progress < 1:
        pass
    exec(view.script, names := {})
    printed = capsys.readouterr().out
    assert names["figure"].data
    assert "sgen_app" not in view.script
    if panel == "spectrum":
        assert f"{names['found'].spectrum.peak():.5f}" in view.note
    elif panel == "dimension":
        assert view.readings == names["found"].dimension.view().readings
    elif panel in ("embedding", "generator"):
        assert all(row[1] in printed for row in view.readings)
    else:
        assert view.note.splitlines()[0] in printed


def test_results_draw_themselves_in_the_units_of_the_time_column(file):
    series = sg.read_series(file, separator="~")
    found = sg.analyze(series)
    for result in (series, found, found.match, found.surrogates):
        assert result.plot().data
        assert len(repr(result)) < 1500
    assert "0.002 seconds" in repr(series)
    for result in (found, found.match):
        assert f"({HERTZ} Hz)" in repr(result)


def test_a_recording_and_a_run_go_straight_into_any_analysis(file):
    run = sg.simulate(sg.Perceptron(N=50, K=7, gain=1.5, sigma=0.01), 1500)
    series = sg.read_series(file, separator="~")
    for data, values in [(run, run.series), (series, series.values)]:
        assert sg.power_spectrum(data).peak() == sg.power_spectrum(values).peak()
        assert sg.correlation_dimension(data).value == sg.correlation_dimension(values).value
        assert sg.match_generator(data).model == sg.match_generator(values).model is not None
        assert sg.analyze(data).samples == len(values)


@pytest.mark.parametrize("region", [(0.02, 0.2), (1e-4, 3.5e-3), (120, 1200), (25_000, 1e7)])
def test_the_region_box_takes_what_the_page_prints(region):
    text = " to ".join(format_number(radius, 2) for radius in region)
    assert overrides_of({"region": text}) == {"region": region}

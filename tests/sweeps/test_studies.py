"""What a study may say, and that a sweep measures what Python does."""

import json

import numpy as np
import pandas as pd
import pytest

import sgen_core as sg
from sgen_core.scans.laws import LAWS
from sgen_core.studies.phase import phase_study
from sgen_core.sweeps.definition import define
from sgen_core.sweeps.tables import open_table

ESCAPE = {"study": "escape", "link": "N=60&K=7,19&gain=1.04&sigma=0.1", "trials": 40}
ORBIT = "N=50&K=15&phi=0.123&gain=1.434&sigma=0.05"


def test_a_row_is_what_its_link_gives_in_python(tmp_path):
    direct, rare = sg.sweep(ESCAPE | {"grid": {"gain": [1.04, 1.15]}}, tmp_path).itertuples()
    waits = sg.escape_times(sg.from_link(direct.link), 40)
    assert (direct.method, rare.method) == ("direct", "rare")
    assert (direct.mean, direct.median) == pytest.approx((waits.mean.value, waits.median.value))
    np.testing.assert_array_equal(pd.read_csv(tmp_path / direct.samples).time, waits.times)
    assert (direct.reduced, direct.depth) == pytest.approx((direct.mean * 0.04 / 60, 0.4 * 60**0.5))
    time = sg.rare_escape(sg.from_link(rare.link), 40).time
    assert (rare.mean, rare.mean_error) == pytest.approx((time.value, time.error))
    record = json.loads((tmp_path / "record.json").read_text())
    assert (record["format"], record["complete"], len(record["versions"])) == (1, True, 1)


@pytest.mark.parametrize(
    ("study", "column", "trials", "exponent"),
    [("width", "width", 2, -0.5), ("diffusion", "D", 600, -2)],
)
def test_the_papers_scalings_come_out_of_a_results_file(tmp_path, study, column, trials, exponent):
    grid = {"N": [40, 80, 160]}
    sg.sweep(
        {"study": study, "link": ORBIT, "trials": trials, "scale_K": True, "grid": grid}, tmp_path
    )
    results = open_table((tmp_path / "results.csv").read_bytes())
    fit = LAWS["power"].fit(*map(results.numbers, ("N", column, f"{column}_error")))
    assert fit.slope.value == pytest.approx(exponent, rel=0.1)


def test_diffusion_is_the_same_in_whatever_groups_its_trials_were_run(tmp_path):
    for trials in (37, 300):
        table = sg.sweep({"study": "diffusion", "link": ORBIT, "trials": trials}, tmp_path)
    assert table.D[0] == pytest.approx(phase_study(sg.from_link(ORBIT), 300).run().D.value)


def test_a_point_with_no_dimension_is_a_result(tmp_path):
    study = {
        "study": "dimension",
        "link": ORBIT,
        "trials": 2,
        "grid": {"gain": [0.5, 1.5], "sigma": [0]},
    }
    resting, loop = sg.sweep(study, tmp_path).itertuples()
    assert np.isnan(resting.dimension)
    assert resting.note.startswith("The series has decayed to zero")
    assert loop.dimension_low < 1 < loop.dimension_high


def test_lyapunov_exponents_of_a_random_network(tmp_path):
    study = {"study": "lyapunov", "link": "arch=random-network&N=100", "trials": 2, "steps": 1000}
    decaying, chaotic = sg.sweep(study | {"grid": {"gain": [0.5, 4]}}, tmp_path).itertuples()
    assert decaying.lyapunov < 0 < chaotic.lyapunov
    assert (decaying.chaotic_share, chaotic.chaotic_share) == (0, 1)


def test_grid_values_may_be_lists_fractions_and_words():
    grid = {"K": [[7, 19], "5,22"], "beta": ["1/29"], "noise": ["uniform"], "seed": np.arange(2)}
    models = [sg.from_link(point.link) for point in define(ESCAPE | {"grid": grid}).points()]
    assert [(model.K[0], model.seed) for model in models] == [(7, 0), (7, 1), (5, 0), (5, 1)]
    assert {(model.beta, model.noise) for model in models} == {(1 / 29, "uniform")}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trails": 5, "colour": 1}, "'trails'.*did you mean trials.*'colour'"),
        ({"study": "escpe"}, "study must name a measure.*did you mean escape"),
        ({"steps": 5000}, "'steps' is not a key"),
        ({"trials": 1.5}, "trials must be a whole number"),
        ({"format": 2}, "newer"),
        ({"method": "fast"}, "method must be auto, direct or rare"),
        ({"link": "K=7,19&sigmma=0.1"}, "did you mean sigma"),
        ({"link": 4}, "link must be text"),
        ({"grid": [1]}, "grid must be a table"),
        ({"grid": {"n": [50]}}, "did you mean N"),
        ({"grid": {"N": 50}}, "N must have a list"),
        ({"grid": {"N": []}}, "N must have a list"),
        ({"grid": {"N": [50, 50.0]}}, "twice"),
        ({"grid": {"N": [50, -1]}}, "N must be a whole number"),
        ({"grid": {"gain": [1.1], "beta": [0.1]}}, "cannot be given together"),
        ({"grid": {"gain": [1.04, 0.9]}}, "at gain = 0.9: beta must be above"),
        ({"grid": {"gain": [3]}}, "at gain = 3: .*barrier"),
        ({"method": "direct", "grid": {"gain": [1.2]}}, "max_steps"),
        ({"grid": {"seed": range(1000), "N": range(50, 200)}}, "at most 100,000 points"),
    ],
)
def test_a_wrong_study_is_refused_before_anything_is_written(tmp_path, change, message):
    with pytest.raises(ValueError, match=message):
        sg.sweep(ESCAPE | change, tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_link_copied_from_the_page_is_taken():
    copied = define(ESCAPE | {"link": f"http://localhost/?{ESCAPE['link']}&tau=0.1&panels=escape"})
    assert copied == define(ESCAPE)
    assert not copied.objections


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xff\xfe", "no column of numbers"),
        (b"link,study,format\nN=5,width,2\n", "newer"),
        (b"link,study,format\nN=5,width,1\nN=5,escape,1\n", "mixes"),
    ],
)
def test_other_files_are_not_taken_for_results(data, message):
    with pytest.raises(ValueError, match=message):
        open_table(data)


@pytest.mark.parametrize("errors", [0.01, np.nan])
@pytest.mark.parametrize(
    ("law", "formula"),
    [
        ("power", lambda x: 3 * x**0.5),
        ("exponential", lambda x: 3 * np.exp(0.5 * x)),
        ("kramers", lambda x: 3 * np.exp(0.5 * x**2)),
        ("line", lambda x: 3 + 0.5 * x),
    ],
)
def test_each_law_recovers_its_own_formula(law, formula, errors):
    x = np.arange(5.0)
    fit = LAWS[law].fit(x, formula(x), np.full(5, errors))
    assert fit.slope.value == pytest.approx(0.5)
    assert fit(2.5) == pytest.approx(formula(2.5))

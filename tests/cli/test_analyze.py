import json

import numpy as np
import pandas as pd
import pytest

from sgen_core.cli import main
from sgen_core.studies.specimens import generated
from sgen_core.studies.survey import analyze

X = generated("N=50&K=17&phi=0.123&gain=1.5&sigma=0.005", 3000)


@pytest.fixture
def file(tmp_path):
    pd.DataFrame({"x": X, "y": X[::-1]}).to_csv(tmp_path / "two.csv")
    return str(tmp_path / "two.csv")


def test_a_file_an_array_and_a_series_give_one_result(file, capsys):
    assert main(["analyze", file, "--column", "x", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["samples"] == 3000
    assert printed["dimension"] == pytest.approx(1, abs=0.1)
    for data in (X, pd.Series(X)):
        assert json.loads(json.dumps(analyze(data).to_dict())) == printed | {"column": None}


def test_the_report_shows_the_overrides_and_a_link(file, capsys):
    main(["analyze", file, "--column", "2", "--delay", "2", "--embedding", "4", "-N", "64"])
    report = capsys.readouterr().out
    for part in ("delay 2", "m = 4 and 5", "arch=perceptron&N=64"):
        assert part in report


@pytest.mark.parametrize("x", [np.ones(500), np.ones(1), X[:30], X[:250], 1e-300 * X, 1e300 * X])
def test_an_odd_series_is_a_result_in_valid_json(x, tmp_path, capsys):
    np.save(tmp_path / "x.npy", x)
    assert main(["analyze", str(tmp_path / "x.npy"), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert printed["samples"] == len(x)
    assert printed["reason"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "2 ('x'), 3 ('y'); give --column"),
        (["--column", "9"], "no column '9'"),
        (["--column", "x", "--delay", "0"], "delay must"),
        (["--column", "x", "-N", "1"], "N must"),
    ],
)
def test_bad_input_exits_2_with_one_line(file, options, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["analyze", file, *options])
    error = capsys.readouterr().err
    assert cause in error
    assert error.count("\n") == 1


def test_the_file_s_form_can_be_given(tmp_path, capsys):
    rows = [f"{t / 2}~{-7 if t == 40 else x}".replace(".", ",") for t, x in enumerate(X[:60])]
    (path := tmp_path / "odd.txt").write_text("\n".join(["t (s)~2020", *rows]))
    form = ["--separator", "~", "--decimal", "comma", "--header", "1", "--missing", "-9", "-7"]
    main(["analyze", str(path), *form, "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert (printed["column"], printed["samples"]) == ("2020", 40)
    assert printed["sampling"] == {"interval": 0.5, "unit": "second"}

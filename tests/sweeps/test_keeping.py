"""Stored folders open, damage is found, and what a user added is not lost."""

import errno
import fcntl
import json
import shutil
import tomllib
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sgen_core as sg
from sgen_core.sweeps import running
from sgen_core.sweeps.plotting import plot
from sgen_core.sweeps.tables import open_table

RELEASED = Path(__file__).parents[1] / "stored/0.1.0"  # as that version wrote them
STUDY = {
    "study": "escape",
    "link": "N=60&K=7,19&sigma=0.1",
    "trials": 30,
    "grid": {"gain": [1.03, 1.04]},
}


@pytest.fixture
def computed(monkeypatch):
    trials, compute = [], running.compute
    monkeypatch.setattr(running, "compute", lambda *task: trials.extend(task[-1]) or compute(*task))
    return trials


def resumed(name, folder, **changes):
    study = tomllib.loads((RELEASED / f"{name}.toml").read_text()) | changes
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return sg.sweep(study, folder), " ".join(str(one.message) for one in caught)


@pytest.mark.parametrize(("name", "column"), [("escape", "mean"), ("diffusion", "D")])
def test_a_released_folder_keeps_its_samples_and_goes_on(name, column, tmp_path, computed):
    folder = shutil.copytree(RELEASED / name, tmp_path / name)
    before = pd.read_csv(folder / "results.csv")
    table, said = resumed(name, folder)
    assert not computed
    np.testing.assert_allclose(table[column], before[column], rtol=1e-9)
    assert set(before.columns) <= set(table.columns)
    assert ("utm is not a key" in said) == (name == "escape")
    resumed(name, folder, trials=int(before.trials[0]) + 3)
    assert len(computed) == 3 * len(before)


def test_a_point_whose_method_has_changed_is_computed_again_whole(tmp_path, computed):
    folder = shutil.copytree(RELEASED / "width", tmp_path / "width")
    assert plot(open_table((folder / "results.csv").read_bytes()), "N", "width", "", False).charts
    table, said = resumed("width", folder, trials=3)
    assert sorted(computed) == [0, 0, 1, 1, 2, 2]
    assert "scale_K" in said
    assert table.gain[1] == pytest.approx(1.2 * table.gain[0])
    assert table.K.tolist() == [15, 15]


def test_a_new_sweep_over_N_at_fixed_beta_must_say_what_it_holds(tmp_path):
    with pytest.raises(sg.RefusalError, match="scale_K = true"):
        resumed("width", tmp_path / "new")
    assert not list(tmp_path.iterdir())
    table, _ = resumed("width", tmp_path, scale_K=True)
    assert (table.gain[1], table.K[1]) == (pytest.approx(table.gain[0]), 18)


def edited(rows, row, column, text):
    rows[row][column] = text
    return rows


DAMAGE = {
    "nan": lambda rows, other: edited(rows, 3, 1, "nan"),
    "negative": lambda rows, other: edited(rows, 3, 1, "-5"),
    "plausible": lambda rows, other: edited(rows, 3, 1, "77"),
    "added row": lambda rows, other: [rows[0], ["2", "9", *rows[3][2:]], *rows[1:]],
    "swapped": lambda rows, other: [[row[0], row[2], row[1], *row[3:]] for row in rows],
    "another point's": lambda rows, other: other,
    "words": lambda rows, other: [*rows[:4], ["see my notes"], *rows[4:]],
}


def damage(path, other, kind):
    rows = [[line.split(",") for line in one.read_text().splitlines()] for one in (path, other)]
    path.write_text("".join(",".join(row) + "\n" for row in DAMAGE[kind](*rows)))


@pytest.mark.parametrize("kind", DAMAGE)
def test_damaged_samples_are_named_and_computed_again(kind, tmp_path):
    table = sg.sweep(STUDY, tmp_path)
    damage(*(tmp_path / name for name in table.samples), kind)
    with pytest.warns(UserWarning, match="1.03.*damaged"):
        pd.testing.assert_frame_equal(sg.sweep(STUDY, tmp_path), table)


@pytest.mark.parametrize("kind", DAMAGE)
def test_so_are_those_of_the_first_release(kind, tmp_path):
    folder = shutil.copytree(RELEASED / "escape", tmp_path / "escape")
    before = pd.read_csv(folder / "results.csv")
    path = folder / before.samples[0]
    other = tmp_path / "other.csv"
    other.write_text("trial,time,censored\n" + "".join(f"{k},{99 * k + 9},0\n" for k in range(12)))
    damage(path, other, kind)
    table, said = resumed("escape", folder)
    assert "damaged" in said
    assert table["mean"][0] == pytest.approx(before["mean"][0])


def test_samples_saved_again_with_other_line_ends_are_sound(tmp_path, computed):
    path = tmp_path / sg.sweep(STUDY, tmp_path).samples[0]
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n\n")
    computed.clear()
    sg.sweep(STUDY, tmp_path)
    assert not computed


def test_added_columns_stay_with_their_rows_or_are_set_aside(tmp_path):
    table = sg.sweep(STUDY, tmp_path).assign(mine=["première", "second, slower"])
    table[::-1].to_csv(tmp_path / "results.csv", sep=";", decimal=",", index=False)
    wider = sg.sweep(STUDY | {"grid": {"gain": [1.02, 1.03, 1.04]}}, tmp_path)
    assert wider.mine.fillna("").tolist() == ["", "première", "second, slower"]
    with pytest.warns(UserWarning, match="earlier-1"):
        sg.sweep(STUDY | {"grid": {"gain": [1.03]}}, tmp_path)
    assert "second, slower" in (tmp_path / "results.earlier-1.csv").read_text()


ADDITIONS = {
    "a remark in note": lambda table: table.assign(note="my remark"),
    "a column with a name of ours": lambda table: table.assign(mean_theory="my remark"),
    "two columns of one name": lambda table: pd.concat(
        [table.assign(mine="my remark"), table.assign(mine="other").mine], axis=1
    ),
    "a row twice": lambda table: pd.concat([table.assign(mine="my remark"), table]),
}


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("kind", ADDITIONS)
def test_what_has_no_place_in_the_new_results_is_set_aside_once(kind, is_released, tmp_path):
    folder = shutil.copytree(RELEASED / "escape", tmp_path / "escape")
    if not is_released:
        resumed("escape", folder)
    path = folder / "results.csv"
    ADDITIONS[kind](pd.read_csv(path)).to_csv(path, index=False)
    mine = path.read_bytes()
    assert "results.earlier-1.csv" in resumed("escape", folder)[1]
    resumed("escape", folder)
    assert [one.read_bytes() for one in folder.glob("*earlier*")] == [mine]


def test_a_folder_that_loses_nothing_gets_no_copies(tmp_path):
    folder = shutil.copytree(RELEASED / "escape", tmp_path / "escape")
    table, _ = resumed("escape", folder)
    table.assign(mine=7)[::-1].to_csv(folder / "results.csv", sep=";", decimal=",", index=False)
    resumed("escape", folder, trials=int(table.trials[0]) + 3)
    for change in ({}, {"trials": 35}, {"grid": {"gain": [1.03]}}, {}):
        sg.sweep(STUDY | change, tmp_path / "new")
    assert not list(tmp_path.rglob("*earlier*"))


def test_a_column_added_to_samples_is_set_aside(tmp_path):
    path = tmp_path / sg.sweep(STUDY, tmp_path).samples[0]
    pd.read_csv(path).assign(mine="look at this").to_csv(path, index=False)
    with pytest.warns(UserWarning, match="earlier-1"):
        sg.sweep(STUDY, tmp_path)
    assert "look at this" in path.with_suffix(".earlier-1.csv").read_text()


def test_results_with_thousands_marks_are_not_rescaled():
    text = "run;N;mean;mean_error;link;study;format\n1;50;4,345;{};N=50;escape;1.0\n"
    for error, mean in (("623.5", 4345), ("623,5", 4.345)):
        results = open_table(text.replace("1.0", "1").format(error).encode())
        assert results.numbers("mean").tolist() == [mean]
    assert open_table(text.format(2).encode()).quantities == ["mean", "run"]
    with pytest.raises(sg.RefusalError, match="thousands"):
        open_table(text.replace("1.0", "1").format(2).encode()).numbers("mean")


@pytest.mark.parametrize("separator", [";", ",", "\t"])
def test_results_saved_with_decimal_commas_are_the_same(separator, tmp_path):
    table = sg.sweep(STUDY | {"grid": {"K": [[7, 19], [7, 17]], "gain": [1.03, 1.04]}}, tmp_path)
    results = open_table(table.to_csv(sep=separator, decimal=",", index=False).encode("utf-16"))
    assert results.axes[0] == "gain"
    assert "K" not in results.axes
    np.testing.assert_allclose(results.numbers("mean"), table["mean"])


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_with_no_locks_blocks_nothing(code, tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(code, "no locks here")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    (tmp_path / ".lock").write_text("left by a killed sweep")
    with pytest.warns(UserWarning, match="has no locks"):
        sg.sweep(STUDY, tmp_path)
    assert json.loads((tmp_path / "record.json").read_text())["complete"]


def test_a_fit_keeps_the_points_whose_error_is_zero():
    rows = [f"{x},{2 * x - 3},{0.01 * (x > 2)},N=5,lyapunov,1" for x in range(6)]
    text = "\n".join(["gain,lyapunov,lyapunov_error,link,study,format", *rows])
    view = plot(
        open_table(text.replace("0,-3,", "0,-9,").encode()), "gain", "lyapunov", "line", True
    )
    assert view.charts[0].traces[0].x[0] == 0
    assert view.readings[0][1].startswith("2.9")
    assert "all weigh the same" in view.note

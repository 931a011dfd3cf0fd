import csv
import json
import re
import subprocess
import sys

import driving
import pytest

import sgen_core as sg
from sgen_core.cli import main, reproduce


def run(capsys, *arguments):
    try:
        status = main(["reproduce", *map(str, arguments)])
    except SystemExit as exit:
        status = exit.code
    return status, *capsys.readouterr()


def test_json_is_alone_on_standard_output_and_has_pythons_numbers(capsys):
    status, out, err = run(capsys, "noisy-4", "noisy-3", "noisy-4", "--json", "--seed", 3)
    width, picture = json.loads(out)
    assert status == 0
    assert (width["id"], width["paper"], width["verdict"]) == ("noisy-4", 0.5, "holds")
    assert width["measured"] == sg.reproduce("noisy-4", seed=3).headline.estimate.value
    assert picture["paper"] is None
    assert "[2/2] noisy-3" in err


def test_one_figure_is_told_in_full_and_several_in_a_table(capsys):
    assert re.search(
        r"Exponent: 0\.\d+ ± .*agrees.*Verdict: holds", run(capsys, "noisy-4")[1], re.S
    )
    assert len(run(capsys, "noisy-2", "noisy-14")[1].splitlines()) == 4


def test_a_folder_gets_the_report_and_each_figures_data(capsys, tmp_path):
    folder = tmp_path / "new" / "report"
    assert run(capsys, "noisy-4", "noisy-14", "-o", folder)[0] == 0
    assert {path.name for path in folder.iterdir()} == {
        "report.html",
        "noisy-4.csv",
        "noisy-14.csv",
    }
    with (folder / "noisy-4.csv").open(encoding="utf-8") as file:
        points = [row for row in csv.DictReader(file) if row["series"] == "before noise"]
    assert [sg.from_link(row["link"]).N for row in points] == [20, 50, 100, 200, 400, 800]
    assert all(0 < float(row["error"]) < float(row["y"]) / 20 for row in points)


def test_an_interruption_keeps_the_finished_figures(capsys, tmp_path, monkeypatch):
    def interrupted(function, tasks, workers):
        yield function(tasks[0])
        raise KeyboardInterrupt

    monkeypatch.setattr(reproduce, "map_in_order", interrupted)
    status, out, _ = run(capsys, "noisy-14", "noisy-4", "-o", tmp_path)
    assert (status, out.partition(":")[0]) == (130, "noisy-14")
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", "noisy-14.csv"}


def test_a_kill_keeps_the_finished_figures(tmp_path):
    arguments = ["reproduce", "noisy-14", "noisy-2", "noisy", "--workers", "1", "-o", tmp_path]
    command = [sys.executable, driving.ROOT / "app.py", *arguments]
    with driving.running(command, stderr=subprocess.PIPE) as process:
        assert any("[2/19]" in line for line in process.stderr)
        process.kill()
    report = (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "noisy-14.csv").stat().st_size
    assert re.search(r'unfinished: \d+ of 19.*<section id="noisy-14">.*</html>', report, re.S)


def test_a_rerun_keeps_whatever_it_would_change(capsys, tmp_path):
    def files():
        found = filter(lambda path: path.is_file(), tmp_path.rglob("*"))
        return {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in found}

    run(capsys, "noisy-14", "noisy-2", "-o", tmp_path)
    first = files()
    run(capsys, "noisy-14", "noisy-2", "-o", tmp_path)
    assert files() == first
    assert not (tmp_path / "earlier-1").exists()

    (tmp_path / "noisy-2.csv").write_bytes(b"my notes")
    assert "earlier-1" in run(capsys, "noisy-2", "-o", tmp_path)[2]
    assert files()["earlier-1/noisy-2.csv"] == b"my notes"
    assert files()["earlier-1/report.html"] == first["report.html"]
    assert files()["noisy-2.csv"] == first["noisy-2.csv"]


def test_a_file_that_cannot_be_written_is_refused_before_any_work(capsys, tmp_path):
    (tmp_path / "noisy-2.csv").mkdir()
    status, out, err = run(capsys, "noisy-14", "noisy-2", "-o", tmp_path)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_full_says_first_how_long_it_will_take(capsys):
    status, _, err = run(capsys, "noisy-2", "--full", "--workers", 1)
    assert status == 0
    assert re.match(r"Expect about \d+ s on 1 core,", err)


def test_a_collection_stands_for_its_figures(capsys):
    listed = run(capsys, "noisy", "--list")[1].splitlines()
    assert len(listed) == 19
    assert all(line.startswith("noisy-") for line in listed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["noisy-5"], "noisy-4, noisy-6"),
        (["noisy-2", "--seed", "-1"], "seed must be"),
        (["noisy-2", "--workers", "0"], "workers must be"),
        (["noisy-2", "-o", __file__], "exists"),
    ],
)
def test_bad_input_is_one_line_before_any_work(capsys, arguments, cause):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err

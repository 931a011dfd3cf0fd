import signal
import subprocess
import sys
import time
import tracemalloc

import driving
import numpy as np
import pytest

import sgen_core as sg
from sgen_core.cli import main, simulate

LINK = "N=50&K=17&phi=0.123&beta=1/17&sigma=0.05"


@pytest.mark.parametrize("link", [LINK, f"{LINK}&rule=parallel"])
def test_files_hold_exactly_what_python_gives(tmp_path, link):
    expected = sg.simulate(sg.from_link(link), 6000).series
    for name in ("a.csv", "a.npy"):
        assert main(["simulate", link, "--steps", "6e3", "-o", str(tmp_path / name)]) == 0
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), expected)
    np.testing.assert_array_equal(
        np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1), expected
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["N=1", "-o", "kept.csv"], "N must be"),
        ([LINK, "--steps", "many"], "--steps"),
        ([LINK, "-o", "kept.txt"], "must end in .csv or .npy"),
        ([LINK, "-o", "nowhere/a.csv"], "no folder nowhere"),
    ],
)
def test_bad_input_exits_2_with_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.csv").write_text("old")
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", *arguments])
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unsettled_run_is_reported():
    command = [
        sys.executable,
        "-X",
        "importtime",
        driving.ROOT / "app.py",
        "simulate",
        "K=3&gain=1",
    ]
    done = subprocess.run([*command, "--steps", "2"], capture_output=True, text=True, check=True)
    assert len(done.stdout.splitlines()) == 3
    assert "sgen: not settled" in done.stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numba" in imported
    assert not imported & {"dash", "flask", "pandas"}


def test_units_and_the_output_before_noise_are_pythons_over_many_pieces(tmp_path):
    link, options = (
        f"{LINK}&rule=parallel",
        ["--transient", "7", "--units", "9", "2", "--before-noise"],
    )
    expected = sg.simulate(sg.from_link(link), 10_000, transient=7, units=[8, 1]).output
    for name in ("a.csv", "a.npy"):
        main(["simulate", link, *options, "-o", str(tmp_path / name)])
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), expected)
    table = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    np.testing.assert_array_equal(np.c_[table["S9"], table["S2"]], expected)


@pytest.mark.parametrize(("name", "steps"), [("a.npy", 10**7), ("a.csv", 3 * 10**6)])
def test_a_long_series_is_never_held_in_memory(tmp_path, name, steps):
    arguments = ["simulate", LINK, "-o", str(path := tmp_path / name), "--steps"]
    main([*arguments, "1"])  # loads the kernels
    tracemalloc.start()
    try:
        main([*arguments, str(steps)])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    is_text = path.suffix == ".csv"
    assert (path.read_bytes().count(b"\n") - 1 if is_text else len(np.load(path, "r"))) == steps
    assert peak < path.stat().st_size / 5


def test_a_missing_folder_is_refused_before_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(simulate, "simulate", lambda *_, **__: pytest.fail("it ran"))
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", LINK, "-o", str(tmp_path / "nowhere/a.csv")])


def test_a_terminated_run_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    arguments = ["simulate", LINK, "--transient", "1e10", "-o", tmp_path / "a.csv"]
    with driving.running([sys.executable, driving.ROOT / "app.py", *arguments]) as process:
        while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.1)
        time.sleep(0.1)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]

import socket
import subprocess
import sys

import driving
import numpy as np
import pytest

import sgen_core as sg
from components.serve import FIRST_PORT, listen
from sgen_core.cli import main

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


def test_a_taken_port_is_passed_over_unless_it_was_asked_for():
    with listen("127.0.0.1", None) as first, listen("127.0.0.1", None) as second:
        port = first.getsockname()[1]
        assert FIRST_PORT <= port < second.getsockname()[1]
        assert first.family == socket.AF_INET
        with pytest.raises(OSError, match=f"port {port} is taken"):
            listen("127.0.0.1", port)

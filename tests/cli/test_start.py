"""A command loads only what it uses."""

import subprocess
import sys

import pytest
from driving import ROOT


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [(["--help"], "numpy"), (["simulate", "N=50&K=17", "--steps", "3"], "sgen_core.papers")],
)
def test_a_command_leaves_out_what_it_does_not_need(arguments, unneeded):
    command = [sys.executable, "-X", "importtime", ROOT / "app.py", *arguments]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "sgen_core.cli" in run.stderr
    assert unneeded not in run.stderr


def test_the_help_says_what_each_command_gives():
    said = subprocess.check_output([sys.executable, ROOT / "app.py", "--help"], encoding="utf-8")
    assert "a link's series, as CSV or .npy" in said

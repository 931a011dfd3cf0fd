"""How soon the command answers, against the imports that it cannot do without."""

import subprocess
import sys

import driving

from . import Row, best_time


def seconds(*arguments):
    command = [sys.executable, *arguments]
    return best_time(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), 5)


def rows():
    app = driving.ROOT / "app.py"
    for work, arguments, library, most in [
        ("sgen --help", ["--help"], "numpy", 1),
        ("A ten-step sgen simulate", ["simulate", "N=50&K=17", "--steps", "10"], "numba", 2),
    ]:
        ours, floor = seconds(app, *arguments), seconds("-c", f"import {library}")
        baseline = f"importing {library}, {floor:.2f} s"
        yield Row(work, f"{ours:.2f} s", baseline, ours / floor, at_most=most)

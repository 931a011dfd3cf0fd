"""Every result prints itself briefly, and draws the page's chart in Plotly and Matplotlib."""

from base64 import b64decode
from functools import cache

import nbformat
import numpy as np
import pytest
from driving import ROOT
from matplotlib.figure import Figure
from nbclient import NotebookClient

import sgen_core as sg

MODEL = sg.Perceptron(N=50, K=17, phi=0.123, gain=1.5, sigma=0.03)
RING = sg.ToeplitzNetwork(N=40, K=7, phi=0.2, gain=1.5)
RIVALS = sg.Perceptron(N=60, K=(7, 19), gain=1.04, sigma=0.1)


@cache
def run():
    return sg.simulate(MODEL, 4000)


def scanned():
    return sg.scan(MODEL, "sigma", [0.01, 0.02, 0.04], "width")


RESULTS = {
    "model": lambda: MODEL,
    "network": lambda: RING,
    "run": run,
    "run of a ring": lambda: sg.simulate(RING, 100),
    "simulation": lambda: sg.Simulation(MODEL),
    "spectrum": lambda: sg.power_spectrum(run()),
    "dimension": lambda: sg.correlation_dimension(run()),
    "pairs": lambda: sg.correlation_sum(run(), [0.05, 0.1, 0.2], dims=(2, 3)),
    "exponents": lambda: sg.lyapunov(RING, count=2),
    "escapes": lambda: sg.escape_times(RIVALS, trials=64),
    "analysis": lambda: sg.analyze(run()),
    "reading": lambda: sg.measure(MODEL, "width"),
    "scan": scanned,
    "fit": lambda: scanned().fit("power"),
    "map": lambda: sg.scan(
        MODEL, ["phi", "gain"], [[0.1, 0.3], np.linspace(1.1, 2, 6)], "amplitude", effort="quick"
    ),
    "figure": lambda: sg.reproduce("noisy-2"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_draws_itself(name):
    result = RESULTS[name]()
    assert len(repr(result)) < 1200
    assert result.plot().data
    ax = Figure().subplots()
    assert result.plot(ax) is ax
    assert ax.has_data()
    assert ax.get_xlabel() == result.view().charts[0].x.title


def test_both_libraries_draw_the_numbers_of_the_table():
    found = scanned()
    ax = found.plot(Figure().subplots())
    widths = pytest.approx(found.table.width.tolist())
    packed = [trace.y["bdata"] for trace in found.plot().data]
    assert any(list(np.frombuffer(b64decode(text))) == widths for text in packed)
    assert any(list(line.get_ydata()) == widths for line in ax.lines)


def test_the_example_notebook_runs_and_shows_charts(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert kinds.count("application/vnd.plotly.v1+json") >= 6
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []

"""Past a limit comes a refusal that costs little. Below it, cost grows no faster than the job.

The caps are on CPU time, and far above what is needed: they catch a limit that is checked too late.
"""

import json
import re
import time
import tracemalloc
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import driving
import numpy as np
import psutil
import pytest

import sgen_core as sg
from components.explore.explorer import PANELS, apply_edit, open_link
from sgen_core.analysis import limits
from sgen_core.models import links, network, parameters, wiring
from sgen_core.reading.files import read_table
from sgen_core.reading.recording import pick
from sgen_core.service import backend, budget, queue, sweeps
from sgen_core.studies import simulation
from sgen_core.sweeps import definition
from sgen_core.sweeps.tables import open_table

MB = 2**20
RIVALS = sg.from_link("N=30&K=4,9&gain=1.3&sigma=0.2")


def modes(count):
    return "K=" + ",".join(str(3 + 4 * i) for i in range(count))


def cost(work):
    """CPU seconds, and the most bytes held at once."""
    tracemalloc.start()
    try:
        began = time.process_time()
        work()
        return time.process_time() - began, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def assert_refused_cheaply(work, cause, memory=20 * MB):
    def refuse():
        with pytest.raises(ValueError, match=cause):
            work()

    seconds, peak = cost(refuse)
    assert seconds < 10
    assert peak < memory


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("N=1000001", "1,000,000"),
        ("x=" + "1" * 60_000, "60,000 characters"),
        (modes(1025), "at most 1024"),
        (f"N=1000000&rule=parallel&{modes(1024)}", "at most 20 at this N"),
        (f"arch=committee&N=1000000&{modes(21)}", "at most 20 at this N"),
        ("arch=network&N=1000000&K=3&alpha=1024&gamma=1024", "8,192"),
        ("arch=row-modes&N=1000000&K=3&gamma=1024", "20,000,000"),
        ("arch=random-network&N=1000000", "5,000"),
        ("arch=random-perceptron&N=5001&rule=parallel", "5,000"),
    ],
    ids=lambda text: text[:40],
)
def test_a_link_past_a_limit(link, cause):
    assert_refused_cheaply(partial(sg.from_link, link), cause)


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: sg.Perceptron(K=range(10**12)), "at most 1024"),
        (lambda: sg.simulate(RIVALS, 10**9), "500,000,000"),
        (lambda: sg.simulate(sg.from_link("arch=network"), 10**6), "steps must"),
        (lambda: sg.weights(sg.from_link("arch=toeplitz&N=6000")), "5,000"),
        (lambda: sg.escape_times(RIVALS, trials=10**12), "10,000,000"),
        (lambda: sg.escape_times(RIVALS, workers=10**6), "1,024"),
        (lambda: sg.escape_times(RIVALS.replace(sigma=0.001)), "too weak"),
        (lambda: sg.rare_escape(RIVALS, repeats=10**12), "1,000,000"),
        (lambda: sg.lyapunov(RIVALS, 10**15), "steps must"),
        (lambda: sg.analyze(np.broadcast_to(1.0, 10**9)), "5,000,000"),
        (lambda: sg.analyze([1e308, -1e308] * 200), "1e[+]300"),
        (lambda: sg.analyze(np.zeros(300), embedding=10**6), "1 to 12"),
        (lambda: sg.correlation_dimension([1e308, -1e308] * 200), "1e[+]300"),
    ],
)
def test_an_argument_past_a_limit(work, cause):
    assert_refused_cheaply(work, cause)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"grid": dict.fromkeys(["N", "seed", "K"], range(2, 1000))}, "100,000 points"),
        ({"trials": 10**9}, "1,000,000"),
    ],
)
def test_a_study_past_a_limit(change, cause):
    study = {"study": "width", "link": "sigma=0.1"} | change
    assert_refused_cheaply(partial(definition.define, study), cause)


@pytest.mark.parametrize(
    ("read", "make", "cause"),
    [
        (read_table, lambda: b"1" * (limits.MAX_BYTES + 1), "50 MB"),
        (read_table, lambda: b"1\n" * (25 * MB), "5,000,000 samples"),
        (read_table, lambda: b"1," * (25 * MB), "5,000,000 samples"),
        (read_table, lambda: (b"1," * 20_000 + b"1\n") * 1000, "1,000 columns"),
        (read_table, lambda: (b"1," * 999 + b"1" + b"\n" * 1000) * 400, "cells"),
        (read_table, lambda: b"1,2\n" * 500 + b"1," * (24 * MB), "one table|columns"),
        (open_table, lambda: b"1\n" * (15 * MB), "100,000 rows"),
        (open_table, lambda: b"1," * (15 * MB), "columns"),
    ],
)
def test_a_file_past_a_limit(read, make, cause):
    assert_refused_cheaply(partial(read, make()), cause, memory=6 * limits.MAX_BYTES)


@pytest.fixture(scope="module")
def server():
    with driving.serving() as server:
        yield server


def ask(server, path, body=None, headers=None, **query):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=120)
    try:
        connection.request(
            "GET" if body is None else "POST",
            f"/api/{path}?{urlencode(query)}",
            body,
            headers or {},
        )
        reply = connection.getresponse()
        return json.load(reply) if reply.status == 200 else reply.status
    finally:
        connection.close()


@contextmanager
def costing_little(server):
    """For the server's own process. What it frees at once shows in the limit on its time."""
    process = psutil.Process(server.pid)
    seconds, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
    yield
    assert sum(process.cpu_times()[:2]) - seconds < 30
    assert process.memory_info().rss - memory < 300 * MB


@pytest.mark.parametrize(
    ("link", "alert"),
    [
        ("N=1000000", "10,000"),
        (f"N=10000&rule=parallel&{modes(1024)}", "at most 128"),
        (f"arch=network&N=10000&{modes(1024)}", "at most 128"),
        ("arch=network&N=10000&alpha=1024&gamma=1024", "8,192"),
        ("arch=random-network&N=5000", "2,000"),
        ("hide=" + "N," * 20_000, "at most 1024"),
        ("panels=" + "portrait," * 6000, "at most 1024"),
        ("delay=1e9", "1 to 100"),
        ("tau=1e9", "to 10"),
        ("trial=1e9", "1 to 400"),
        ("exponents=1e9", "1 to 10,001"),
        ("arch=network&unit=1e9", "10,001"),
        ("x=" + "1" * 60_000, "60,000"),
    ],
    ids=lambda text: text[:40],
)
def test_a_request_past_a_limit(server, link, alert):
    with costing_little(server):
        frame = ask(server, "frame", link=link)
    assert alert in " ".join(frame["alerts"])


def test_an_edit_meets_the_same_limits_as_a_link():
    scene, alerts = apply_edit(open_link("arch=random-network")[0], "N", "5000")
    assert scene.model.N < 5000
    assert "2,000" in alerts[0]


def test_a_pin_is_within_the_limits_and_holds_no_pin(server):
    link = "N=1000000&K=3"
    for _ in range(100):
        link = urlencode({"N": 1_000_000, "pin": link})
    with costing_little(server):
        frame = ask(server, "frame", link=link + "&N=60")
    assert re.search(r"10,?000\b", frame["patch"]["pinned"]["html"])


def test_bodies_and_addresses_past_a_limit(server):
    with costing_little(server):
        assert "50 MB" in ask(server, "upload", bytes(limits.MAX_BYTES + 1))["error"]
        assert ask(server, "upload", b"", {"Content-Length": str(10**10)}) == 413
        assert ask(server, "frame", link="1" * 262_144) == 431
        assert ask(server, "frame", link="")["views"]


@pytest.mark.parametrize(
    "link",
    [
        f"N=10000&sigma=0.1&delay=100&trial=400&exponents=5&{modes(128)}",
        "arch=network&N=10000&alpha=64&gamma=128&exponents=5",
        "arch=network&N=10000&exponents=5&across=N&up=gamma",
        "arch=random-network&N=2000&exponents=5",
    ],
    ids=lambda text: text[:40],
)
def test_every_panel_answers_at_the_largest_size(server, link):
    scene, alerts = open_link(link)
    assert not alerts
    for name in [name for name, panel in PANELS.items() if panel.applies(scene.model)]:
        with costing_little(server):
            view = ask(server, "view/panel", name=name, link=link)
        assert view["figures"] or view["note"] or view["film"], name


def reading(rows):
    data = "".join(f"{t},{np.sin(t)}\n" for t in range(rows)).encode()
    return lambda: pick(read_table(data))


def running(link, steps):
    return lambda: sg.simulate(
        sg.from_link(link), steps, transient=0, units=[0] if "network" in link else None
    )


JOBS = {
    "steps": lambda size: running("sigma=0.1", 300_000 * size),
    "N": lambda size: running(f"N={50_000 * size}&K=3", 1000),
    "units": lambda size: running(f"arch=network&N={500 * size}", 500),
    "prototypes": lambda size: running(f"arch=network&N=5000&alpha={50 * size}", 10),
    "modes": lambda size: lambda: sg.predict(sg.from_link(f"N=10000&{modes(100 * size)}"), True),
    "trials": lambda size: partial(sg.escape_times, RIVALS, 400 * size),
    "rows": lambda size: reading(20_000 * size),
    "samples": lambda size: partial(sg.analyze, np.sin(0.37 * np.arange(20_000 * size))),
}


@pytest.mark.parametrize("job", JOBS)
def test_ten_times_the_job_costs_about_ten_times_as_much_at_most(job):
    usual, tenfold = (np.min([cost(work), cost(work)], axis=0) for work in map(JOBS[job], (1, 10)))
    seconds, memory = tenfold / usual
    print(f"{job}: {seconds:.1f} times the time, {memory:.1f} times the memory")
    assert seconds < 30  # a cost that grew as the square would give 100
    assert memory < 12


def test_the_documented_limits_are_those_of_the_code():
    text = (Path(__file__).parents[1] / "docs/limits.md").read_text("utf-8")
    counts = [limits.MAX_SAMPLES, limits.MAX_COLUMNS, limits.MAX_CELLS, links.MAX_LINK_LENGTH]
    counts += [parameters.MAX_MODES, parameters.MAX_COEFFICIENTS, network.MAX_NETWORK_MODES]
    counts += [wiring.MAX_DENSE_N, budget.LARGEST_MATRIX, budget.PAGE_PARAMETERS["N"].high]
    counts += [queue.LONGEST_QUEUE, simulation.MAX_RECORDED_VALUES, definition.MOST_POINTS]
    sizes = [limits.MAX_BYTES, sweeps.MAX_BYTES, backend.MAX_BYTES]
    for limit in [*(f"{count:,}" for count in counts), *(f"{size // MB} MB" for size in sizes)]:
        assert re.search(rf"(?<![\d,]){limit}(?!,?\d)", text), limit

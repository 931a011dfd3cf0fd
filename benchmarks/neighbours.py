"""A default frame's wait, and the server's memory, beside visitors who ask for all they may."""

import http.client
import io
import json
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

import driving
import numpy as np
import orjson
import psutil

from . import Row
from .classroom import Player, Student

BY_NAME = True
SECONDS = float(os.environ.get("SGEN_BENCH_SECONDS", "10"))  # for each crowd
LONGEST_WAIT, MOST_MEGABYTES = 250, 600  # milliseconds; MB
SLOW = ["portrait", "spectrum", "dimension", "lyapunov", "coherence", "escape", "onset", "scan"]
AS_JSON = {"Content-Type": "application/json"}


def reload(student):
    """Gives up on its frame."""
    place = student.connection.host, student.connection.port
    with closing(http.client.HTTPConnection(*place)) as connection:
        connection.request("GET", f"/api/frame?{urlencode({'link': student.dear_link()})}")
        time.sleep(0.1)


def drag(student):
    if "waiting" in json.loads(student.get("api/frame", link=student.dear_link())):
        time.sleep(0.7)


def study(student):
    query = {"name": student.random.choice(SLOW), "link": student.dear_link()}
    student.complete(time.monotonic() + 1, "panel", [query])


def take_away(student):
    link = student.dear_link()
    saving = {"link": link, "vary": ["sigma"], "stops": "", "address": "http://localhost/"}
    route = student.random.choice(["sound", "export/panel.csv", "book/readings", "saved/plan"])
    if route == "saved/plan":
        student.send("POST", f"api/{route}", json.dumps(saving), AS_JSON)
    else:
        student.get(f"api/{route}", name="spectrum", link=f"{link}&panels=spectrum")


def play(student):
    player = Player(student)
    with closing(player.connection):
        player.ask(link=student.dear_link(), seconds=4, scenery=True)


def train(student):
    query = {"panel": "training", "example": student.random.choice(["lorenz", "henon", "torus"])}
    student.complete(time.monotonic() + 2, "training", [query])


def large_files():
    """Each near a limit: of samples, of cells, of unpacked size, and of bytes to a character."""
    random, count = np.random.default_rng(1), 4_900_000
    x = (np.sin(0.3 * np.arange(count)) + 0.1 * random.normal(size=count)).round(6)

    def as_rows(table):
        text = orjson.dumps(table, option=orjson.OPT_SERIALIZE_NUMPY)
        return text.strip(b"[]").replace(b"],[", b"\n")

    np.savez_compressed(archive := io.BytesIO(), **dict.fromkeys("abcde", x.round()))
    column, digits = as_rows(x[:, None]), as_rows(random.integers(0, 10, (count, 5)))
    return [b"x\n" + column, digits, archive.getvalue(), "tide 🌊\r\n".encode() + column]


def analyzing(files):
    """All of them, one after another, whatever the time."""

    def analyze(student):
        ticket = ""
        for file in files:
            reply = student.send("POST", "api/upload", file, {"Sgen-Replaces": ticket})
            ticket = json.loads(reply)["ticket"]
            for panel in ("reading", "portrait"):
                view = student.get("api/view/analysis", panel=panel, upload=ticket, column=1)
                if not json.loads(view)["figures"]:
                    raise RuntimeError(f"no {panel} of a large file: {view[:300]}")

    return analyze


def beside(server, habits):
    """A default page's waits in milliseconds, and the peak memory, while the others keep on."""
    process, megabytes, until = psutil.Process(server.pid), [], time.monotonic() + SECONDS
    is_over = threading.Event()

    def keep_on(habit):
        student = Student(server.address, time.time_ns())
        with closing(student.connection):
            while time.monotonic() < until:
                habit(student)

    def watch_memory():
        while not is_over.wait(0.01):
            megabytes.append(process.memory_info().rss / 2**20)

    threading.Thread(target=watch_memory, daemon=True).start()
    bystander = Student(server.address, 0)
    with ThreadPoolExecutor(len(habits) + 1) as pool, closing(bystander.connection):
        others = [pool.submit(keep_on, habit) for habit in habits]
        while time.monotonic() < until or not all(other.done() for other in others):
            bystander.frame(link=f"N=50&K=5&gain=1.5&sigma=0.03&seed={time.time_ns() % 10**9}")
            time.sleep(0.03)
    is_over.set()
    for other in others:
        other.result()
    return 1e3 * np.array(bystander.tally.latencies), max(megabytes)


def rows():
    crowds = {
        "nobody": [],
        "12 who drag or reload heavy links": [drag, reload] * 6,
        "8 with heavy panels, exports or training": 2 * [study, take_away, play, train],
        "large uploads": [analyzing(large_files())],
    }
    with driving.serving() as server:
        while psutil.Process(server.pid).cpu_percent(1) > 2:  # the last kernels are being prepared
            pass
        for name, habits in crowds.items():
            waits, peak = beside(server, habits)
            longest, usual = waits.max(), np.median(waits)
            work = f"A default frame's longest wait, beside {name}"
            ours = f"{longest:.0f} ms (median {usual:.0f}, of {len(waits)})"
            yield Row(work, ours, f"{LONGEST_WAIT} ms", longest / LONGEST_WAIT, at_most=1)
            work, most = "The server's peak memory meanwhile", f"{MOST_MEGABYTES} MB"
            yield Row(work, f"{peak:.0f} MB", most, peak / MOST_MEGABYTES, at_most=1)

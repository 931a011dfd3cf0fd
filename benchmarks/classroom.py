"""A class on loopback. Each student makes the requests that the page makes, in the same order."""

import gzip
import http.client
import json
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode, urlsplit

import driving
import numpy as np
import psutil

from . import Row

BY_NAME = True
STUDENTS, DRAGGERS, HEAVY = 100, 30, 5
SECONDS = float(os.environ.get("SGEN_BENCH_SECONDS", "40"))
SLIDERS = {"N-slider": 200, "beta-slider": 300, "phi-slider": 200, "sigma-slider": 80}
FIGURES = ["noisy-16", "noisy-8", "noisy-4"]
AS_A_BROWSER = {"Accept-Encoding": "gzip"}
FASTEST_FRAME = 1 / 60
FIRST_PIECE, LATER_PIECES, RESERVE, GAPS = 0.8, 4, 0.45, (0.03, 1)  # as in assets/runner.mjs
MATRIX, WAVES = "arch=random-network&N=2000", "arch=row-modes&N=10000&K=131&gamma=128&gain=2"
MODES = ",".join(map(str, range(30, 4900, 77)))
DEAR = [
    f"{WAVES}&sigma=0.01",
    f"{MATRIX}&pin={quote(MATRIX)}",
    f"arch=committee&N=10000&K={MODES}&gain=2&sigma=0.01",
    "arch=network&N=10000&alpha=128&gamma=64&gain=2",
    "arch=toeplitz&N=10000&K=131&gain=2&sigma=0.1",
    "arch=random-network&N=1000&gain=2",
    "arch=random-perceptron&N=10000&gain=1.01&sigma=0.01",
    "N=10000&K=131&gain=1.001&sigma=0.01",
]


@dataclass
class Tally:
    latencies: list = field(default_factory=list)
    sizes: list = field(default_factory=list)
    dragging: list = field(default_factory=list)  # the seconds of each burst
    busy: list = field(default_factory=list)
    pieces: list = field(default_factory=list)  # the latency of each


class Student:
    """Any reply but 200, and any broken connection, raises and so fails the benchmark."""

    def __init__(self, address, number):
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.random = random.Random(number)
        self.link, self.panels, self.tally = f"sigma=0.05&seed={number}", [], Tally()
        self.has_moved, self.headers = threading.Event(), dict(AS_A_BROWSER)

    def get(self, path, **query):
        return self.send("GET", f"{path}?{urlencode(query)}")

    def send(self, method, path, body=None, headers=()):
        self.connection.request(method, f"/{path}", body, self.headers | dict(headers))
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{response.status} for {path}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        self.size = len(body)
        return gzip.decompress(body) if response.getheader("Content-Encoding") else body

    def frame(self, **query):
        begin = time.perf_counter()
        body = self.get("api/frame", **query)
        self.latency = time.perf_counter() - begin
        self.tally.latencies.append(self.latency)
        self.tally.sizes.append(self.size)
        reply = json.loads(body)
        self.link, self.panels = reply["link"], [p for p in reply["views"] if p != "playback"]
        self.has_moved.set()

    def complete(self, until, source, queries):
        while queries and time.monotonic() < until:
            query = queries.pop(0)
            reply = json.loads(self.get(f"api/view/{source}", **query))
            if "waiting" in reply:
                self.tally.busy.append(query)
                time.sleep(0.7)
            if reply.get("progress") != 1:
                queries.append(query)

    def rest(self, until):
        self.complete(until, "panel", [{"name": name, "link": self.link} for name in self.panels])

    def arrive(self):
        for path in ("", "_dash-layout", "_dash-dependencies", "assets/main.mjs"):
            self.get(path)
        self.frame(link=self.link)
        self.rest(time.monotonic() + 120)

    def watch(self, until):
        while time.monotonic() < until:  # keeps its connection, and looks up now and then
            time.sleep(min(self.random.uniform(10, 60), max(until - time.monotonic(), 0)))
            self.get("healthz")

    def drag(self, until):
        while time.monotonic() < until:
            time.sleep(self.random.uniform(0.15, 2))
            slider, stops = self.random.choice(list(SLIDERS.items()))
            place, base, begin = self.random.randrange(stops), self.link, time.monotonic()
            while time.monotonic() < begin + 1.5:
                sent = time.monotonic()
                place = (place + self.random.randint(1, 4)) % stops
                self.frame(link=base, element=slider, value=place)
                time.sleep(max(sent + FASTEST_FRAME - time.monotonic(), 0))
            self.tally.dragging.append(time.monotonic() - begin)
            time.sleep(0.15)
            self.rest(min(until, time.monotonic() + self.random.uniform(1, 4)))

    def dear_link(self):
        return f"{self.random.choice(DEAR)}&seed={self.random.randrange(10**6)}"

    def labour(self, until):
        while time.monotonic() < until:
            seed = self.random.randrange(10**6)
            if seed % 3 == 2:
                self.get("api/frame", link=self.dear_link())
            elif seed % 3:
                link = f"N=500&sigma=0.1&tau=0.025&seed={seed}"
                self.complete(until, "panel", [{"name": "escape", "link": link}])
            else:
                self.complete(
                    until, "figure", [{"figure": self.random.choice(FIGURES), "seed": seed}]
                )


class Player:
    """A student's running system. It asks beside the page's other requests, as a browser does."""

    def __init__(self, student):
        self.student = student
        self.connection = http.client.HTTPConnection(
            student.connection.host, student.connection.port
        )

    def ask(self, **sent):
        begin, headers = time.monotonic(), AS_A_BROWSER | {"Content-Type": "application/json"}
        self.connection.request("POST", "/api/running/piece", json.dumps(sent).encode(), headers)
        response = self.connection.getresponse()
        body = response.read()
        piece = json.loads(
            gzip.decompress(body) if response.getheader("Content-Encoding") else body
        )
        if "rows" not in piece:
            raise RuntimeError(f"no piece for {sent['link']}: {piece}")
        self.student.tally.pieces.append(time.monotonic() - begin)
        return piece

    def play(self, until):
        student = self.student
        time.sleep(random.uniform(0, LATER_PIECES))
        piece = self.ask(link=student.link, seconds=FIRST_PIECE, scenery=True)
        while (now := time.monotonic()) < until:
            begin, end, speed = piece["begin"], piece["end"], piece["speed"]
            lasts = (end["time"] - begin["time"]) / speed
            student.has_moved.wait(lasts - (RESERVE if lasts < LATER_PIECES else 0))
            student.has_moved.clear()
            if student.link == end["link"]:
                piece = self.ask(link=student.link, checkpoint=end, seconds=LATER_PIECES)
                continue
            skip = int(speed * min(time.monotonic() - now, lasts))
            way = {"checkpoint": begin, "skip": min(skip, end["time"] - begin["time"])}
            asked = time.monotonic()
            piece = self.ask(link=student.link, **way, seconds=FIRST_PIECE, scenery=True)
            time.sleep(np.clip(2 * (student.latency + time.monotonic() - asked), *GAPS))


def lesson(students, heavy, running=True):
    tally, until = Tally(), time.monotonic() + SECONDS
    roles = [Student.drag] * DRAGGERS + [Student.labour] * heavy
    roles += [Student.watch] * (STUDENTS - len(roles))
    for number, student in enumerate(students):  # the same moves each time, but nothing cached
        student.tally, student.random = tally, random.Random(number)
        student.link = f"sigma=0.05&seed={random.randrange(10**9)}"
    if running:
        roles, students = roles + [Player.play] * STUDENTS, [*students, *map(Player, students)]
    with ThreadPoolExecutor(len(roles)) as pool:
        list(pool.map(lambda role, student: role(student, until), roles, students))
    return tally


def rows():
    with driving.serving() as server:
        process, memory, over = psutil.Process(server.pid), [], threading.Event()

        def watch_server():
            while not over.wait(0.25):
                memory.append((process.memory_info().rss / 2**20, process.num_threads()))

        threading.Thread(target=watch_server, daemon=True).start()
        students = [Student(server.address, number) for number in range(STUDENTS)]
        with ThreadPoolExecutor(STUDENTS) as pool:
            list(pool.map(Student.arrive, students))
        paused = lesson(students, 0, running=False)
        calm, heavy = lesson(students, 0), lesson(students, HEAVY)
        over.set()
    still, before, during = (1e3 * np.percentile(t.latencies, 95) for t in (paused, calm, heavy))
    work = f"95th percentile of a frame's latency, with {STUDENTS} systems running"
    yield Row(work, f"{before:.0f} ms", f"all paused, {still:.0f} ms", before / still, at_most=2)
    piece = 1e3 * np.percentile(calm.pieces, 95)
    work = f"95th percentile of a piece's latency ({len(calm.pieces):,} pieces)"
    yield Row(
        work, f"{piece:.0f} ms", f"its reserve, {1e3 * RESERVE:.0f} ms", piece / RESERVE / 1e3
    )
    rates = [len(tally.latencies) / sum(tally.dragging) for tally in (calm, heavy)]
    size, (megabytes, threads) = max(calm.sizes + heavy.sizes) / 1e3, np.array(memory).T
    work = "95th percentile of a frame's latency, beside heavy work"
    yield Row(work, f"{during:.0f} ms", f"without it, {before:.0f} ms", during / before, at_most=2)
    work = f"Frames a second for each of {DRAGGERS} draggers ({len(heavy.busy)} busy replies)"
    yield Row(work, f"{rates[1]:.1f}", f"without heavy work, {rates[0]:.1f}", rates[1] / rates[0])
    yield Row("The largest frame", f"{size:.1f} kB", "40 kB", size / 40, at_most=1)
    peak, half = megabytes.max(), len(memory) // 2
    yield Row("The server's peak memory", f"{peak:.0f} MB", "600 MB", peak / 600, at_most=1)
    for name, values in (("Memory", megabytes), ("Threads", threads)):
        early, late = values[:half].max(), values[half:].max()
        yield Row(
            f"{name}, second half",
            f"{late:.0f}",
            f"first half, {early:.0f}",
            late / early,
            at_most=1.25,
        )

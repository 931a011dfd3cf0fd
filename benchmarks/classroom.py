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
from urllib.parse import urlencode, urlsplit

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


@dataclass
class Tally:
    latencies: list = field(default_factory=list)
    sizes: list = field(default_factory=list)
    dragging: list = field(default_factory=list)  # the seconds of each burst
    busy: list = field(default_factory=list)


class Student:
    """Any reply but 200, and any broken connection, raises and so fails the benchmark."""

    def __init__(self, address, number):
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.random = random.Random(number)
        self.link, self.panels, self.tally = f"sigma=0.05&seed={number}", [], Tally()

    def get(self, path, **query):
        self.connection.request("GET", f"/{path}?{urlencode(query)}", headers=AS_A_BROWSER)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{response.status} for {path} {query}")
        self.size = len(body)
        return gzip.decompress(body) if response.getheader("Content-Encoding") else body

    def frame(self, **query):
        begin = time.perf_counter()
        body = self.get("api/frame", **query)
        self.tally.latencies.append(time.perf_counter() - begin)
        self.tally.sizes.append(self.size)
        reply = json.loads(body)
        self.link, self.panels = reply["link"], list(reply["views"])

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

    def labour(self, until):
        while time.monotonic() < until:
            seed = self.random.randrange(10**6)
            if seed % 2:
                link = f"N=500&sigma=0.1&tau=0.025&seed={seed}"
                self.complete(until, "panel", [{"name": "escape", "link": link}])
            else:
                self.complete(
                    until, "figure", [{"figure": self.random.choice(FIGURES), "seed": seed}]
                )


def lesson(students, heavy):
    tally, until = Tally(), time.monotonic() + SECONDS
    roles = [Student.drag] * DRAGGERS + [Student.labour] * heavy
    roles += [Student.watch] * (STUDENTS - len(roles))
    for student in students:
        student.tally = tally
    with ThreadPoolExecutor(STUDENTS) as pool:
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
        calm, heavy = lesson(students, 0), lesson(students, HEAVY)
        over.set()
    before, during = (1e3 * np.percentile(tally.latencies, 95) for tally in (calm, heavy))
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

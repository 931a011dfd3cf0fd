"""A teacher leads 100 followers on loopback. Each makes the requests that its page makes.

Any reply but 200, any broken connection and any refusal raises, and so fails the benchmark.
"""

import json
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import driving
import numpy as np
import psutil

from . import Row
from .classroom import Player, Student

BY_NAME = True
FOLLOWERS = 100
GAP, REST = 0.5, 0.7  # seconds, as in assets/follower.mjs and assets/explore.mjs
TEACHERS_GAP = 0.15  # as in assets/leader.mjs
STEP = "lesson=noise&step=3"
DRAG = [(f"N=50&K=5&gain=1.5&sigma={n / 100}", TEACHERS_GAP) for n in range(4, 14)]
# Each link, and the seconds for which it is shown.
LECTURE = [
    ("N=50&K=5&gain=1.5&sigma=0.03", 8),
    *DRAG,
    ("N=50&K=5&gain=1.5&sigma=0.14", 8),
    (STEP, 6),
    (f"{STEP}&choice=0", 3),
    (f"{STEP}&tried=on", 6),
]
SECONDS = sum(seconds for _, seconds in LECTURE)


def post(student, route, **sent):
    headers = {"Content-Type": "application/json"}
    student.connection.request("POST", f"/api/room/{route}", json.dumps(sent), headers)
    response = student.connection.getresponse()
    reply = json.loads(response.read())
    if response.status != 200 or "failed" in reply:
        raise RuntimeError(f"{response.status} for {route}: {reply}")
    return reply


class Teacher:
    def __init__(self, address):
        self.page, self.key, self.changes = Student(address, 0), secrets.token_hex(16), []
        invitation = post(self.page, "invite", key=self.key, address=address)
        self.room = urlsplit(invitation["link"]).query.removeprefix("room=")

    def show(self, link, seconds):
        self.page.frame(link=link)
        self.changes.append(time.monotonic())
        state = {"link": self.page.link, "changed": len(self.changes), "jumped": 1}
        while (left := self.changes[-1] + seconds - time.monotonic()) > 0:
            self.tally = post(self.page, "lead", key=self.key, **state)["tally"]
            time.sleep(min(left, 1))


class Follower:
    def __init__(self, address, number, teacher):
        self.page, self.panels = Student(address, number), Student(address, number)
        self.teacher, self.number = teacher, number
        self.changed, self.moved, self.lags = 0, 0.0, []

    def follow(self, over):
        """A lag runs from a change on the teacher's page to the frame that has it, or a later."""
        time.sleep(GAP * self.number / FOLLOWERS)
        room, poll = self.teacher.room, None
        while not over.is_set():
            heard = json.loads(self.page.get("api/room/follow", room=room, since=self.changed))
            next_time = time.monotonic() + GAP
            if "link" in heard:
                self.page.frame(link=heard["link"], led=1)
                self.moved, missed = time.monotonic(), slice(self.changed, heard["changed"])
                self.lags += [self.moved - change for change in self.teacher.changes[missed]]
                self.changed = heard["changed"]
            if heard.get("question") and not heard["tally"] and heard["poll"] != poll:
                poll, choice = heard["poll"], self.number % 3 + 1
                ballot = {"voter": secrets.token_hex(16), "question": heard["question"]}
                post(self.page, "vote", room=room, choice=choice, **ballot)
            time.sleep(max(next_time - time.monotonic(), 0))

    def fill_panels(self, over):
        """At rest, one request at a time, until the teacher moves on."""
        filled, queries = 0, []
        while not over.is_set():
            now = time.monotonic()
            is_at_rest = now > self.moved + REST
            if is_at_rest and filled != self.changed:
                filled = self.changed
                asked = {"link": self.page.link, "led": 1}
                queries = [{"name": name} | asked for name in self.page.panels]
            if is_at_rest and queries:
                self.panels.complete(now + 0.001, "panel", queries)
            else:
                time.sleep(0.2)


def rows():
    with driving.serving() as server:
        teacher = Teacher(server.address)
        for link, _ in LECTURE[:1] + LECTURE[-3:]:  # as a teacher would have, before the class
            teacher.page.frame(link=link)
            teacher.page.rest(time.monotonic() + 120)
        followers = [Follower(server.address, n, teacher) for n in range(FOLLOWERS)]
        process = psutil.Process(server.pid)
        before = sum(process.cpu_times()[:2])
        over, until = threading.Event(), time.monotonic() + SECONDS
        with ThreadPoolExecutor(3 * FOLLOWERS) as pool:
            parts = [pool.submit(f.follow, over) for f in followers]
            parts += [pool.submit(f.fill_panels, over) for f in followers]
            parts += [pool.submit(Player(f.page).play, until) for f in followers]
            try:
                for link, seconds in LECTURE:
                    teacher.show(link, seconds)
            finally:
                over.set()
            for part in parts:
                part.result()
        busy = sum(process.cpu_times()[:2]) - before
    lags = [lag for follower in followers for lag in follower.lags]
    for name, lag in (("Median", np.median(lags)), ("95th percentile", np.percentile(lags, 95))):
        work = f"{name} of a follower's lag, with {FOLLOWERS} systems running"
        yield Row(work, f"{lag:.2f} s", "1 s", lag, at_most=1)
    yield Row("The server's CPU time", f"{busy:.1f} s", f"the lecture, {SECONDS} s", busy / SECONDS)
    counts = {
        "Followers on the teacher's last state": sum(f.changed == len(LECTURE) for f in followers),
        "Votes in the tally": sum(teacher.tally),
    }
    for work, count in counts.items():
        yield Row(work, str(count), f"{FOLLOWERS} followers", count / FOLLOWERS, 1, 1)

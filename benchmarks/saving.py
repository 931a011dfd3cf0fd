"""Saved pages: their size, the time to make one, and how soon a slider answers."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import driving

from . import Row, timed

# The usual page: six panels, and the running system.
LINK = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
FRAME = 1000 / 60  # milliseconds
# From a slider's event until every panel has been painted and laid out. Each move starts at rest.
TIME_A_MOVE = """async stop => {
    const slider = document.querySelector('[role=slider]');
    const panels = [...document.querySelectorAll('[data-panel]:not(#panel-playback)')];
    const before = panels.map(panel => panel.dataset.frame);
    await new Promise(requestAnimationFrame);
    slider.value = stop;
    const begin = performance.now();
    slider.dispatchEvent(new Event('input', {bubbles: true}));
    for (let turn = 0; turn < 20; turn++) await null;
    document.body.offsetHeight;
    const time = performance.now() - begin;
    if (panels.some((panel, i) => panel.dataset.frame === before[i])) throw Error('not painted');
    return time; }"""


def published(path, *vary):
    """The seconds that the whole command takes, and the file's megabytes."""
    command = [sys.executable, driving.ROOT / "app.py", "publish", LINK, "-o", path, "--vary"]
    seconds, _ = timed(lambda: subprocess.run([*command, *vary], check=True, capture_output=True))
    return seconds, path.stat().st_size / 1e6


def answer_time(path):
    with driving.chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(path.as_uri())
        times = []
        for stop in range(1, 12):
            driving.wait_until_complete(page)
            times.append(page.evaluate(TIME_A_MOVE, stop))
        return statistics.median(times)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        published(path, "sigma=0,0.1")  # which compiles the kernels, if they are not yet
        seconds, size = published(path, "sigma")
        work = "A saved page of seven panels, one slider of 25 stops"
        yield Row(work, f"{size:.2f} MB", "5 MB", size / 5, at_most=1)
        yield Row("Saving it", f"{seconds:.1f} s", "30 s", seconds / 30, at_most=1)
        _, size = published(path, "sigma", "gain")
        yield Row("With two sliders of 12 stops", f"{size:.1f} MB", "20 MB", size / 20, at_most=1)
        time = answer_time(path)
        work = "A saved page's slider, until every panel is redrawn"
        yield Row(work, f"{time:.1f} ms", f"one frame, {FRAME:.1f} ms", time / FRAME, at_most=1)

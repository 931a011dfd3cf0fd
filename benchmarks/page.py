"""The whole Explore page at 1440 × 900, in headless Chromium, against plain Dash pages."""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import driving

from . import Row

PRESSES, BETWEEN_PRESSES, DRAG_SECONDS = 21, 600, 4
PAINTED = "document.querySelector('[data-panel=portrait]')?.dataset.frame > 0"
# From keydown to the second animation frame after the paint.
TIME_PRESSES = """() => { window.times = []; let pressed;
    addEventListener('keydown', event => pressed = event.timeStamp, true);
    const portrait = document.querySelector('[data-panel=portrait]');
    const frame = () => new Promise(requestAnimationFrame);
    new MutationObserver(async () => { const begin = pressed; pressed = undefined;
        if (begin) { await frame(); await frame(); times.push(performance.now() - begin); }
    }).observe(portrait, {attributeFilter: ['data-frame']}); }"""
# Paints that the screen could show: at most one for each animation frame.
COUNT_FRAMES = """name => { window.shown = 0; let last;
    const look = () => { const now = document.querySelector(`[data-panel=${name}]`).dataset.frame;
        shown += now !== last; last = now; requestAnimationFrame(look); }; look(); }"""
# From keydown to the second animation frame after the running system has painted the change.
TIME_CHANGES = TIME_PRESSES.replace("=portrait", "=playback").replace("data-frame", "data-change")


@contextmanager
def opened(browser, kind):
    """The page, once it has painted; its slider; and the seconds that took from a cold process."""
    port = driving.free_port()
    command = [sys.executable, Path(__file__).with_name("baseline_pages.py"), kind, str(port)]
    if kind == "ours":
        command = [sys.executable, driving.ROOT / "app.py", "--no-browser", "--port", str(port)]
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    begin = time.perf_counter()
    with driving.running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        driving.wait_until_healthy(f"http://127.0.0.1:{port}/")
        page.goto(f"http://127.0.0.1:{port}/", wait_until="commit")
        page.wait_for_function(PAINTED, timeout=300_000)
        seconds = time.perf_counter() - begin
        page.wait_for_timeout(3000)
        yield page, page.get_by_role("slider").first, seconds
    page.close()


def key_to_paint(browser, kind):
    with opened(browser, kind) as (page, slider, _):
        page.evaluate(TIME_PRESSES)
        slider.focus()
        for _ in range(PRESSES):
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(BETWEEN_PRESSES)
        return statistics.median(page.evaluate("times"))


def key_to_change(page, control, key):
    page.evaluate("times.length = 0")
    control.focus()
    for _ in range(PRESSES):
        page.keyboard.press(key)
        page.wait_for_timeout(BETWEEN_PRESSES)
    return statistics.median(page.evaluate("times"))


def frames_at_rest(page, name):
    page.evaluate(COUNT_FRAMES, name)
    begin = time.perf_counter()
    page.wait_for_timeout(1000 * DRAG_SECONDS)
    return page.evaluate("shown") / (time.perf_counter() - begin)


def running_rows(browser, empty):
    with opened(browser, "ours") as (page, *_):
        driving.wait_until_complete(page)
        ours = frames_at_rest(page, "playback")
        work = "Frames a second of the running system", f"{ours:.0f}"
        yield Row(*work, f"empty animated page, {empty:.0f}", ours / empty, at_least=0.9)
        page.evaluate(TIME_CHANGES)
        for name, control, key in [
            ("slider", driving.slider(page, "Gain β"), "ArrowRight"),
            ("kick", page.get_by_role("button", name="Kick"), "Enter"),
        ]:
            ours = key_to_change(page, control, key)
            work = f"A {name} shows in the running system", f"{ours:.0f} ms"
            yield Row(*work, "100 ms", ours / 100, at_most=1)


def frames_a_second(browser, kind):
    with opened(browser, kind) as (page, slider, _):
        box = slider.bounding_box()
        x, y = box["x"] + min(box["width"] / 2, 30), box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.evaluate(COUNT_FRAMES, "portrait")
        begin, reach = time.perf_counter(), 0
        while (seconds := time.perf_counter() - begin) < DRAG_SECONDS:
            reach += 180  # to and fro, and never twice through the same places
            page.mouse.move(x + (reach % 360 or reach / 180), y, steps=60)
        return page.evaluate("shown") / seconds


def start_time(browser, kind):
    with opened(browser, kind) as (*_, seconds):
        return seconds


def rows():
    with driving.chromium() as browser:
        with opened(browser, "animated") as (page, *_):
            display = frames_at_rest(page, "portrait")
        yield from running_rows(browser, display)

        ours, stock, empty = (key_to_paint(browser, kind) for kind in ("ours", "stock", "empty"))
        work = "Key press to painted portrait, while it runs", f"{ours:.0f} ms"
        yield Row(*work, f"stock Dash idiom, {stock:.0f} ms", stock / ours, at_least=3)
        yield Row(*work, f"page that draws nothing, {empty:.0f} ms", ours / empty, at_most=1.25)

        ours, gated = (frames_a_second(browser, kind) for kind in ("ours", "gated"))
        work = "Frames a second in a drag", f"{ours:.0f}"
        yield Row(*work, f"empty animated page, {display:.0f}", ours / display, at_least=0.9)
        yield Row(*work, f"one gated scattergl graph, {gated:.0f}", ours / gated)

        ours, minimal = (
            min(start_time(browser, kind) for _ in range(3)) for kind in ("ours", "minimal")
        )
        baseline = f"minimal Dash app, {minimal:.2f} s"
        yield Row(
            "Second start, to the first portrait",
            f"{ours:.2f} s",
            baseline,
            ours / minimal,
            at_most=1.5,
        )

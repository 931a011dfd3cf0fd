"""A real server and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
COMPLETE = """document.querySelector('[data-panel]:not([hidden])')
    && !document.querySelector('[data-panel][aria-busy=true]:not([hidden])')"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_healthy(address, seconds=180):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return urllib.request.urlopen(address, timeout=10).close()
        except (urllib.error.URLError, ConnectionError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()  # and not kill, so that a server stops its own workers


@contextmanager
def serving(*arguments, port=0, wait=True, **environment):
    """Yields the process, with its `address`."""
    command = [sys.executable, ROOT / "app.py", "--no-browser", "--port", str(port), *arguments]
    options = {"stdout": subprocess.PIPE, "encoding": "utf-8", "env": os.environ | environment}
    with running(command, **options) as process:
        process.address = re.search(r"http://\S+", process.stdout.readline()).group()
        if wait:
            wait_until_healthy(process.address + "healthz")
        yield process


def required(program, package):
    """The path of a program that a test cannot do without."""
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    if path := shutil.which(program, path=search):
        return path
    raise RuntimeError(f"This needs {program}. Install {package}.")


def find_chromium():
    names = [os.environ.get("SGEN_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def chromium():
    """The one on PATH or in SGEN_CHROMIUM, or else Playwright's own."""
    with sync_playwright() as playwright:
        path = find_chromium() or playwright.chromium.executable_path
        if not Path(path).exists():
            raise RuntimeError(
                f"No Chromium found. Run: {sys.executable} -m playwright install chromium"
            )
        flags = [*QUIET, "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


def wait_until_complete(page, seconds=90):
    page.wait_for_function(COMPLETE, timeout=seconds * 1000)


def panel(page, name):
    return page.locator(f"[data-panel={name}]")


def reading(page, name, row=0):
    return panel(page, name).locator("tbody tr").nth(row).locator("td").all_inner_texts()


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def slider(page, name):
    return page.get_by_role("slider", name=re.compile(f"^{name}$"))


def unfold(page):
    for summary in page.locator(".rail details:not([open], [hidden]) > summary").element_handles():
        summary.click()


def exported(page, name, label):
    panel(page, name).locator("summary.save").click()
    with page.expect_download() as saving:
        panel(page, name).get_by_role("button", name=label).click()
    return saving.value.path()


def type_in(page, key, text):
    if not page.is_visible(f"#{key}"):
        unfold(page)
    page.fill(f"#{key}", text)
    page.press(f"#{key}", "Enter")
    wait_until_complete(page)


def drag(page, name, *places):
    """Leaves the button down."""
    box = slider(page, name).bounding_box()
    for i, place in enumerate(places):
        page.mouse.move(box["x"] + place * box["width"], box["y"] + box["height"] / 2, steps=25)
        if i == 0:
            page.mouse.down()

"""Scans on the page, from the edit that asks for one until it is on screen."""

import time

import driving

from . import Row

MODEL = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
PANEL = "document.querySelector('[data-panel=scan]')"
OTHERS = {
    "diffusion": "measure=diffusion",
    "escape": "measure=escape",
    "dimension": "measure=dimension&scan=N&to=500",
    "a ring's λ": "arch=row-modes&measure=lyapunov",
    "a map": "measure=amplitude&scan=phi&by=beta&by_points=16",
    "hysteresis": "N=200&K=13,31&mode=2&scan=R&measure=frequency&carry=on",
}


def seconds_for(page, address, link):
    """To the first points, and to the last. Another seed's scan has already warmed the server."""
    page.goto(f"{address}?{link}&panels=scan&seed=2&points=2")
    driving.wait_until_complete(page)
    frame = page.evaluate(f"{PANEL}.dataset.frame")
    begin = time.perf_counter()
    opening = "link => document.dispatchEvent(new CustomEvent('sgen:open', {detail: link}))"
    page.evaluate(opening, f"{link}&panels=scan&seed=1")
    page.wait_for_function(f"{PANEL}.dataset.frame > {frame}")
    first = time.perf_counter() - begin
    driving.wait_until_complete(page)
    return first, time.perf_counter() - begin


def rows():
    with driving.serving() as server, driving.chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        first, whole = seconds_for(page, server.address, f"{MODEL}&measure=width&fit=power")
        exponent = driving.reading(page, "scan")[0]
        work = "Width against N, 8 points from 20 to 2,000"
        yield Row(work, f"{whole:.2f} s", "2 s", whole / 2, at_most=1)
        error = float(exponent.split("±")[1])
        yield Row("Its exponent's error", exponent, "0.02", error / 0.02, at_most=1)
        yield Row("Its first points", f"{first:.2f} s", "0.5 s", first / 0.5, at_most=1)
        for name, options in OTHERS.items():
            link = options if options.startswith(("arch", "N=")) else f"{MODEL}&{options}"
            first, whole = seconds_for(page, server.address, link)
            ours = f"{first:.2f} s; all in {whole:.1f} s"
            yield Row(f"First points of a scan: {name}", ours, "0.5 s", first / 0.5, at_most=1)

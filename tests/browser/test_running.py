"""The running system on the page, against a Simulation that is given the same treatment."""

import base64
import re
from urllib.parse import urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from driving import address, panel, reading, slider, type_in, wait_until_complete
from playwright.sync_api import expect

import sgen_core as sg

WAVE = "N=50&K=3&phi=0&beta=0.06&sigma=0.002"
NUMBER = r"(−?[\d.]+(?:e[-+]\d+)?)"


class Watcher:
    """A page that starts paused, and beside it Python's own simulation of the same link."""

    def __init__(self, visit, link, panels="playback", **options):
        self.page = visit(f"?{link}&panels={panels}", reduced_motion="reduce", **options)
        self.root = panel(self.page, "playback")
        self.python = sg.Simulation(sg.from_link(link))

    @property
    def time(self):
        return int(self.root.get_attribute("data-time"))

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        wait_until_complete(self.page)

    def play(self, samples):
        later = f"document.querySelector('#panel-playback').dataset.time >= {self.time + samples}"
        self.press("Play")
        self.page.wait_for_function(later)
        self.press("Pause")

    def catch_up(self, time=None):
        self.python.skip((self.time if time is None else time) - self.python.time)

    def take_the_pages_model(self):
        """From the moment at which the page says that it changed."""
        self.catch_up(int(self.root.get_attribute("data-change").split()[-1]))
        self.python.model = sg.from_link(self.page.url)

    def said(self, words):
        summary = self.root.locator(".summary").text_content()
        return float(re.search(f"{words} {NUMBER}", summary)[1].rstrip(".").replace("−", "-"))

    def assert_agrees(self):
        self.catch_up()
        newest = self.python.state[0 if self.python.model.is_ring else -1]
        assert self.said("newest value is") == pytest.approx(newest, abs=1e-4)

    def amplitude(self, K):
        self.assert_agrees()
        state = np.asarray(self.python.state)
        shown = self.said(f"K = {K} is")
        assert shown == pytest.approx(2 * abs(np.fft.rfft(state)[K]) / len(state), abs=1e-4)
        return shown


def test_the_orbit_grows_dies_away_under_a_moving_slider_and_returns(visit):
    watcher = Watcher(visit, f"{WAVE}&speed=2000")
    assert watcher.time == 0
    assert watcher.amplitude(3) < 0.3
    watcher.play(1000)
    assert watcher.amplitude(3) == pytest.approx(1.02, abs=0.03)
    for key, amplitude in [("Home", 0), ("End", 4 / np.pi)]:
        watcher.press("Play")
        slider(watcher.page, "Gain β").press(key)
        wait_until_complete(watcher.page)
        watcher.press("Pause")
        expect(watcher.root).to_have_attribute("data-change", re.compile("^β = "))
        watcher.take_the_pages_model()
        watcher.play(1000)
        assert watcher.amplitude(3) == pytest.approx(amplitude, abs=0.03)


def test_two_modes_show_hysteresis_and_the_panels_can_follow(visit):
    link = "N=200&K=13,31&beta=0.015&sigma=0.001&start=1&mode=2&speed=100000"
    watcher, leads = Watcher(visit, link, "playback,spectrum"), []
    for R in ("1.35", "1.5", "0.85", "0.78", "1.5", "1"):
        type_in(watcher.page, "R", R)
        watcher.take_the_pages_model()
        watcher.play(30_000)
        leads.append(max((13, 31), key=watcher.amplitude))
    assert leads == [13, 31, 31, 13, 31, 31]
    assert reading(watcher.page, "spectrum")[0] == "13.00"
    time = watcher.time
    watcher.press("Make the panels follow")
    assert (address(watcher.page)["start"], watcher.time) == ("2", time)
    assert reading(watcher.page, "spectrum")[0] == "31.00"


def test_a_kick_and_a_painting_act_on_the_state_on_screen(visit):
    watcher = Watcher(visit, f"{WAVE}&speed=1000")
    watcher.play(500)
    before = watcher.amplitude(3)
    watcher.press("Kick")
    watcher.python.kick(1)
    watcher.assert_agrees()
    watcher.press("Step")
    assert watcher.amplitude(3) != before
    box, mouse = watcher.root.locator(".brush").bounding_box(), watcher.page.mouse
    mouse.move(box["x"] + 1, box["y"] + 1)
    mouse.down()
    mouse.move(box["x"] + box["width"] * 24.5 / 50, box["y"] - 5, steps=3)
    mouse.up()
    wait_until_complete(watcher.page)
    watcher.python.state = np.r_[watcher.python.state[:25], np.full(25, 1.15 + 2 * 0.002)]
    watcher.assert_agrees()
    watcher.play(20)
    watcher.assert_agrees()


@pytest.mark.parametrize(("gain", "parts"), [(0.7, False), (3, True)])
def test_a_twin_parts_or_joins_at_the_rate_of_the_exponent(visit, gain, parts):
    watcher = Watcher(visit, f"arch=random-network&N=200&gain={gain}&speed=20")
    watcher.play(10)
    watcher.root.get_by_role("switch", name="Twin").click()
    expect(watcher.root.locator(".summary")).to_contain_text("λ", timeout=60_000)
    watcher.catch_up()
    twin, born = watcher.python.copy(), watcher.time
    twin.kick(1e-6)
    watcher.play(12)
    watcher.assert_agrees()
    twin.skip(watcher.time - born)
    distance = np.sqrt(np.mean((twin.state - watcher.python.state) ** 2))
    assert watcher.said("distance is") == pytest.approx(distance, rel=2e-3)
    assert (distance > 1e-6) == parts
    assert watcher.said("λ =") == pytest.approx(sg.lyapunov(twin.model, 2000).value, rel=0.15)


def test_weights_drawn_by_mouse_and_keyboard_reach_every_panel_and_the_link(visit):
    watcher = Watcher(visit, "N=40&K=3&gain=1.5&sigma=0.01&speed=5000", "playback,spectrum")
    page = watcher.page
    page.get_by_role("switch", name="Draw the weights").click()
    bars, points = slider(page, "Spectrum R"), slider(page, "Weights J")
    bars.click(position={"x": bars.bounding_box()["width"] * 8.5 / 21, "y": 1})
    wait_until_complete(page)
    J = sg.weights(sg.from_link(page.url))
    assert np.allclose(J, sg.weights(sg.Perceptron(N=40, K=(3, 8), R=(1, 1.49))), atol=0.02)
    assert float(reading(page, "spectrum")[0]) == pytest.approx(8, abs=0.02)
    for key in ("ArrowRight", *3 * ["ArrowUp"]):
        points.press(key)
    wait_until_complete(page)
    assert sg.weights(sg.from_link(page.url)) - J == pytest.approx(0.6 * (np.arange(40) == 1))
    box = points.bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 1)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 3.5 / 40, box["y"] + 1, steps=2)
    page.mouse.up()
    wait_until_complete(page)
    assert sg.weights(sg.from_link(page.url))[:4] == pytest.approx(4 * [2.95], abs=0.05)
    assert (address(page)["v"], address(page)["arch"]) == ("2", "custom")
    watcher.take_the_pages_model()
    watcher.play(1000)
    watcher.assert_agrees()
    afresh = visit(f"?{urlsplit(page.url).query}")
    assert reading(afresh, "spectrum") == reading(page, "spectrum")


def test_a_finger_draws_the_weights(visit):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    page = visit("?N=10&K=1&draw=on&panels=playback", **phone)
    slider(page, "Weights J").tap(position={"x": 4, "y": 2})
    wait_until_complete(page)
    assert sg.from_link(page.url).J[0] > 1.3


def test_back_and_restart_replay_the_same_noise_until_there_is_a_new_seed(visit):
    watcher = Watcher(visit, "N=50&K=3&sigma=0.2&speed=1000")
    watcher.play(100)
    time = watcher.time
    for name in ("Back", "Back", "Back", "Step"):
        watcher.press(name)
    assert watcher.time == time - 2
    watcher.assert_agrees()
    for button, seed in [("Restart", 1), ("New seed", 2)]:
        watcher.page.get_by_role("button", name=button, include_hidden=True).dispatch_event("click")
        wait_until_complete(watcher.page)
        watcher.press("Step")
        assert watcher.time == 1
        watcher.python = sg.Simulation(watcher.python.model.replace(seed=seed))
        watcher.assert_agrees()


HIDE_TAB = """() => { Object.defineProperty(document, 'hidden', {value: true});
    document.dispatchEvent(new Event('visibilitychange')) }"""
RESTS = {
    "paused": lambda page: page.get_by_role("button", name="Pause").click(),
    "hidden": lambda page: page.dispatch_event("#panels [data-edit=playback]", "click"),
    "scrolled away": lambda page: page.evaluate("scrollTo(0, 700)"),
    "in a background tab": lambda page: page.evaluate(HIDE_TAB),
}


@pytest.mark.parametrize("rest", RESTS)
def test_it_runs_by_default_and_costs_nothing_when(visit, rest):
    page, asked = visit("?speed=1000000", viewport={"width": 1440, "height": 500}), []
    root = panel(page, "playback")
    expect(root).not_to_have_attribute("data-time", "0")
    RESTS[rest](page)
    page.wait_for_timeout(300)
    page.on("request", lambda request: "running" in request.url and asked.append(request))
    frame = root.get_attribute("data-frame")
    page.wait_for_timeout(1000)
    assert (asked, root.get_attribute("data-frame")) == ([], frame)


def saved(watcher, label):
    watcher.root.locator("summary.save").click()
    with watcher.page.expect_download() as saving:
        watcher.root.get_by_role("button", name=label).click()
    return saving.value.path()


def test_a_saved_picture_has_the_diagram_and_a_film_moves(visit):
    watcher = Watcher(visit, WAVE)
    watcher.press("Step")
    words = " ".join(ElementTree.parse(saved(watcher, "SVG")).getroot().itertext())
    for part in ("Its last 50 values", "weights", "t = 1 step", "sigma=0.002"):
        assert part in words
    assert "paint" not in words
    assert saved(watcher, "PNG").read_bytes()[1:4] == b"PNG"
    film = saved(watcher, "Film").read_bytes()
    stills = watcher.page.evaluate(
        """async film => {
        const video = document.createElement('video'), canvas = new OffscreenCanvas(64, 36);
        video.src = URL.createObjectURL(await (await fetch(`data:;base64,${film}`)).blob());
        await new Promise(resolve => video.onloadeddata = resolve);
        const stills = [], pen = canvas.getContext('2d');
        for (const currentTime of [0.5, 6]) {
            await new Promise(resolve => Object.assign(video, {onseeked: resolve, currentTime}));
            pen.drawImage(video, 0, 0, 64, 36);
            stills.push([...pen.getImageData(0, 0, 64, 36).data]);
        }
        return stills }""",
        base64.b64encode(film).decode(),
    )
    assert np.mean(abs(np.diff(stills, axis=0)) > 20) > 0.01

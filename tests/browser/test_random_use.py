"""Seeded random use of every page. SGEN_ACTIONS=500 is the long form; SGEN_SEED takes another walk.

Actions do not wait for the page, so most land while it is still working on earlier ones.
"""

import os
import random
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
import pytest
from driving import COMPLETE
from playwright.sync_api import Error

import sgen_core as sg

SEED = os.environ.get("SGEN_SEED", "1")
BETWEEN_CHECKS = 50
TYPED = ["0", "1", "2", "3", "7", "12", "60", "0.05", "0.3", "1.2", "1/20", "4,9", "0.01,0.1"]
TYPED += ["", " ", "-1", "1e99", "1e-300", "nan", "1/0", "π", "<b>x", "a&b=c#d", "9" * 400]
SIZES = [(1440, 900), (1920, 1080), (1024, 700), (700, 500), (360, 740)]

# One of the elements that a visitor could reach now, chosen by a number from 0 to 1.
PICK = """([selector, share]) => {
    const top = document.querySelector('dialog[open], [data-enlarged]') ?? document;
    const all = [...top.querySelectorAll(selector)].filter(e => e.checkVisibility() && !e.disabled);
    const one = all[Math.floor(share * all.length)];
    if (!one) return null;
    one.scrollIntoView({block: 'center', behavior: 'instant'});
    one.focus();
    const {x, y, width, height} = one.getClientRects()[0] ?? one.getBoundingClientRect();
    return {x, y, width, height, name: one.id || one.ariaLabel || one.textContent.slice(0, 30),
            options: [...one.options ?? []].map(option => option.value)} }"""
SHOWN = """() => {
    const shown = e => e.checkVisibility(), all = (root, what) => [...root.querySelectorAll(what)];
    const digest = text => [...text].reduce((sum, c) => (31 * sum + c.charCodeAt(0)) | 0, 0);
    return Object.fromEntries(all(document, '[data-panel]').filter(shown).map(panel => [
        panel.dataset.panel, {
            stale: panel.hasAttribute('data-stale'),
            film: all(panel, '.screen').some(shown) && panel.dataset.frame > 0,
            words: all(panel, '.view :is(.legend, table, .note, .offer)')
                .map(e => e.textContent).join(''),
            charts: all(panel, '.js-plotly-plot').map(plot => digest(JSON.stringify(plot.data))),
        }])) }"""
CONTROLS = """() => [...document.querySelectorAll('#explore .control')]
    .filter(control => !control.closest('[hidden]'))
    .flatMap(control => [...control.querySelectorAll('input, select, [aria-pressed]')])
    .map(e => [e.id || e.textContent, e.ariaPressed ?? e.value])"""
# Analyze and Sweeps keep a file, and the choices made about it, out of their links.
FORM = """() => ({
    file: document.querySelector('#analyze-status, #sweeps-status')?.textContent.split(':')[0],
    chosen: [...document.querySelectorAll('.rail fieldset :checked')]
        .map(e => `#${e.closest('fieldset > [id]').id} input[value="${e.value}"]`),
    typed: [...document.querySelectorAll('#analyze .control input')]
        .filter(e => e.value).map(e => [e.id, e.value]) })"""
LAID_OUT = "document.querySelector('main *')"
AT_REST = f"""() => {LAID_OUT}
    && !document.querySelector('[data-dash-is-loading=true], #analyze-drop[aria-busy=true]')
    && (!document.querySelector('[data-panel]') || ({COMPLETE})
        || document.querySelector('#analyze-panels[hidden]')
        || document.documentElement.dataset.display
            && !document.querySelector('[data-panel]:not([hidden])'))"""


class Visitor:
    def __init__(self, page, home, files):
        self.page, self.home, self.files = page, home, files
        self.random, self.done = random.Random(SEED + home.rpartition("/")[2]), []

    def pick(self, selector):
        found = self.page.evaluate(PICK, [selector, self.random.random()])
        self.done[-1] += f" {found and found['name']}"
        if not found:  # a dialog or an enlarged panel may be in the way
            self.escape()
        return found

    def click(self, selector):
        if box := self.pick(selector):
            self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def drag(self):
        if box := self.pick(
            "[type=range], .nsewdrag, .brush, canvas[role]"
            if self.random.random() < 0.3
            else "[type=range]"
        ):
            for i in range(3):
                across, down = self.random.uniform(0.02, 0.8), self.random.uniform(0.3, 0.7)
                place = box["x"] + across * box["width"], box["y"] + down * box["height"]
                self.page.mouse.move(*place, steps=4 if i else 1)
                if i == 0:
                    self.page.mouse.down()
            self.page.mouse.up()

    def press(self):
        if self.pick("[type=range], [type=radio]"):
            for key in self.random.choices(["ArrowLeft", "ArrowRight", "PageDown", "Home"], k=3):
                self.page.keyboard.press(key)

    def type(self):
        if self.pick("input[type=text]"):
            self.done[-1] += f" {(text := self.random.choice(TYPED))[:20]!r}"
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.press("Delete")
            self.page.keyboard.insert_text(text)
            self.page.keyboard.press(self.random.choice(["Enter", "Tab"]))

    def choose(self):
        if (menu := self.pick("select")) and menu["options"]:
            self.done[-1] += f" {(value := self.random.choice(menu['options']))}"
            self.page.select_option(f"#{menu['name']}", value, timeout=2000)
        else:
            self.click("fieldset label")

    def button(self):
        self.click("button:not(#sweeps-upload *, [data-export=film]), summary")

    def unfold(self):
        self.click("details:not([open], .corner *) > summary")

    def link(self):
        self.click("main a[href]:not([href^=http]), dialog a[href]:not([href^=http])")

    def upload(self):
        self.done[-1] += f" {(name := self.random.choice(list(self.files)))}"
        if self.page.locator("[type=file]").count():
            self.page.set_input_files("[type=file]", self.files[name], timeout=2000)

    def escape(self):
        self.page.keyboard.press("Escape")

    def back(self):
        self.page.evaluate("navigation.canGoBack && history.back()")

    def forward(self):
        self.page.evaluate("history.forward()")

    def reload(self):
        self.page.reload()

    def resize(self):
        width, height = self.random.choice(SIZES)
        self.page.set_viewport_size({"width": width, "height": height})

    def go_home(self):
        if urlsplit(self.page.url).path != urlsplit(self.home).path:
            self.page.goto(self.home)

    def arrive(self):
        self.page.wait_for_function(f"{LAID_OUT} || location.href == 'about:blank'")
        if self.page.url == "about:blank":
            self.page.goto(self.home)
            self.page.wait_for_function(LAID_OUT)

    def act(self, habits):
        (name,) = self.random.choices(list(habits), list(habits.values()))
        self.done.append(name)
        self.arrive()
        with suppress(Error):  # the page moved on, or the control went, under the visitor's hand
            getattr(self, name)()
        self.page.wait_for_timeout(self.random.choice([0, 0, 0, 30, 200]))

    def let_go(self):
        self.page.wait_for_timeout(200)
        self.arrive()
        self.escape()
        self.page.evaluate("document.activeElement.blur()")
        for button in self.page.get_by_role("button", name="Go on").all():
            button.dispatch_event("click")


def at_rest(page):
    """What the panels show, once that has stopped changing."""
    shown = []
    while len(shown) < 2 or shown[-1] != shown[-2]:
        page.wait_for_timeout(250)
        page.wait_for_function(AT_REST, timeout=180_000)
        shown.append(page.evaluate(SHOWN))
    return shown[-1]


def opened_afresh(page, visit, site, files):
    fresh = visit(page.url.removeprefix(site), wait=False, viewport=page.viewport_size)
    form = page.evaluate(FORM)
    if form["file"] in files:
        at_rest(fresh)
        fresh.set_input_files("[type=file]", files[form["file"]])
        at_rest(fresh)
    for selector in form["chosen"]:
        fresh.wait_for_selector(selector, state="attached")
        if not fresh.is_checked(selector):
            at_rest(fresh)
            fresh.dispatch_event(selector, "click")
    for name, text in form["typed"]:
        at_rest(fresh)
        fresh.evaluate("document.querySelectorAll('.rail details').forEach(e => e.open = true)")
        fresh.fill(f"#{name}", text)
        fresh.press(f"#{name}", "Enter")
    return fresh


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, t = tmp_path_factory.mktemp("files"), np.arange(2000)
    np.savetxt(folder / "wave.csv", np.sin(0.37 * t))
    np.savetxt(folder / "two.csv", np.c_[np.sin(0.21 * t), np.cos(t**1.5)], delimiter=",")
    (folder / "junk.csv").write_bytes(random.Random(0).randbytes(500))
    study = {"study": "width", "link": "sigma=0.03", "trials": 2, "grid": {"N": [40, 60, 90]}}
    sg.sweep(study, folder / "sweep", workers=1)
    return {
        path.name: path for path in [*sorted(folder.glob("*.csv")), folder / "sweep/results.csv"]
    }


ANYWHERE = {"button": 6, "escape": 2, "back": 1, "forward": 0.5, "reload": 0.5, "resize": 1}
ANYWHERE |= {"unfold": 2, "go_home": 1}
HABITS = {
    "": {"drag": 6, "press": 2, "type": 5, "choose": 3, "link": 1},
    "lessons": {"link": 5, "drag": 2, "type": 1},
    "papers": {"link": 4, "type": 2, "drag": 1},
    "analyze": {"choose": 5, "type": 4, "upload": 3, "press": 1, "drag": 1},
    "sweeps": {"choose": 6, "upload": 3, "press": 2, "link": 0.3, "drag": 1},
}


@pytest.mark.parametrize("path", HABITS, ids=lambda path: path or "explore")
def test_after_random_use_a_page_shows_what_its_link_gives(visit, site, files, path):
    page, refused = visit(path, wait=False), []
    page.on("response", lambda reply: reply.status >= 400 and refused.append(reply.url))
    visitor = Visitor(page, site + path, files)
    # A figure can take most of a minute to finish, so the short form stops early on that page.
    actions = int(os.environ.get("SGEN_ACTIONS", 12 if path == "papers" else 40))
    for count in range(1, actions + 1):
        visitor.act(ANYWHERE | HABITS[path])
        if count % BETWEEN_CHECKS and count < actions:
            continue
        visitor.let_go()
        print(count, page.url, *visitor.done[-BETWEEN_CHECKS:], sep=" | ")
        shown = at_rest(page)
        assert not refused
        for name, panel in shown.items():
            assert panel["words"] or panel["charts"] or panel["film"], f"{name} is blank"
            assert not panel["stale"], name
        fresh = opened_afresh(page, visit, site, files)
        assert shown == at_rest(fresh)
        assert page.evaluate(CONTROLS) == fresh.evaluate(CONTROLS)
        fresh.context.close()

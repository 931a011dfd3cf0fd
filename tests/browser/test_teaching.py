import csv
import io
import subprocess
import sys
import wave
from urllib.parse import urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from driving import address, exported, panel, reading, slider, type_in, wait_until_complete
from playwright.sync_api import expect

from components.discovery import declared
from components.explore.explorer import PANELS

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
EVERYTHING = f"?arch=network&N=40&sigma=0.05&panels={','.join(PANELS)}"
PLACES = [
    EVERYTHING,
    "?lesson=onset",
    "papers?figure=noisy-2",
    *(page.path for page in declared("components.pages", "PAGE")),
]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    wait_until_complete(page)


def test_a_student_goes_through_a_lesson_and_back(visit):
    page = visit("lessons", wait=False)
    page.get_by_role("link", name="The onset", exact=True).click()
    wait_until_complete(page)
    press(page, "It grows from nothing")
    expect(panel(page, "portrait")).to_contain_text("Below onset")
    page.get_by_text("What happens, and why").click()
    press(page, "Do it for me")
    assert address(page)["gain"] == "1.1"
    expect(page.locator("#lesson-answer")).to_be_visible()
    press(page, "Next")
    expect(page.locator("#lesson-title")).to_have_text("Just above onset")
    expect(page.locator("#lesson-answer")).to_be_hidden()
    page.go_back()
    expect(page.locator("#lesson-title")).to_have_text("Silence")
    press(page, "Leave")
    expect(page.locator("#lesson")).to_be_hidden()


def test_a_preset_has_a_computed_thumbnail_and_opens(visit):
    page = visit()
    press(page, "Presets")
    page.wait_for_function(
        "[...document.querySelectorAll('#presets img')].every(i => i.naturalWidth)"
    )
    page.get_by_role("link", name="A beat").click()
    wait_until_complete(page)
    assert address(page)["K"] == "220,223"


def test_a_pinned_pair_is_drawn_together_and_is_one_link(visit):
    page = visit("?N=50&K=17&sigma=0.1&tau=0.02")
    before = reading(page, "broadening")
    press(page, "Pin")
    type_in(page, "N", "400")
    pair = visit(f"?{urlsplit(page.url).query}")
    expect(pair.locator("#pinned")).to_contain_text("N = 50 (now 400); K = 17 (now 136)")
    assert reading(pair, "broadening", 2) == before != reading(pair, "broadening")
    for name in ("portrait", "broadening", "spectrum", "dimension", "escape"):
        expect(panel(pair, name).locator(".legend")).to_contain_text("pinned")


def test_the_sound_has_the_series_pitch(visit):
    page = visit("?N=50&K=11&gain=1.2")
    with page.expect_response("**/api/sound*") as heard:
        press(page, "Listen")
    expect(page.locator("#listen")).to_have_attribute("aria-pressed", "true")
    with wave.open(io.BytesIO(page.request.get(heard.value.url).body())) as sound:
        samples = np.frombuffer(sound.readframes(sound.getframerate()), "<i2")  # one second
    assert abs(np.fft.rfft(samples)).argmax() == 11 / 50 * 2000


def test_the_projector_view_enlarges_type_traces_and_a_panel(visit):
    page = visit()
    line = panel(page, "spectrum").locator(".js-line").last
    press(page, "Projector")
    expect(line).to_have_css("stroke-width", "2.4px")
    press(page, "Full screen: Power spectrum")
    assert panel(page, "spectrum").bounding_box()["height"] == page.evaluate("innerHeight")
    expect(slider(page, "Size N")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("[data-enlarged]")).to_have_count(0)


def test_a_shared_link_hides_controls_but_not_their_values(visit):
    page = visit("?N=70")
    press(page, "Share")
    share = page.get_by_role("dialog", name="Share")
    expect(share).to_contain_text("works only on this computer")
    expect(share.get_by_role("img", name="QR code")).to_be_visible()
    share.get_by_role("checkbox", name="Size N").click()
    share.get_by_role("checkbox", name="Escape histogram").click()
    expect(page.locator("#share-link")).to_contain_text("hide=N&panels=")
    expect(page.locator("#share-embed")).to_contain_text("display=embed")
    query = urlsplit(page.inner_text("#share-link")).query
    share.get_by_label("another server").fill(f"http://192.0.2.1:9/lab/?{query}")
    with page.expect_navigation():
        share.get_by_role("button", name="Open").click()
    wait_until_complete(page)
    expect(slider(page, "Size N")).to_be_hidden()
    expect(panel(page, "escape")).to_be_hidden()
    expect(page.locator("#fixed")).to_contain_text("Size N: 70")


def test_a_panel_exports_a_whole_picture_and_its_data(visit):
    page = visit("?N=60&sigma=0.04")
    picture = ElementTree.parse(exported(page, "portrait", "SVG"))
    words = " ".join(picture.getroot().itertext())
    for part in ("Phase portrait", "S(t − 1)", "N=60", "sigma=0.04", reading(page, "portrait")[0]):
        assert part in words
    assert len(picture.findall(".//*[@class='point']")) == 10_000
    assert exported(page, "spectrum", "PNG").read_bytes()[1:4] == b"PNG"
    rows = list(csv.DictReader(exported(page, "escape", "CSV").read_text("utf-8-sig").splitlines()))
    assert sum(float(row["y"]) for row in rows if row["series"] == "escaped") == 400


def test_saved_scripts_give_the_numbers_on_the_page(visit):
    page = visit("?N=60&sigma=0.04&panels=playback,broadening")
    scripts = [exported(page, name, "Python") for name in ("playback", "broadening")]
    whole = "\n".join(script.read_text("utf-8") for script in scripts)
    printed = subprocess.check_output([sys.executable, "-c", whole], encoding="utf-8")
    assert reading(page, "broadening")[0] in printed


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"][:150]) for fault in serious for node in fault["nodes"][:3]]


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("place", PLACES)
def test_axe_finds_no_serious_fault(visit, place, theme):
    page = visit(place, wait=place.startswith("?") or not place, color_scheme=theme)
    page.wait_for_selector("main h2", state="attached")
    assert not serious_faults(page)
    if not place:
        press(page, "Share")
        page.wait_for_selector("#share-code img")
        assert not serious_faults(page)


@pytest.mark.parametrize("place", PLACES)
def test_nothing_overflows_a_small_phone(visit, place):
    page = visit(place, wait=place.startswith("?") or not place, **PHONE)
    page.wait_for_selector("main h2", state="attached")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_finger_moves_a_slider_and_a_screen_reader_hears_the_result(visit):
    page = visit(**PHONE)
    slider(page, "Noise σ").tap(position={"x": 130, "y": 15})
    wait_until_complete(page)
    assert float(address(page)["sigma"]) > 0.05
    said = panel(page, "broadening").locator("[aria-live=polite]")
    expect(said).to_contain_text(reading(page, "broadening", 1)[0])

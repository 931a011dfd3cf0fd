"""Saved pages opened from the disk, and Share's way to save one."""

import re
import subprocess
import sys

import driving
import pytest
from axe_playwright_python.sync_playwright import Axe
from driving import panel, slider
from playwright.sync_api import expect

LINK = "N=50&K=5&phi=0.2&gain=1.5&sigma=0.03"
SLOWLY = {"timeout": 90_000}


@pytest.fixture
def open_file(visit):
    """Any request but that for the file itself fails the test."""
    return lambda path, **options: visit(base=path.as_uri(), **options)


def save(page):
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.locator("#save-about")).to_contain_text(re.compile("sliders step|whole lesson"))
    return page.locator("#share-save")


def downloaded(page, folder):
    with page.expect_download(**SLOWLY) as saving:
        page.locator("#share-save").get_by_role("button", name="Save").click()
    path = folder / saving.value.suggested_filename
    saving.value.save_as(path)
    return path


def test_an_experiment_saved_from_share_works_from_the_disk(visit, open_file, tmp_path):
    shown = "panels=playback,broadening&answers=hidden&title=A <b>blur</b>"
    live = visit(f"?{LINK}&{shown}", reduced_motion="reduce")
    form = save(live)
    form.get_by_role("combobox", name="First slider").select_option("sigma")
    form.get_by_label("First slider: range").fill("3:x")
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("alert")).to_contain_text("sigma must be", **SLOWLY)
    form.get_by_label("First slider: range").fill("0.03,0.1")
    path = downloaded(live, tmp_path)
    expect(form.get_by_role("status")).to_have_text(re.compile(r"Saved a-b-blur-b.html, 2.\d MB"))
    live.goto(live.url.replace("sigma=0.03", "sigma=0.1").replace("&answers=hidden", ""))
    driving.wait_until_complete(live)
    readings = panel(live, "broadening").locator("td").all_text_contents()

    page = open_file(path, reduced_motion="reduce")
    expect(page.get_by_role("heading", name="A <b>blur</b>")).to_be_visible()
    expect(panel(page, "broadening")).not_to_contain_text("√N")
    slider(page, "Noise σ").press("ArrowRight")
    expect(slider(page, "Noise σ")).to_have_attribute("aria-valuenow", "0.1")
    page.get_by_role("button", name="Reveal the answers").click()
    expect(panel(page, "broadening").locator("td")).to_have_text(readings)
    expect(page).to_have_url(re.compile("#sigma=0.1$"))
    driving.wait_until_complete(page)
    expect(panel(page, "broadening").locator(".main-svg .trace").first).to_be_visible()
    assert not Axe().run(page).response["violations"]

    playback = panel(page, "playback")
    for button, time in [("Step", "1"), ("Kick", "480"), ("Restart", "0")]:
        playback.get_by_role("button", name=button).click()
        expect(playback).to_have_attribute("data-time", time)
    playback.get_by_role("button", name="Play").click()
    expect(playback).not_to_have_attribute("data-time", "0")
    page.get_by_role("link", name="Open this state live").click()
    expect(page.locator("#live-link")).to_have_text(re.compile(r"^http://127.*sigma=0\.1&"))


def test_saving_tells_its_size_and_stops_when_asked(visit):
    page = visit(f"?{LINK}&panels=weights")
    held, asked = [], []
    page.on("download", lambda _: pytest.fail("it was stopped"))

    def hold_the_second_state(route):
        asked.append(route.request.post_data_json["id"])
        held.append(route) if asked[-1] == "1-0" else route.continue_()

    page.route("**/api/saved/part", hold_the_second_state)
    form = save(page)
    with page.expect_request(lambda request: '"1-0"' in (request.post_data or ""), **SLOWLY):
        form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("status")).to_have_text(re.compile(r"1 of 25 states.* about 2.\d MB"))
    form.get_by_role("button", name="Stop").click()
    expect(form.get_by_role("status")).to_contain_text("Stopped")
    with page.expect_response("**/api/saved/part"):
        held[0].continue_()
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#share")).to_be_hidden()
    assert asked[-1] == "1-0"


def test_a_student_predicts_and_tries_a_saved_lesson_on_a_phone(open_file, tmp_path):
    path = tmp_path / "lesson.html"
    command = ["publish", "lesson=noise&step=3", "--stops", "3", "-o", path]
    subprocess.run([sys.executable, driving.ROOT / "app.py", *command], check=True)
    page = open_file(path, viewport={"width": 390, "height": 800})
    size, choice = slider(page, "Size N"), page.locator("#choice button").first
    expect(size).to_be_disabled()
    expect(panel(page, "broadening")).not_to_contain_text("√N")
    choice.click()
    size.press("ArrowRight")
    expect(page.locator("#pinned")).to_contain_text("N = 50 (now 200)")
    page.get_by_role("button", name="Do it for me").click()
    expect(size).to_have_attribute("aria-valuenow", "800")
    expect(choice).to_have_attribute("aria-pressed", "true")
    expect(panel(page, "broadening")).to_contain_text("√N (pinned)")
    page.keyboard.press("PageDown")
    expect(page.locator("#lesson-place")).to_contain_text("4 of 4")
    expect(page.locator("#lesson-next")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

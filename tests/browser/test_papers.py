import re

import driving
from playwright.sync_api import expect

import sgen_core as sg
from sgen_core import papers
from sgen_core.cli import main
from sgen_core.models.links import read_query

FIGURE = "[data-panel=figure]"


def test_a_figure_shows_pythons_numbers_and_a_point_opens_in_explore(visit):
    page = visit("papers?figure=noisy-8&seed=2")
    exponent = sg.reproduce("noisy-8", seed=2).headline.estimate
    expect(page.locator(f"{FIGURE} tbody tr").first).to_contain_text(str(exponent))
    expect(page.locator(".note .verdict")).to_have_text("Verdict: holds")
    box = page.locator(f"{FIGURE} .point").nth(1).bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*centre)
    expect(page.locator(".hovertext")).to_contain_text("50")
    page.mouse.click(*centre)
    page.wait_for_url(re.compile("N=50&"))
    driving.wait_until_complete(page)
    expect(page.locator("[data-panel=coherence] table")).to_contain_text("Coherence time")


def test_a_point_can_be_chosen_without_a_pointer(visit):
    page = visit("papers?figure=noisy-4")
    page.locator(".note summary").press("Enter")
    page.get_by_role("link", name="size N = 400").press("Enter")
    page.wait_for_url(re.compile("N=400.*signal=before-noise"))


def test_a_figure_fills_in_and_can_be_stopped_and_resumed(visit):
    page = visit("papers?figure=noisy-7&seed=77", wait=False)
    expect(page.locator(".note .verdict")).to_have_text("No verdict yet", timeout=60_000)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(FIGURE)).to_have_attribute("aria-busy", "false")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.wait_for_timeout(600)
    assert not asked
    assert 0 < page.locator(f"{FIGURE} progress").evaluate("bar => bar.value") < 1
    assert page.locator(f"{FIGURE} .point").count() < 5
    assert "stopped early" in driving.exported(page, "figure", "CSV").read_text("utf-8-sig")
    page.get_by_role("button", name="Go on").click()
    expect(page.locator(".note .verdict")).to_contain_text("Verdict:", timeout=60_000)
    expect(page.locator(f"{FIGURE} .point")).to_have_count(5)
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()


def test_the_seed_goes_into_the_link_and_stays_for_the_next_figure(visit):
    page = visit("papers?figure=noisy-2")
    page.get_by_label("Seed").fill("9")
    page.get_by_role("button", name="Recompute").click()
    page.wait_for_url(re.compile("seed=9"))
    page.get_by_role("link", name="The Hopf bifurcation").click()
    page.wait_for_url(re.compile("hopf"))
    assert read_query(page.url) == {"figure": "noisy-hopf", "seed": "9"}


def test_the_overview_has_the_references_and_only_verdicts_that_it_has_computed(visit):
    page = visit("papers?figure=%3Cb%3Enone&seed=1", wait=False)
    expect(page.get_by_role("alert")).to_contain_text("must be")
    for author in ("A. Priel, I. Kanter and D. A. Kessler", "Minerva Center"):
        expect(page.locator("main")).to_contain_text(author)
    verdicts = page.locator(".verdict")
    assert set(verdicts.all_inner_texts()) == {"not run yet"}
    page.get_by_role("button", name="Run them all").click()
    expected = sg.reproduce(next(iter(papers.figures()))).verdict
    expect(verdicts.first).to_have_text(str(expected), timeout=60_000)
    page.get_by_role("button", name="Stop").click()
    judged = page.locator("[data-judged]").count()
    expect(page.locator("#verdicts-tally")).to_contain_text(f"{judged} of {len(papers.figures())}")
    expect(page.get_by_text("not run yet")).to_have_count(len(papers.figures()) - judged)


def test_a_bad_seed_is_explained_and_still_shows_a_figure(visit):
    page = visit("papers?figure=noisy-14&seed=x", viewport={"width": 360, "height": 740})
    expect(page.get_by_role("alert")).to_contain_text("must be")
    expect(page.locator(".note .verdict")).to_have_text("Verdict: holds")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_further_panels_are_asked_for_only_when_chosen(visit):
    page = visit("?panels=portrait")
    driving.unfold(page)
    asked = "performance.getEntriesByType('resource').map(entry => entry.name).join()"
    assert not re.search("name=(coherence|crossing|onset)", page.evaluate(asked))
    for title, name, reading in [
        ("Phase coherence", "coherence", "Coherence time"),
        ("An escape as it happens", "crossing", "Passage between the wells"),
        ("The way to onset", "onset", "Peak output at"),
    ]:
        page.get_by_role("button", name=title, exact=True).click()
        expect(page.locator(f"[data-panel={name}] table")).to_contain_text(reading, timeout=60_000)
        page.wait_for_url(re.compile(f"panels=[a-z,]*{name}"))


def test_the_report_draws_with_no_network(visit, tmp_path):
    assert main(["reproduce", "noisy-3", "noisy-12", "-o", str(tmp_path)]) == 0
    page = visit("report.html", wait=False, base=f"{tmp_path.as_uri()}/", offline=True)
    expect(page.locator(".charts .cartesianlayer")).to_have_count(3)
    expect(page.locator("#noisy-12")).to_contain_text("Verdict: holds")

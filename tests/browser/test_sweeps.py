import re

import driving
from playwright.sync_api import expect

import sgen_core as sg

STUDY = {
    "study": "escape",
    "link": "N=60&K=7,19&sigma=0.05",
    "trials": 32,
    "method": "rare",
    "grid": {"gain": [1.05, 1.06, 1.07, 1.08]},
}


def choose_file(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a results.csv").press("Enter")
    chooser.value.set_files(path)


def test_a_results_file_is_plotted_fitted_and_opened_in_explore(visit, tmp_path):
    sg.sweep(STUDY, tmp_path)
    page = visit("sweeps")
    chart = page.locator("#panel-sweep")
    expect(chart).to_contain_text(re.compile(r"σ = 0.05\s*−(1\.[89]|2\.[01])"))

    choose_file(page, tmp_path / "record.json")
    expect(page.get_by_role("alert")).to_contain_text("Could not read record.json")
    expect(chart).to_contain_text("σ = 0.05")

    choose_file(page, tmp_path / "results.csv")
    expect(page.locator("#sweeps-status")).to_have_text("results.csv: escape, 4 points")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_text("τ√N/σ", exact=True).click()
    page.get_by_text("Kramers, a").click()
    expect(chart).to_contain_text(re.compile(r"Coefficient b\s*0\.1[34]"))
    driving.wait_until_complete(page)

    assert "gain=1.08" in page.get_by_role("link", name="Explore").last.get_attribute("href")
    box = chart.locator(".point").nth(1).bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    page.wait_for_url(re.compile(r"/\?.*gain=1\.06&"))
    expect(page.locator("#panel-escape")).to_contain_text("rare-event estimate", timeout=90_000)


def test_the_file_and_its_choices_outlast_a_reload_until_it_expires(visit, site, tmp_path):
    sg.sweep(STUDY, tmp_path)
    page = visit("sweeps")
    choose_file(page, tmp_path / "results.csv")
    expect(page.locator("#sweeps-status")).to_contain_text("results.csv")
    choices = ("τ√N/σ", "Steps simulated", "No fit", "All points as one")
    for choice in choices:
        page.get_by_label(choice, exact=True).click()
    chosen = re.compile("x=depth&y=steps&.*fit=none&series=together")
    expect(page.locator("#panel-sweep")).to_have_attribute("data-source", chosen)
    source = page.locator("#panel-sweep").get_attribute("data-source")

    for leave_and_return in (page.reload, lambda: (page.goto(site + "lessons"), page.go_back())):
        leave_and_return()
        expect(page.locator("#panel-sweep")).to_have_attribute("data-source", source)
        expect(page.locator("#sweeps-status")).to_have_text("results.csv: escape, 4 points")

    page.evaluate("""sessionStorage["sgen-sweep"] = '{"results": "gone", "file": "old.csv"}'""")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("old.csv has expired")
    expect(page.locator("#sweeps-status")).to_contain_text("An example")

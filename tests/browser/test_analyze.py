import driving
import pandas as pd
from playwright.sync_api import expect

from sgen_core.studies.specimens import henon
from sgen_core.studies.survey import analyze

X = henon(3000)
MARKED_UP = "<b>bold</b>"
PATIENCE = 30_000


def send(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("input[type=file]", file)


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=PATIENCE)


def test_an_upload_asks_for_its_column_and_stays_in_its_browser(visit, site):
    page = visit("analyze?example=loop")
    table = pd.DataFrame({MARKED_UP: X, "other": X[::-1]})
    send(page, f"{MARKED_UP}.csv".replace("/", ""), table.drop(2900).to_csv())
    shows(page, "[role=alert]", "Several columns")
    page.get_by_text(f"Column 2: {MARKED_UP}").click()
    shows(page, "#panel-portrait .note", MARKED_UP)
    shows(page, "#panel-portrait .note", "Gaps in time")
    driving.wait_until_complete(page)
    found = analyze(X[:2900])
    shows(page, "#panel-dimension table", f"{found.dimension.value:.2f}")
    shows(page, "#panel-surrogates .note", found.surrogates.verdict)
    shows(page, "#panel-generator .note", "does not fit")
    assert page.locator("main b").count() == 0
    assert page.url == site + "analyze"

    address = site + page.locator("#panel-portrait").get_attribute("data-source")
    assert page.request.get(address).json()["figures"]
    other = visit("analyze?example=loop", wait=False)
    assert "another browser" in other.request.get(address).json()["note"]

    send(page, "words.txt", "no\nnumbers\n")
    shows(page, "[role=alert]", "Could not read words.txt: the file holds no column of numbers")
    expect(page.locator("#panel-dimension")).to_be_visible()
    shows(page, "#analyze-status", "bold")


def test_an_example_takes_overrides_and_its_generator_opens_in_explore(visit):
    page = visit("analyze?example=loop")
    page.get_by_text("A generator's torus").click()
    shows(page, "#panel-generator .note", "2 hidden units")
    assert page.url.endswith("?example=torus")
    page.get_by_text("Override a choice").click()
    for label, text in [("Delay", "soon"), ("Delay", "3"), ("Generator's size N", "300")]:
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")
        if text == "soon":
            shows(page, "[role=alert]", "delay must be a whole number")
    shows(page, "#panel-embedding table", "Delay3you")
    shows(page, "#panel-generator .note", "N = 300")
    page.get_by_text("Open this generator in Explore").click()
    page.wait_for_url("**arch=two-layer&N=300**")

from urllib.parse import urlsplit

import driving
import pandas as pd
from playwright.sync_api import expect
from redis_server import redis_serving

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
    shows(page, "#panel-reading table", f"{X[0]:.10g}")
    page.get_by_text(f"Column 2: {MARKED_UP}").click()
    shows(page, "#panel-portrait .note", MARKED_UP)
    shows(page, "#panel-portrait .note", "Gaps in time")
    shows(page, "#panel-reading th.chosen", MARKED_UP)
    shows(page, "#panel-reading .legend", "left out")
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
        type_in(page, label, text)
        if text == "soon":
            shows(page, "[role=alert]", "delay must be a whole number")
    shows(page, "#panel-embedding table", "Delay3you")
    shows(page, "#panel-generator .note", "N = 300")
    type_in(page, "Scaling region", "0.02 to 0.2")
    page.wait_for_url("**region=0.02%20to%200.2**")
    expect(page.get_by_role("alert")).to_have_count(0)
    page = visit(f"analyze?{urlsplit(page.url).query}")
    shows(page, "#panel-embedding table", "Delay3you")
    page.get_by_text("Open this generator in Explore").click()
    page.wait_for_url("**arch=two-layer&N=300**")


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_an_upload_outlasts_a_reload_another_page_and_an_example(visit, site):
    page = visit("analyze?example=white", wait=False)
    page.wait_for_selector("input[type=file]")
    send(page, "two.csv", pd.DataFrame({"a": X[:600], "b": X[600:1200]}).to_csv())
    page.get_by_text("Column 3: b").click()
    shows(page, "#panel-portrait .note", "of “b”")
    page.get_by_text("Override a choice").click()
    type_in(page, "Delay", "2")

    def shows_the_upload():
        shows(page, "#panel-embedding table", "Delay2you")
        shows(page, "#panel-portrait .note", "600 samples of “b”")
        expect(page.locator("#analyze-status")).to_have_text("two.csv")

    shows_the_upload()
    page.reload()
    shows_the_upload()
    page.goto(site + "lessons")
    page.go_back()
    shows_the_upload()

    held = []
    page.route("**/api/view/**", lambda route: held.append(route))
    page.get_by_text("Hénon map").click()
    expect(page.locator("#panel-dimension .view")).to_have_css("opacity", "0.35")
    expect(page.locator("#analyze-status")).to_be_empty()
    page.unroute("**/api/view/**")
    page.get_by_role("button", name="Back to two.csv").click()
    shows_the_upload()


def test_an_upload_in_a_copied_tab_leaves_the_other_tab_s(visit):
    first = visit("analyze?example=white", wait=False)
    for is_sent_from_copy in (True, False):
        send(first, "one.csv", pd.Series(X[: 300 + is_sent_from_copy]).to_csv())
        shown = f"{300 + is_sent_from_copy} samples"
        shows(first, "#panel-reading .note", shown)
        with first.expect_popup() as opened:
            first.evaluate("() => { window.open(location.href); }")
        shows(copy := opened.value, "#panel-reading .note", shown)
        sender, other = (copy, first) if is_sent_from_copy else (first, copy)
        send(sender, "two.csv", pd.Series(X[:200]).to_csv())
        shows(sender, "#panel-reading .note", "200 samples")
        other.reload()
        shows(other, "#panel-reading .note", shown)
        copy.close()


def test_pasted_numbers_are_asked_about_and_corrected_on_a_phone(visit):
    page = visit("analyze?example=white", wait=False, viewport={"width": 390, "height": 700})
    page.get_by_text("Paste numbers").click()
    cells = "".join(f"{t}\t{5 + x:.3f}\n" for t, x in enumerate(X[:100])).replace(".", ",")
    page.locator("textarea").fill(cells)
    page.get_by_role("button", name="Analyze these").click()
    shows(page, "[role=alert]", "give the decimal mark")
    shows(page, "#analyze-alerts pre", cells.splitlines()[1])
    expect(page.get_by_role("alert")).to_be_in_viewport()
    type_in(page, "Decimal mark", ",")
    shows(page, "#panel-reading td.chosen >> nth=0", f"{round(5 + X[0], 3)}")

    driving.wait_until_complete(page)
    saved = []
    page.on("download", lambda download: saved.append(download))
    page.get_by_label("Export: A matching generator").click()
    page.locator("#panel-generator [data-export=csv]").click()
    shows(page, "#panel-generator [role=alert]", "There is nothing to save")
    assert not saved


def test_two_processes_share_an_upload_through_redis_until_it_expires(visit, tmp_path):
    with (
        redis_serving(tmp_path) as (url, redis),
        driving.serving(SGEN_REDIS_URL=url, wait=False) as taker,
        driving.serving(SGEN_REDIS_URL=url) as shower,
    ):
        page = visit("analyze?example=white", wait=False, base=shower.address)
        elsewhere = taker.address + "api/upload"
        page.route("**/api/upload", lambda one: one.fulfill(response=one.fetch(url=elsewhere)))
        page.wait_for_selector("input[type=file]")
        send(page, "shared.csv", pd.Series(X[:700], name="x").to_csv())
        shows(page, "#panel-portrait .note", "700 samples")
        driving.wait_until_complete(page)

        (key,) = redis.scan_iter("sgen-upload:*")
        redis.pexpire(key, 1)
        page.get_by_label("Export: Portrait").click()
        page.locator("#panel-portrait [data-export=csv]").click()
        shows(page, "#panel-portrait [role=alert]", "This upload has expired")
        page.reload()
        shows(page, "#analyze-alerts", "This upload has expired")
        expect(page.locator("#panel-portrait")).to_be_hidden()
        page.close()  # before its server goes

import re

import driving
from playwright.sync_api import expect

START = "?N=50&K=17&phi=0.123&gain=1.5&sigma=0.03&panels=broadening"
NO_ROOM = (
    "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError'); }"
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def record(page, N, row):
    page.fill("#N", str(N))  # and no Enter: Record must wait for the value
    press(page, "Record")
    expect(page.locator("#book-status")).to_contain_text(f"Recorded row {row}.", timeout=60_000)


def test_two_tabs_keep_one_book_that_outlasts_a_reload_and_comes_back_from_a_file(visit):
    page = visit(START)
    rows = page.locator("#book-rows tbody tr")
    record(page, 100, 1)
    other = page.context.new_page()
    other.goto(page.url)
    driving.wait_until_complete(other)
    press(page, "Lab book")
    page.get_by_label("Note on row 1").fill("<b>first</b>")
    record(other, 200, 2)
    record(other, 400, 3)
    other.close()
    expect(rows).to_have_count(3)

    page.reload()
    press(page, "Lab book")
    expect(page.get_by_label("Note on row 1")).to_have_value("<b>first</b>")
    page.select_option("#book-y", "width")
    page.select_option("#book-fit", "power")
    expect(page.locator("#book-chart")).to_contain_text(re.compile(r"Exponent b\s*−0\.[45]"))
    with page.expect_download() as saving:
        press(page, "Save as CSV")

    press(page, "Remove row 1")
    expect(rows).to_have_count(2)
    press(page, "Undo")
    expect(page.get_by_label("Note on row 1")).to_have_value("<b>first</b>")
    press(page, "Remove all")
    expect(rows).to_have_count(0)
    with page.expect_file_chooser() as chooser:
        press(page, "Add from a CSV")
    chooser.value.set_files(saving.value.path())
    expect(rows).to_have_count(3)
    page.get_by_role("link", name="Open row 3").click()
    expect(page.locator("#N")).to_have_value("400")


def test_with_no_room_in_storage_the_book_says_so_and_can_be_handed_in(visit):
    page = visit(START, before=NO_ROOM)
    record(page, 100, 1)
    expect(page.locator("#book-status").get_by_role("alert")).to_contain_text("Save it as CSV")
    press(page, "Lab book")
    page.get_by_label("Note on row 1").fill("kept in memory")
    with page.expect_download() as saving:
        press(page, "Download to hand in")
    assert "<td>kept in memory</td>" in saving.value.path().read_text(encoding="utf-8")


def test_hidden_answers_outlast_another_page_and_a_preset_until_they_are_revealed(visit):
    page = visit(f"{START}&answers=hidden")
    for tab, address in [("Lessons", "/lessons$"), ("Explore", "K=17.*answers=hidden")]:
        page.wait_for_load_state()
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page).to_have_url(re.compile(address))
    driving.wait_until_complete(page)
    telling = page.get_by_text(re.compile("onset β|above onset|Predicted|√|dimension 2")).locator(
        "visible=true"
    )
    press(page, "Presets")
    expect(telling).to_have_count(0)
    expect(page.locator("#beta-control")).to_have_attribute("title", "")
    page.get_by_role("link", name="Saturation").click()
    expect(page).to_have_url(re.compile("gain=6.*answers=hidden"))
    press(page, "Reveal the answers")
    expect(driving.panel(page, "broadening")).to_contain_text("Predicted", timeout=60_000)
    expect(page.locator("#beta-mark")).to_be_visible()
    expect(page.locator("#beta-control")).to_have_attribute("title", re.compile("onset"))

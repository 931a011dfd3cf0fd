"""A lecture, as its teacher and its students go through it."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from axe_playwright_python.sync_playwright import Axe
from driving import panel, slider
from playwright.sync_api import expect

from components.addresses import qr_code

STILL = {"reduced_motion": "reduce"}  # the running system starts paused
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LOST = "Failed to load resource"
# Whether a finger at the middle of its lower edge would touch it, or what it lies on.
UNCOVERED = """([selector, holder]) => {
    const element = document.querySelector(selector), box = element?.getBoundingClientRect();
    const found = box && document.elementFromPoint(box.x + box.width / 2, box.bottom - 2);
    return Boolean(found?.closest(holder))
        && box.top >= element.closest(holder).getBoundingClientRect().top - 1 }"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_class_follows_votes_wanders_and_comes_back(visit, site):
    teacher = visit("?lesson=noise&step=3&display=projector", **STILL)
    button(teacher, "Lead").click()
    expect(teacher.locator("#leading-link")).to_contain_text(f"{site}?room=")
    link = teacher.inner_text("#leading-link")
    expect(teacher.locator("#leading-code")).to_have_attribute("src", qr_code(link))
    button(teacher, "Go on").click()

    student = visit(link.removeprefix(site), wait=False, tolerate=LOST, **PHONE)
    for choice in ("The stored one, 4 times", "The output's, 16 times"):
        button(student, choice).click()
        expect(button(student, choice)).to_have_attribute("aria-pressed", "true")
        expect(student.locator("#poll")).to_contain_text("Counted")
    expect(teacher.locator("#poll")).to_contain_text("1 has chosen")
    expect(student.locator("#lesson-reveal")).to_be_hidden()
    expect(student.locator("html")).to_have_attribute("data-display", "normal")

    # The server forgets the room, as in a restart.
    key = teacher.evaluate("JSON.parse(localStorage['sgen-leads']).key")
    with student.expect_response("**/api/room/vote"):
        teacher.request.post(f"{site}api/room/end", data={"key": key})
    button(teacher, "Show the tally").click()
    for page in (teacher, student):
        expect(page.locator("#choice b")).to_have_text(["0", "1", "0"])
    assert not serious_faults(student, "#following, #lesson")

    student.fill("#N", "64")
    student.press("#N", "Enter")
    expect(student.locator("#following")).to_contain_text("On your own")
    with student.expect_response(lambda r: "follow" in r.url and "N=800" in r.text()):
        button(teacher, "Do it for me").click()
    expect(student.locator("#N")).to_have_value("64")
    button(student, "Rejoin").click()
    expect(student.locator("#N")).to_have_value("800")

    student.context.set_offline(True)
    teacher.goto(f"{site}?N=77&panels=weights")  # and it leads on
    expect(button(teacher, "Lead")).to_have_attribute("aria-pressed", "true")
    student.context.set_offline(False)
    expect(student.locator("#N")).to_have_value("77")
    button(teacher, "Lead").click()
    expect(teacher.locator("#leading-link")).to_have_text(link)
    button(teacher, "End the class").click()
    expect(student.locator("#following")).to_contain_text("Nobody is leading")


def serious_faults(page, part):
    found = Axe().run(page, context=part).response["violations"]
    return [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")]


def test_hidden_controls_and_the_title_outlast_a_clicker_do_it_for_me_and_a_preset(visit):
    page = visit("?lesson=noise&hide=N&title=Week+3", wait=False, **STILL)
    expect(page.locator("#lesson-title")).to_have_text("Noise that is fed back")
    expect(page).to_have_title("Week 3 · SGen Lab")
    slider(page, "Noise σ").focus()
    for key, title in [("PageDown", "Two widths"), ("PageUp", "Noise that is fed back")]:
        page.keyboard.press(key)
        expect(page.locator("#lesson-title")).to_have_text(title)
    button(page, "It grows without end").click()
    button(page, "Do it for me").click()
    expect(page.locator("#pinned")).to_contain_text("0.01")
    expect(slider(page, "Size N")).to_be_hidden()
    expect(page.get_by_role("heading", name="Week 3")).to_be_visible()
    button(page, "Presets").click()
    page.get_by_role("link", name="A pure tone").click()
    expect(page.locator("#fixed")).to_contain_text("Size N: 100")
    expect(slider(page, "Size N")).to_be_hidden()


def test_share_never_gives_an_old_link_and_opens_only_links(visit):
    page = visit("?N=70&panels=weights", tolerate=LOST)
    share = page.get_by_role("dialog", name="Share")
    button(page, "Copy link").click()
    expect(page.locator("#copied")).to_contain_text("only on this computer")
    page.locator("#copied").get_by_role("button", name="Save as a web page").click()
    page.fill("#share-own-title", "My loop")
    expect(page.locator("#share-link")).to_contain_text("title=My+loop")
    page.fill("#share-paste", "hello")
    button(share, "Open").click()
    expect(share.get_by_role("alert")).to_contain_text("not a link")
    page.keyboard.press("Escape")

    page.context.set_offline(True)
    page.fill("#N", "90")
    page.press("#N", "Enter")
    button(page, "Copy link").click()
    expect(page.locator("#copied")).to_contain_text("Not copied")
    button(page, "Share").click()
    expect(share.get_by_role("alert")).to_contain_text("not answering")
    expect(page.locator("#share-link")).to_be_empty()
    expect(button(share, "Copy: Link")).to_be_disabled()
    page.context.set_offline(False)
    expect(page.locator("#share-link")).to_contain_text("N=90")


def turn_to(page, link, place):
    """As Back does, since to load the page anew takes seconds."""
    page.evaluate(
        "link => { history.pushState(null, '', link); dispatchEvent(new Event('popstate')) }", link
    )
    expect(page.locator("#lesson-place")).to_contain_text(place)


def test_a_phone_shows_what_a_step_names(visit):
    page = visit("?panels=weights", **PHONE)
    for step, place, parts in [
        ("onset&step=2", "2 of", {"#gain": ".rail"}),
        ("onset&step=3", "3 of", {"#beta-mark": ".rail", "#phi-slider": ".rail"}),
        ("generator&step=2", "2 of", {"#K-slider": ".rail", "#panel-spectrum .plots": ".panel"}),
    ]:
        turn_to(page, f"?lesson={step}", place)
        for part in parts.items():
            page.wait_for_function(UNCOVERED, arg=list(part))


def test_a_projector_keeps_back_next_and_a_scan_on_the_screen(visit):
    page = visit("?panels=weights", viewport={"width": 1920, "height": 1080}, **STILL)
    for step, place, more in [
        ("onset&step=2&tried=on", "2 of", []),
        ("escape&step=5&choice=1&title=Week+3", "5 of", []),
        ("law&step=2&choice=1", "2 of", ["#fit", "#panel-scan .plots"]),
    ]:
        turn_to(page, f"?lesson={step}&display=projector", place)
        page.locator("#lesson-reveal").evaluate("answer => (answer.open = true)")
        for name in ("#lesson-back", "#lesson-next", *more):
            expect(page.locator(name)).to_be_in_viewport(ratio=1)


def test_a_lesson_embedded_in_another_site_has_pin_and_listen(visit, site, tmp_path):
    asked = {"address": f"{site}?lesson=noise&step=3"}
    course = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=course.serve_forever, daemon=True).start()
    page = visit("healthz", wait=False, tolerate="^http://localhost:")
    snippet = page.request.post(f"{site}api/share/describe", data=asked).json()["embed"]
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    try:
        page.goto(f"http://localhost:{course.server_port}/")
    finally:
        course.shutdown()
        course.server_close()
    frame = page.frame_locator("iframe")
    expect(panel(frame, "broadening")).to_have_attribute("data-frame", re.compile("[1-9]"))
    expect(frame.get_by_role("link", name="Papers")).to_be_hidden()
    button(frame, "Pin").click()
    expect(button(frame, "Pin")).to_have_attribute("aria-pressed", "true")
    # The sound is short, so note that it has begun.
    button(frame, "Listen").evaluate(
        "e => new MutationObserver(() => e.ariaPressed === 'true' && (e.title = 'heard'))"
        ".observe(e, {attributeFilter: ['aria-pressed']})"
    )
    button(frame, "Listen").dblclick()
    expect(frame.locator("#listen")).to_have_attribute("title", "heard")
    expect(frame.locator("#status")).to_be_empty()

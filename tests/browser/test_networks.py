from urllib.parse import parse_qsl, urlsplit

from driving import wait_until_complete
from playwright.sync_api import expect


def test_dragging_alpha_dissolves_the_loops_and_the_exponent_says_so(visit):
    page = visit("?arch=network&panels=portrait,units,waves")
    units = page.locator("[data-panel=units]")
    expect(units).to_contain_text("periodic or quasiperiodic")
    live = [page.locator(f"[data-panel={name}]") for name in ("portrait", "units", "waves")]
    before = [int(panel.get_attribute("data-frame")) for panel in live]
    box = page.get_by_role("slider", name="Prototypes α", exact=True).bounding_box()
    page.mouse.move(box["x"] + 0.05 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + box["height"] / 2, steps=20)
    for panel, frame in zip(live, before, strict=True):
        expect(panel).not_to_have_attribute("data-frame", str(frame))
    page.mouse.up()
    wait_until_complete(page)
    expect(units.locator("tbody")).to_contain_text("chaotic")
    expect(page.locator("#gain")).to_have_value("2")


def test_a_click_on_the_regime_map_opens_that_network(visit):
    page = visit("?arch=network&N=24&panels=regimes&across=alpha&up=gain")
    box = page.locator("[data-panel=regimes] .nsewdrag").bounding_box()
    place = box["x"] + 0.99 * box["width"], box["y"] + 0.02 * box["height"]
    page.mouse.move(*place)
    page.mouse.click(*place, delay=100)
    expect(page.locator("#alpha")).to_have_value("40")
    expect(page.locator("#gain")).to_have_value("12")
    assert dict(parse_qsl(urlsplit(page.url).query))["panels"] == "regimes"

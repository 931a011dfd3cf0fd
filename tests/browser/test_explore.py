from urllib.parse import urlsplit

import driving
import pytest
from driving import address, drag, panel, reading, slider, type_in, wait_until_complete
from playwright.sync_api import expect

from sgen_core.service.warmup import COMPILING

FIG_3 = "?N=50&K=17&phi=0.123&beta=1/17&sigma=0.0577&noise=uniform"
FIVE = ["portrait", "broadening", "spectrum", "dimension", "escape"]
INK = """canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
    .data.filter((value, i) => i % 4 == 3 && value).length"""


def test_the_papers_figure_3_fills_all_five_panels(visit):
    page = visit(FIG_3)
    for name in FIVE:
        expect(panel(page, name).locator(".scatterlayer .trace").first).to_be_attached()
    assert panel(page, "portrait").locator("canvas").first.evaluate(INK) > 3000
    assert [float(cell.split()[0]) for cell in reading(page, "portrait")] == pytest.approx(
        [1.41, 1.41], abs=0.005
    )
    assert float(reading(page, "broadening")[0].split()[0]) == pytest.approx(0.0066, abs=3e-4)
    assert float(reading(page, "broadening", 1)[0].split()[0]) == pytest.approx(0.058, abs=0.002)
    assert reading(page, "spectrum") == ["16.88", "16.88"]
    assert float(reading(page, "dimension")[0].split()[0]) == pytest.approx(1, abs=0.15)
    expect(panel(page, "escape")).to_contain_text("400 of 400")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_drag_is_live_with_one_request_in_flight_and_the_last_value_wins(visit):
    counting = """{ let flying = 0; window.most = 0; const plain = fetch;
        window.fetch = async (url, ...more) => {
            const counts = String(url).includes('api/frame');
            most = Math.max(most, flying += counts);
            try { return await plain(url, ...more) } finally { flying -= counts } } }"""
    page = visit(FIG_3, before=counting)
    entries = page.evaluate("history.length")
    page.evaluate("""() => { window.seen = new Set();
        const [live, slow] = ['portrait', 'escape'].map(n => document.getElementById(`panel-${n}`));
        new MutationObserver(() => slow.hasAttribute('data-stale') && seen.add(live.dataset.frame))
            .observe(live, {attributeFilter: ['data-frame']}) }""")
    drag(page, "Size N", 0.2, 0.01, 0.7)
    page.mouse.up()
    wait_until_complete(page)
    assert page.evaluate("seen.size") > 3
    assert page.evaluate("most") == 1
    assert page.evaluate("history.length") == entries
    N = int(slider(page, "Size N").get_attribute("aria-valuenow"))
    assert 300 < N == int(address(page)["N"]) == int(page.input_value("#N"))
    assert int(address(page)["K"]) == round(0.34 * N)
    assert float(address(page)["gain"]) == pytest.approx(1.43426, abs=1e-5)
    afresh = visit(f"?{urlsplit(page.url).query}")
    for name in FIVE:
        assert panel(afresh, name).inner_text() == panel(page, name).inner_text()


def test_one_arrow_press_moves_each_slider_and_the_wheel_moves_none(visit):
    page = visit(FIG_3)
    for name, key in [
        ("Gain β", "beta"),
        ("Phase φ", "phi"),
        ("Noise σ", "sigma"),
        ("Size N", "N"),
    ]:
        before = address(page)[key]
        slider(page, name).press("ArrowRight")
        wait_until_complete(page)
        assert address(page)[key] != before
    link = page.url
    for control in (slider(page, "Size N"), page.locator("#N")):
        control.focus()
        control.hover()
        page.mouse.wheel(0, 200)
    page.wait_for_timeout(400)
    assert page.url == link


def test_boxes_take_exact_values_and_explain_bad_ones(visit):
    page = visit()
    type_in(page, "beta", "1/20")
    assert address(page)["beta"] == "0.05"
    type_in(page, "sigma", "-3")
    expect(page.get_by_role("alert")).to_contain_text("sigma must be a number from 0 to 10")
    expect(page.locator("#sigma")).to_have_value("0.03")


@pytest.mark.parametrize(("arch", "dimension"), [("two-layer", 2), ("random-perceptron", 1)])
def test_an_architecture_opens_on_what_is_special_about_it(visit, arch, dimension):
    page = visit()
    page.get_by_label("Architecture").select_option(arch)
    wait_until_complete(page)
    assert float(reading(page, "dimension")[0].split()[0]) == pytest.approx(dimension, abs=0.15)


def test_view_options_go_into_the_link_and_a_hidden_panel_is_not_asked_for(visit):
    page = visit(FIG_3)
    driving.unfold(page)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for name in ("Escape histogram", "3D", "before noise", "frequency"):
        page.get_by_role("button", name=name, exact=True).click()
    wait_until_complete(page)
    assert {"view": "3D", "signal": "before-noise", "axis": "frequency"}.items() <= address(
        page
    ).items()
    expect(panel(page, "portrait").locator(".gl-container canvas")).to_be_visible()
    expect(panel(page, "escape")).to_be_hidden()
    assert float(reading(page, "spectrum")[1]) == pytest.approx((17 - 0.123) / 50, abs=2e-4)
    assert not any("name=escape" in url for url in asked)


def test_a_zoom_repaints_the_cloud_and_a_double_click_undoes_it(visit):
    page = visit(FIG_3)
    plot = panel(page, "portrait").locator(".js-plotly-plot").first
    canvas, box = (
        panel(page, "portrait").locator("canvas").first,
        plot.locator(".nsewdrag").bounding_box(),
    )
    whole = canvas.evaluate(INK)
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 0.4 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 0.6 * box["height"], steps=5)
    page.mouse.up()
    page.wait_for_function(
        f"canvas => ({INK})(canvas) == 0", arg=canvas.element_handle()
    )  # the hole
    page.wait_for_timeout(500)
    page.mouse.dblclick(box["x"] + 50, box["y"] + 50, delay=30)
    page.wait_for_function(f"canvas => ({INK})(canvas) == {whole}", arg=canvas.element_handle())


def test_text_from_a_link_stays_text(visit):
    page = visit("?noise=<img src=x onerror=alert(1)>&N=60")
    expect(page.get_by_role("alert")).to_contain_text("not '<img src=x onerror=alert(1)>'")
    assert page.locator("#alerts img").count() == 0
    assert address(page)["N"] == "60"


def test_an_offer_leads_out_of_an_edge(visit):
    page = visit("?sigma=0")
    panel(page, "escape").get_by_role("button", name="Use σ = 0.1").click()
    wait_until_complete(page)
    expect(panel(page, "escape")).to_contain_text("400 of 400")


def test_the_link_is_copied_where_there_is_no_clipboard_interface(visit):
    insecure = "delete Navigator.prototype.clipboard; delete Crypto.prototype.randomUUID"
    page = visit(FIG_3, before=insecure)
    page.get_by_role("button", name="Copy link").click()
    driving.unfold(page)
    page.fill("#seed", "")
    page.press("#seed", "ControlOrMeta+v")
    expect(page.locator("#seed")).to_have_value(page.url)


def test_the_page_outlives_a_restart_of_its_server(visit):
    with driving.serving() as server:
        page = visit(base=server.address, tolerate="Failed to load resource")
    for _ in range(3):
        slider(page, "Size N").press("ArrowRight")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    with driving.serving(port=urlsplit(server.address).port):
        wait_until_complete(page)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert address(page)["N"] == "53"


def test_a_first_start_says_that_it_is_compiling(visit, tmp_path):
    with driving.serving(wait=False, NUMBA_CACHE_DIR=str(tmp_path)) as server:
        page = visit(base=server.address, wait=False)
        assert "Compiling" in server.stdout.readline()
        wait_until_complete(page, 240)
        # The first frame may have been ready before the page was, so the wait is staged.
        page.route("**/api/frame?*", lambda frame: frame.fulfill(json={"waiting": COMPILING}))
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("Compiling")
        page.unroute("**/api/frame?*")
        wait_until_complete(page)
        expect(page.get_by_role("status")).to_be_empty()
        page.close()  # before its server goes

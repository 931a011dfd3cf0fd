import struct
from xml.etree import ElementTree

import pytest
from driving import address, drag, exported, panel, slider, type_in, wait_until_complete
from playwright.sync_api import expect

LAPTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
PROJECTOR = {"width": 1024, "height": 768}
IS_UNCOVERED = """element => {
    const {left, right, top, bottom} = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every(y => element.contains(
        document.elementFromPoint((left + right) / 2, y))) }"""


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_the_opening_screen_has_a_sentence_the_loop_the_sliders_and_a_lesson(visit, viewport):
    page = visit(viewport=viewport)
    way = page.get_by_role("link", name="Start the first lesson")
    names = ("Size N", "Gain β", "Wave number K", "Phase φ", "Noise σ")
    sliders = [slider(page, name) for name in names]
    for part in (page.locator("#welcome p"), page.locator(".screen"), way, *sliders):
        assert part.evaluate(IS_UNCOVERED)
    expect(page.locator("#seed")).to_be_hidden()
    way.click()
    expect(page.locator("#lesson-title")).to_have_text("A neuron that hears itself")
    expect(way).to_be_hidden()


def test_the_skip_link_brings_play_within_three_tabs(visit):
    page = visit("?panels=playback")
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Pause")).to_be_focused()


def test_a_lesson_unfolds_the_control_that_it_asks_for(visit):
    expect(visit("?lesson=escape").locator("#start")).to_be_in_viewport()


def test_a_projector_shows_a_lesson_with_the_loop_and_the_weight_editor(visit):
    page = visit("?lesson=generator&step=5&display=projector", viewport=PROJECTOR)
    for part in ("#lesson", ".screen", "#weight-editor"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_one_panel_fills_the_page(visit):
    page = visit("?panels=spectrum&display=embed")
    box, stage = panel(page, "spectrum").bounding_box(), page.locator(".stage").bounding_box()
    assert box["width"] > 0.95 * stage["width"]
    assert box["height"] > 0.95 * LAPTOP["height"]


def test_the_running_system_rests_behind_an_enlarged_panel(visit):
    page = visit("?panels=playback,spectrum")
    running = panel(page, "playback")
    page.get_by_role("button", name="Full screen: Power spectrum").click()
    page.wait_for_timeout(300)
    frame, asked = running.get_attribute("data-frame"), []
    page.on("request", lambda request: asked.append(request.url))
    page.wait_for_timeout(700)
    time = running.get_attribute("data-time")
    assert (running.get_attribute("data-frame"), asked) == (frame, [])
    page.keyboard.press("Escape")
    expect(running).not_to_have_attribute("data-time", time)


def test_k_comes_back_with_n_and_a_preset_keeps_the_pin(visit):
    page = visit("?N=50&K=17&panels=weights")
    page.get_by_role("button", name="Pin").click()
    drag(page, "Size N", 0.2, 0)
    page.mouse.up()
    wait_until_complete(page)
    assert address(page)["N"] == "4"
    type_in(page, "N", "50")
    assert address(page)["K"] == "17"
    page.get_by_role("button", name="Presets").click()
    page.get_by_role("link", name="A pure tone").click()
    expect(page.locator("#pinned")).to_contain_text("N = 50 (now 100)")


def drag_across(page, area, start, end):
    box = area.bounding_box()
    for share, act in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + share * box["height"], steps=5)
        act()


def test_a_saved_picture_keeps_the_zoom_and_a_slide_is_16_to_9(visit):
    page = visit("?panels=spectrum")

    def saved_ticks():
        picture = ElementTree.parse(exported(page, "spectrum", "SVG"))
        return [float("".join(t.itertext())) for t in picture.findall(".//*[@class='xtick']")]

    assert {0, 25} <= set(saved_ticks())
    drag_across(page, panel(page, "spectrum").locator(".nsewdrag"), 0.6, 0.8)
    ticks = saved_ticks()
    assert 14 < min(ticks) < max(ticks) < 21
    slide = exported(page, "spectrum", "Slide").read_bytes()
    assert struct.unpack(">II", slide[16:24]) == (1920, 1080)


def test_a_saved_picture_keeps_the_rotation(visit):
    page = visit("?panels=portrait&view=3D")
    page.evaluate("""() => { const plain = Plotly.toImage; window.eyes = [];
        Plotly.toImage = (figure, options) => {
            if (figure.layout.scene) eyes.push({...figure.layout.scene.camera.eye});
            return plain(figure, options) } }""")
    plot = panel(page, "portrait").locator(".js-plotly-plot").first
    eye = "plot => plot._fullLayout.scene._scene.getCamera().eye"
    before = plot.evaluate(eye)
    drag_across(page, plot, 0.4, 0.6)
    exported(page, "portrait", "PNG")
    [saved] = page.evaluate("eyes")
    assert saved == pytest.approx(plot.evaluate(eye), abs=0.01)
    assert saved != pytest.approx(before, abs=0.1)


def test_no_axis_title_is_cut_off_on_a_projector(visit):
    page = visit("?sigma=0.03&display=projector", viewport=PROJECTOR)
    cut = page.locator(".xtitle, .ytitle").evaluate_all("""titles => titles.map(title => {
        const [own, sheet] = [title, title.closest('svg')].map(e => e.getBoundingClientRect());
        const spill = title.matches('.xtitle')
            ? Math.max(sheet.left - own.left, own.right - sheet.right)
            : Math.max(sheet.top - own.top, own.bottom - sheet.bottom);
        return spill > 1 ? title.textContent : '' })""")
    assert len(cut) > 15
    assert not any(cut), cut

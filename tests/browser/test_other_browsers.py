"""A short visit in Firefox and in WebKit, which is Safari's engine. Both go through WebDriver."""

import os
import subprocess
import sys
from contextlib import ExitStack

import driving
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

CONTROL = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
WATCH_FOR_FAULTS = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
console.error = (error) => faults.push(String(error));"""


def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = driving.required(os.environ.get("SGEN_FIREFOX", "firefox"), "Firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(driving.required("geckodriver", "Mozilla's geckodriver"))
    return webdriver.Firefox(options, service)


def webkit(stack):
    if sys.platform != "linux":
        pytest.skip("WebKitGTK is driven on Linux only")
    command = [driving.required("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "1440x900x24"]
    screen = stack.enter_context(driving.running(command, stdout=subprocess.PIPE))
    service = webdriver.WebKitGTKService(
        driving.required("WebKitWebDriver", "webkit2gtk-driver"),
        env=os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"},
    )
    return webdriver.WebKitGTK(service=service)


@pytest.fixture(params=[firefox, webkit])
def window(request):
    with ExitStack() as stack:
        window = stack.enter_context(request.param(stack))
        window.set_window_size(1440, 900)
        yield window


def test_a_visitor_can_watch_slide_change_the_theme_and_copy_the_link(window, site):
    def until(condition):
        WebDriverWait(window, 90, 0.1).until(
            lambda _: window.execute_script(f"return Boolean({condition})"), condition
        )

    def find(selector):
        return window.find_element("css selector", selector)

    def press_control(letter):
        ActionChains(window).key_down(CONTROL).send_keys(letter).key_up(CONTROL).perform()

    def background():
        return find("body").value_of_css_property("background-color")

    window.get(f"{site}?N=50&K=17&gain=1.5&panels=portrait,spectrum,playback")
    window.execute_script(WATCH_FOR_FAULTS)
    until(driving.COMPLETE)
    slider = find("#N-control [type=range]")
    assert "gradient" in slider.value_of_css_property("background-image")  # its track
    slider.send_keys(Keys.RIGHT)
    until("!/N=50&/.test(location.search)")
    find("#N").click()
    press_control("a")
    find("#N").send_keys("64", Keys.ENTER)
    until(f"/N=64/.test(location.search) && {driving.COMPLETE}")
    until("document.querySelector('[data-panel=spectrum] .main-svg .trace')")

    shown = find("[data-panel=playback]").get_attribute("data-time")
    until(f"document.querySelector('[data-panel=playback]').dataset.time > {shown}")

    before = background()
    find("#theme").click()
    assert background() != before

    find("[data-dialog=share]").click()
    until("document.getElementById('share-link').textContent")
    find("[data-copy=share-link]").click()
    find("#share-paste").click()
    press_control("v")
    until("/N=64/.test(document.getElementById('share-paste').value)")
    assert window.execute_script("return faults") == []

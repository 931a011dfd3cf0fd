import re

import driving
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # the machine may be busy


@pytest.fixture(scope="session")
def site():
    with driving.serving() as server:
        yield server.address


@pytest.fixture(scope="session")
def browser():
    with driving.chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    """Opens an address in a fresh visitor's browser. Any error there, or any request to another
    site, fails the test."""
    contexts, faults = [], []

    def open_page(path="", wait=True, base=site, tolerate="(?!)", before=None, **options):
        options = {"viewport": {"width": 1440, "height": 900}} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        if before:
            page.add_init_script(before)

        def note(fault):
            if not re.search(tolerate, fault):
                faults.append(fault)

        page.on("console", lambda message: message.type == "error" and note(message.text))
        page.on("pageerror", lambda error: note(str(error)))
        page.on("request", lambda r: r.url.startswith((base, "data:", "blob:")) or note(r.url))
        page.goto(base + path)
        if wait:
            driving.wait_until_complete(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults

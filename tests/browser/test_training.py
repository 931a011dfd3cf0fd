from playwright.sync_api import expect

from sgen_core.studies.specimens import henon

PATIENCE = 90_000


def test_a_series_is_learned_on_request_and_its_generator_opens_in_explore(visit):
    page = visit("analyze?example=white")
    text = "\n".join(map(repr, henon(310).tolist()))
    file = {"name": "x.txt", "mimeType": "text/plain", "buffer": text.encode()}
    page.set_input_files("input[type=file]", file)
    training, exponent = page.locator("#panel-training"), page.locator("#panel-exponent")
    expect(page.locator("#panel-portrait .note")).to_contain_text("310 samples", timeout=PATIENCE)
    expect(exponent).to_be_hidden()
    training.get_by_role("button", name="Train a generator").click()
    expect(exponent.locator(".note")).to_contain_text("is chaotic", timeout=PATIENCE)
    training.get_by_role("button", name="Open the trained generator").click()
    expect(page.locator("[data-panel=lyapunov] table")).to_contain_text("chaotic", timeout=PATIENCE)

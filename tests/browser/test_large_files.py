import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("path", "limit"), [("analyze", "50 MB"), ("sweeps", "30 MB")])
def test_a_file_too_large_for_the_server_is_refused_before_it_is_sent(visit, tmp_path, path, limit):
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(60 * 2**20)
    page = visit(path, wait=False)
    page.wait_for_selector("[data-source]:not([data-source=''])")
    page.set_input_files("[type=file]", large)
    expect(page.get_by_role("alert")).to_contain_text(limit, timeout=30_000)

import re

import driving
from playwright.sync_api import expect


def test_a_reading_is_scanned_fitted_exported_and_a_point_opened(visit):
    page = visit("?N=50&K=17&phi=0.123&gain=1.5&sigma=0.03&panels=broadening")
    page.get_by_role("button", name="Scan this: Before noise").click()
    scan = driving.panel(page, "scan")
    expect(scan.get_by_label("against")).to_be_focused()
    scan.get_by_label("Law").select_option("power")
    expect(page).to_have_url(re.compile("scan=N.*fit=power"))
    driving.wait_until_complete(page)
    expect(scan).to_contain_text(re.compile(r"Exponent b\s*−0\.(4[5-9]|5[0-4])\d* ± 0\.0"))

    assert 'study = "width"' in driving.exported(page, "scan", "Study file").read_text("utf-8")
    box = scan.locator(".plot").first.locator(".point").last.bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    expect(page).to_have_url(re.compile("N=2000&K=680&.*fit=power"))

import pytest

from sgen_core.service import uploads as analysis


def test_an_upload_belongs_to_its_browser_and_expires(monkeypatch):
    ticket = analysis.receive("mine", b"1\n5\n2\n").ticket
    assert analysis.is_owner("mine", ticket)
    assert not analysis.is_owner("yours", ticket)
    assert analysis.survey(analysis.upload(ticket, 1), analysis.Settings()).samples == 3

    monkeypatch.setattr(analysis, "UPLOAD_MINUTES", 1e-12)
    with pytest.raises(ValueError, match="expired"):
        analysis.upload(analysis.receive("mine", b"1\n5\n2\n").ticket, 1)

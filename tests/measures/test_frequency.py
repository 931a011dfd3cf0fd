import sgen_core as sg


def test_chaos_with_a_flat_spectrum_has_no_frequency():
    reading = sg.measure(sg.from_link("arch=random-network&N=100&gain=3"), "frequency")
    assert reading.value is None
    assert "no line" in reading.reason
    assert not reading.view().readings

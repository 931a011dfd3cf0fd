import pytest

import sgen_core as sg
from sgen_core.scans.onset import design, predicted_curve


@pytest.mark.parametrize(
    "link",
    [
        "sigma=0.3",
        "N=200&K=37&phi=0.1&rule=parallel",
        "arch=committee",
        "arch=random-perceptron",
        "N=40&K=0",
    ],
)
def test_the_orbit_appears_at_onset_with_the_predicted_size(link):
    model = sg.from_link(link).replace(sigma=0)
    below, *above = sg.scan(model, "gain", [0.9, 1.1, 1.4], "peak", effort="quick").readings
    gains, peaks = predicted_curve(model, 1.4)
    assert below.value < 1e-6
    assert below.predicted == peaks[0] == 0
    for gain, reading in zip([1.1, 1.4], above, strict=True):
        assert reading.value == pytest.approx(peaks[abs(gains - gain).argmin()], rel=0.06)


def test_weights_with_no_onset_are_refused():
    with pytest.raises(sg.ParameterError, match="onset"):
        design(sg.from_link("N=20&K=3&R=0&beta=0.1"))

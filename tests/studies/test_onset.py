import pytest

import sgen_core as sg
from sgen_core.studies.onset import onset_study, predicted_peak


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
    model = sg.from_link(link)
    below, *above = onset_study(model, [0.9, 1.1, 1.4]).run()
    assert below.peak < 1e-6
    assert predicted_peak(model, 0.9) == 0
    for size in above:
        assert size.peak == pytest.approx(predicted_peak(model, size.model.gain), rel=0.06)


def test_weights_with_no_onset_are_refused():
    with pytest.raises(sg.ParameterError, match="onset"):
        onset_study(sg.from_link("N=20&K=3&R=0&beta=0.1"), [1.5])

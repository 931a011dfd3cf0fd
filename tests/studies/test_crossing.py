import numpy as np
import pytest

import sgen_core as sg
from sgen_core.studies.crossing import crossing
from sgen_core.studies.passages import rival_modes

MODEL = rival_modes(100, 0.04, 0.1, "gaussian", 1)


def test_amplitudes_are_those_of_the_series_own_fourier_transform():
    path = crossing(MODEL, 2, 10**7)
    series = sg.simulate(MODEL, path.time[-1], transient=0, trial=2).series
    windows = [series[int(t) - MODEL.N : int(t)] for t in path.time[1:]]
    expected = MODEL.beta * abs(np.fft.fft(windows))[:, MODEL.K].T
    np.testing.assert_allclose(path.amplitudes[:, 1:], expected, atol=1e-9)


def test_it_goes_from_one_well_to_the_other_and_not_before_the_trials_first_passage():
    well = sg.predict(MODEL).modes[0].amplitude
    for trial, first_passage in enumerate(sg.escape_times(MODEL, 12).times):
        path = crossing(MODEL, trial, 10**7)
        lead = path.passage[0] - path.passage[1]
        assert lead[0] > 0.8 * well > abs(lead[1:-1]).max()
        assert lead[-1] < -0.8 * well
        assert first_passage < path.arrived < path.time[-1]


def test_a_deep_well_is_not_left_within_the_limit():
    deep = MODEL.replace(gain=1.5)
    path = crossing(deep, 0, 200_000)
    assert (path.passage, path.arrived) == (None, None)
    assert path.resting == pytest.approx(sg.predict(deep).modes[0].amplitude, rel=0.02)

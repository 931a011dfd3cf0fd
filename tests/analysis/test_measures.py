import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

import sgen_core as sg
from sgen_core.analysis.loop import Loop, NoLoopError
from sgen_core.analysis.survival import WaitingTimes

rng = np.random.default_rng(1)


@pytest.mark.parametrize("segment", [64, 250])
def test_spectrum_is_welchs(segment):
    x = rng.normal(size=1000)
    frequency, power = signal.welch(x, nperseg=segment, detrend=False)
    found = sg.power_spectrum(x, segment)
    np.testing.assert_allclose(found.frequency, frequency)
    np.testing.assert_allclose(found.power, power)


@given(st.floats(0.02, 0.48), st.floats(0, 6))
def test_a_line_is_found_between_bins(frequency, phase):
    x = np.cos(2 * np.pi * frequency * np.arange(1024) + phase)
    assert sg.power_spectrum(x).peak() == pytest.approx(frequency, abs=1e-3 / 1024)


@pytest.mark.parametrize("turn", [0.3819660113, 7 / 40], ids=["dense", "locked"])
def test_offset_from_a_circle_is_the_difference_of_radii(turn):
    clean = 2 * np.exp(2j * np.pi * turn * np.arange(8000))
    radius = rng.uniform(1.7, 2.3, 999)
    points = radius * np.exp(2j * np.pi * rng.random(999))
    offsets = Loop.through(clean.real, clean.imag).offsets(points.real, points.imag)
    np.testing.assert_allclose(offsets, radius - 2, atol=2e-5)


@pytest.mark.parametrize(
    ("shape", "x"),
    [("point", np.ones(99)), ("cycle", np.arange(99.0) % 3), ("area", rng.random(999))],
)
def test_what_is_not_a_loop_is_named(shape, x):
    with pytest.raises(NoLoopError, match=shape):
        Loop.through(x[1:], x[:-1])


def test_waiting_time_errors_match_the_scatter_of_a_censored_exponential():
    samples = 500 + rng.exponential(1000, (400, 400)).astype(int)
    waits = [WaitingTimes(np.minimum(times, 2500), times > 2500) for times in samples]
    for estimates, truth in [
        ([w.median for w in waits], 500 + 1000 * np.log(2)),
        ([w.tail.time for w in waits], 1000),
        ([WaitingTimes(times, times < 0).mean for times in samples], 1500),
    ]:
        scores = [(estimate.value - truth) / estimate.error for estimate in estimates]
        assert abs(np.mean(scores)) < 0.25
        assert np.std(scores) == pytest.approx(1, abs=0.2)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

import sgen_core as sg
from sgen_core.analysis.loop import Loop, refined
from sgen_core.analysis.recurrence import Shape, in_order_of_phase, recurrence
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


def test_a_series_mean_is_not_its_strongest_line():
    x = 50 + np.cos(2 * np.pi * 0.136 * np.arange(1000)) + rng.normal(size=1000)
    assert sg.power_spectrum(x).peak() == pytest.approx(0.136, abs=1e-3)
    assert sg.power_spectrum(x, 100).peak() == pytest.approx(0.136, abs=3e-3)
    assert sg.power_spectrum(np.full(64, 0.3)).peak() == 0


@given(st.floats(0.02, 0.2) | st.sampled_from([7 / 40, 1 / 9 + 1e-7]))
def test_the_loop_of_a_sinusoid_is_its_ellipse_however_its_points_fall(turn):
    x = np.cos(2 * np.pi * turn * np.arange(8192))
    found = recurrence(x)
    assert found.shape in (Shape.LOOP, Shape.CYCLE)
    now, before = refined(in_order_of_phase(x, found), 4096)
    loop, step = Loop.through(now + 1j * before), 2 * np.pi * turn
    phase, offsets = rng.uniform(0, 2 * np.pi, 500), rng.uniform(-1e-3, 1e-3, 500)
    along = np.sin(phase) + 1j * np.sin(phase - step)
    points = np.cos(phase) + 1j * np.cos(phase - step) + 1j * offsets * along / abs(along)
    np.testing.assert_allclose(loop.offsets(points.real, points.imag), offsets, atol=2e-7)


@pytest.mark.parametrize(
    ("shape", "lag", "x"),
    [
        (Shape.REST, 0, 0.5 ** np.arange(999)),
        (Shape.CYCLE, 1, np.ones(99)),
        (Shape.CYCLE, 3, np.arange(99.0) % 3),
        (Shape.TANGLE, None, rng.normal(size=999)),
        (Shape.TANGLE, None, np.cos(np.outer(np.arange(30_000), [1, 2**0.5])).sum(axis=1)),
    ],
)
def test_what_is_not_a_loop_is_named(shape, lag, x):
    assert recurrence(x).shape is shape
    assert lag in (None, recurrence(x).lag)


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

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sgen_core as sg
from sgen_core.studies.matching import match_generator
from sgen_core.studies.specimens import coloured_noise, generated, henon, lorenz

TORUS = "arch=two-layer&N=200&K=53,17&phi=0.31,0.1352&out=1,0.7&gain=1.6&sigma=0.02"


def lines_of(model):
    """Frequency, height and field of each oscillation, by theory and not by the fit."""
    modes = sg.predict(model, finite_size=True).survivors
    return np.array(sorted((m.frequency, m.weight, m.amplitude) for m in modes))


def assert_recovered(hidden, match, scale=1):
    truth, found = lines_of(hidden), lines_of(match.model)
    assert found[:, 0] == pytest.approx(truth[:, 0], abs=2e-4)
    peaks = [lines[:, 1] * np.tanh(lines[:, 2]) for lines in (found, truth)]
    assert match.scale * peaks[0] == pytest.approx(scale * peaks[1], rel=0.04)
    assert match.scale * match.model.sigma == pytest.approx(scale * hidden.sigma, rel=0.08)
    assert match.spectrum_misfit < 0.05


@settings(max_examples=25)
@given(
    K=st.integers(5, 20),
    phi=st.floats(0.1, 0.4),
    gain=st.floats(1.2, 3),
    sigma=st.floats(0.01, 0.1),
    N=st.sampled_from([None, 77, 1000]),
)
def test_a_hidden_perceptron_is_recovered_at_any_size(K, phi, gain, sigma, N):
    hidden = sg.Perceptron(N=90, K=K, phi=phi, gain=gain, sigma=sigma, seed=9)
    series = sg.simulate(hidden, 20_000).series
    match = match_generator(40 * series - 7, N)
    assert_recovered(hidden, match, scale=40)
    assert match.offset == pytest.approx(40 * series.mean() - 7)
    assert N in (None, match.model.N)


@pytest.mark.parametrize(
    "link", [TORUS, "arch=committee&N=500&K=73,191,131&phi=0.2235,0.3524,0.4244&gain=2&sigma=0.05"]
)
def test_hidden_units_are_counted_and_recovered(link):
    match = match_generator(generated(link, 20_000))
    assert_recovered(sg.from_link(link), match)
    assert "reproduces this series" in match.reason
    assert sg.from_link(sg.to_link(match.model)) == match.model


def test_sines_are_reproduced_by_a_run_of_the_link():
    t = np.arange(10_000)
    match = match_generator(3 * np.sin(0.3 * t) + np.sin(0.71 * t))
    run = match.scale * sg.simulate(match.model, len(t)).series
    amplitudes = [2 * abs(np.mean(run * np.exp(1j * w * t))) for w in (0.3, 0.71)]
    assert amplitudes == pytest.approx([3, 1], rel=0.02)


def test_a_wave_of_another_shape_has_a_misfit():
    t = np.arange(10_000)
    match = match_generator(np.sin(0.3 * t) + 0.4 * np.sin(0.6 * t))
    assert match.portrait_misfit > 0.1
    assert "not the portrait" in match.reason


@pytest.mark.parametrize(
    "x", [henon(5000), lorenz(20_000), coloured_noise(5000), coloured_noise(5000, exponent=0)]
)
def test_chaos_and_noise_do_not_fit(x):
    match = match_generator(x)
    assert match.model is None
    assert "does not fit" in match.reason

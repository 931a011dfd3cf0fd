import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from scipy import stats

import sgen_core as sg
from sgen_core.dynamics import elementary, lanes, noise
from sgen_core.simd import WIDTH, load, store

modes = st.lists(
    st.tuples(st.integers(0, 90), st.floats(-1, 1), st.floats(0.1, 1), st.floats(-1, 1)),
    min_size=1,
    max_size=4,
)
sizes, kinds = st.integers(2, 70), st.sampled_from(["gaussian", "uniform"])


def literal_noise(model, count, trial=0):
    key = noise.trial_keys(model.seed, range(trial + 1))[trial]
    return literal.noise(key, count, model.sigma, model.noise)


def test_elementary_functions_match_libm():
    for x in np.r_[np.linspace(-25, 25, 2001), np.geomspace(1e-300, 1, 50), 1e300]:
        assert elementary.tanh(x) == pytest.approx(np.tanh(x), rel=2e-15, abs=0)
        assert elementary.lone_tanh(x) == pytest.approx(np.tanh(x), rel=2e-15, abs=0)
        assert abs(elementary.tanh(x)) <= 1
    for x in np.geomspace(2.0**-53, 1 - 2.0**-53, 1001):
        assert elementary.log(x) == pytest.approx(np.log(x), rel=1e-15, abs=0)
    for x in np.linspace(-0.5, 0.5, 1001):
        assert abs(complex(*elementary.unit_circle(x)) - np.exp(2j * np.pi * x)) < 2e-15


def test_the_short_tanh_of_a_pack_matches_libm():
    @njit
    def in_packs(x):
        for row in range(len(x) // WIDTH):
            store(x, row, elementary.tanh_if_all_small(load(x, row)))
        return x

    x = np.linspace(-2, 2, 99 * WIDTH)
    np.testing.assert_allclose(in_packs(x.copy()), np.tanh(x), rtol=1e-15)


@given(st.integers(0, 2**64 - 1), st.integers(0, 99), st.integers(0, 300), kinds)
def test_noise_is_splitmix_and_box_muller_from_any_position(key, position, count, kind):
    drawn = noise.draw(sg.Perceptron(K=1, sigma=0.3, noise=kind), np.uint64(key), position, count)
    expected = literal.noise(key, position + count, 0.3, kind)[position:]
    np.testing.assert_allclose(drawn, expected, atol=1e-14)


@pytest.mark.parametrize(
    ("kind", "law"), [("gaussian", stats.norm()), ("uniform", stats.uniform(-(3**0.5), 12**0.5))]
)
def test_noise_has_its_distribution_and_no_memory(kind, law):
    model, n = sg.Perceptron(K=1, sigma=1, noise=kind), 4_000_000
    x, other = (noise.draw(model, key, 0, n) for key in noise.trial_keys(1, range(2)))
    edges = law.ppf(np.r_[0, 1e-5, 1e-4, 1e-3, 0.01:0.995:0.01, 0.999, 0.9999, 0.99999, 1])
    assert stats.chisquare(np.histogram(x, edges)[0], n * np.diff(law.cdf(edges))).pvalue > 1e-3
    for a, b in [(x, other), (x[1:], x[:-1]), (x[2:], x[:-2]), (x[1:] ** 2, x[:-1] ** 2)]:
        assert abs(np.corrcoef(a, b)[0, 1]) < 4 / n**0.5


@given(sizes, modes, kinds, st.sampled_from([sg.Perceptron, sg.Committee, sg.TwoLayer]))
def test_mode_kernel_matches_the_literal_loop(N, modes, kind, architecture):
    K, phi, R, out = zip(*modes, strict=True)
    extra = {"out": out} if architecture is sg.TwoLayer else {}
    model = architecture(N=N, K=K, phi=phi, R=R, beta=1.5 / N, sigma=0.1, noise=kind, **extra)
    J = np.array([literal.mode(N, *mode[:3]) for mode in modes])
    J = J.sum(axis=0) if architecture is sg.Perceptron else J
    past = np.random.default_rng(N).uniform(-1, 1, N)
    run = sg.simulate(model, 700, transient=0, initial=past)
    series, output = literal.generate(
        J, model.beta, past, literal_noise(model, 700), extra.get("out")
    )
    np.testing.assert_allclose(sg.weights(model), J, atol=1e-11)
    np.testing.assert_allclose(run.series, series, atol=1e-9)
    np.testing.assert_allclose(run.output, output, atol=1e-9)


@given(sizes, st.integers(0, 99), st.booleans())
def test_dense_kernel_matches_the_literal_loop(N, seed, custom):
    model = sg.RandomPerceptron(N=N, beta=0.1, sigma=0.05, seed=seed)
    J, past = sg.weights(model), np.linspace(-1, 1, N)
    model = sg.CustomPerceptron(J=J, beta=0.1, sigma=0.05, seed=seed) if custom else model
    expected, _ = literal.generate(J, 0.1, past, literal_noise(model, 200, trial=3))
    run = sg.simulate(model, 200, transient=0, initial=past, trial=3)
    np.testing.assert_allclose(run.series, expected, atol=1e-10)


@given(sizes, modes, st.booleans())
def test_parallel_rule_matches_the_literal_sweep(N, modes, dense):
    K, phi, R, _ = zip(*modes, strict=True)
    W = sum(literal.mode(N, *mode[:3]) for mode in modes)
    shared = {"beta": 2 / N, "sigma": 0.1, "rule": "parallel"}
    model = sg.Perceptron(N=N, K=K, phi=phi, R=R, **shared)
    model = sg.CustomPerceptron(J=W, **shared) if dense else model
    state, kicks = np.cos(np.arange(N + 1) ** 2), literal_noise(model, 12 * (N + 1)).reshape(12, -1)
    run = sg.simulate(model, 12, transient=0, initial=state)
    expected = literal.sweep(literal.ring(W), model.beta, state, kicks, parallel=True)
    np.testing.assert_allclose(sg.weights(model), literal.ring(W), atol=1e-11)
    np.testing.assert_allclose(run.series, expected, atol=1e-9)
    np.testing.assert_allclose(run.series - run.output, kicks, atol=1e-14)


def test_long_run_stays_with_the_literal_loop_across_chunks():
    model = sg.from_link("N=50&K=17&phi=0.123&beta=1/17&sigma=0.0577&noise=uniform")
    past = np.linspace(-1, 1, 50)
    expected, _ = literal.generate(sg.weights(model), 1 / 17, past, literal_noise(model, 70_001))
    run = sg.simulate(model, 70_000, transient=1, initial=past)
    np.testing.assert_allclose(run.series, expected[1:], atol=1e-9)


def test_a_decaying_orbit_leaves_no_rounding_behind():
    run = sg.simulate(sg.Perceptron(N=50, K=17, phi=0.1, gain=0.5), 10, transient=10_000)
    assert abs(run.series).max() < 1e-80


@pytest.mark.parametrize(("N", "architecture"), [(21, sg.Perceptron), (30, sg.Committee)])
def test_lanes_match_the_literal_loop(N, architecture):
    model = architecture(N=N, K=(3, 8), phi=(0.1, -0.2), gain=1.4, sigma=0.1)
    past = np.cos(np.arange(N))
    sums = lanes.fourier_sums(model, model.line, past, range(2, 40), readings=3)
    for trial in (2, 33, 39):
        kicks = literal_noise(model, 6 * N, trial)
        series, _ = literal.generate(sg.weights(model), model.beta, past, kicks)
        expected = np.fft.fft(series.reshape(6, N)[1::2])[:, [3, 8]]
        np.testing.assert_allclose(sums[trial - 2], expected, atol=1e-9)


@pytest.mark.parametrize(("N", "K"), [(31, (4, 9)), (40, (5, 12, 17))])
def test_escape_step_matches_a_literal_loop_and_fft(N, K):
    model = sg.Perceptron(N=N, K=K, gain=1.05, sigma=0.15)
    times = sg.escape_times(model, trials=70).times
    A = sg.predict(model).modes[0].amplitude
    past = np.tanh(A * np.cos(2 * np.pi * K[0] * np.arange(N) / N))
    for trial in (0, 1, 35, 69):
        kicks = literal_noise(model, times[trial], trial)
        series, _ = literal.generate(sg.weights(model), model.beta, past, kicks)
        windows = np.lib.stride_tricks.sliding_window_view(np.r_[past, series], N)
        power = abs(np.fft.fft(windows)[:, K])
        assert np.flatnonzero(power[:, 1:].max(axis=1) >= power[:, 0]).tolist() == [times[trial]]

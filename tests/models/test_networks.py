import tracemalloc

import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgen_core as sg
from sgen_core.dynamics import noise
from sgen_core.models import draws
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.dense_network import CustomNetwork, RandomNetwork
from sgen_core.models.network import Network, RowModeNetwork, ToeplitzNetwork
from sgen_core.theory.mode import row_amplitudes

NETWORKS = [arch for arch in ARCHITECTURES if sg.from_link(f"arch={arch}").is_ring]
rules = st.sampled_from(["sequential", "parallel"])


def literal_row(N, i, K, phi, R):
    """Eq 13."""
    D = (np.arange(N + 1) - i) % (N + 1)
    return np.where(D, R * np.cos(2 * np.pi * K * D / N + np.pi * phi), 0)


def row_modes(model):
    """R e^{iπφ} of each row at each wave number, read from the matrix by an FFT."""
    rows = np.array([np.roll(row, -i)[1:] for i, row in enumerate(sg.weights(model))])
    return 2 / model.N * np.fft.rfft(np.roll(rows, 1, axis=1))


def assert_sweeps_as_written(model, J, sweeps=3):
    size = model.N + 1
    key, state = noise.trial_keys(model.seed, range(1))[0], np.cos(np.arange(size) ** 2)
    kicks = literal.noise(key, sweeps * size, model.sigma, model.noise).reshape(sweeps, size)
    expected = literal.sweep(J, model.beta, state, kicks, model.rule == "parallel")
    run = sg.simulate(model, sweeps, transient=0, initial=state)
    np.testing.assert_allclose(run.series, expected, atol=1e-9)
    np.testing.assert_allclose(run.output, expected - kicks, atol=1e-9)


@pytest.mark.parametrize("arch", NETWORKS)
@pytest.mark.parametrize("rule", ["sequential", "parallel"])
@pytest.mark.parametrize("sigma", [0, 0.1])
def test_every_architecture_matches_the_literal_sweep(arch, rule, sigma):
    model = sg.from_link(f"arch={arch}").replace(rule=rule, sigma=sigma)
    assert_sweeps_as_written(model, sg.weights(model))
    assert sg.from_link(sg.to_link(model)) == model
    assert not np.diag(sg.weights(model)).any()


@given(st.integers(2, 90), st.integers(1, 40), st.integers(1, 70), rules, st.integers(0, 99))
def test_any_prototypes_and_modes_match_the_literal_sweep(N, alpha, gamma, rule, seed):
    shape = {"alpha": alpha, "gamma": gamma, "R_spread": 0.5, "phi_spread": 0.3}
    model = Network(N=N, **shape, beta=1 / N / gamma**0.5, sigma=0.05, rule=rule, seed=seed)
    assert_sweeps_as_written(model, sg.weights(model))


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_any_matrix_matches_the_literal_sweep(rule):
    J = np.random.default_rng(1).normal(size=(13, 13))
    model = CustomNetwork(J=J, beta=0.4, sigma=0.1, rule=rule)
    assert_sweeps_as_written(model, J)
    assert model.replace(beta=1).N == 12
    assert model != CustomNetwork(J=-J, beta=0.4, sigma=0.1, rule=rule)


def test_listed_prototypes_are_eq_14():
    model = sg.from_link("arch=network&N=60&K=7,19&phi=0.4,-0.1&R=0.5,1&beta=0.1")
    kinds = [model.prototype(i) for i in range(61)]
    listed = [(7, 0.4, 0.5), (19, -0.1, 1)]
    expected = [literal_row(60, i, *listed[kind]) for i, kind in enumerate(kinds)]
    np.testing.assert_allclose(sg.weights(model), expected, atol=1e-12)
    assert sorted(np.bincount(kinds)) == [30, 31]


def test_spreads_fill_their_ranges():
    link = "arch=row-phases&N=400&K=7&phi=0.2&R=2&R_spread=0.5&phi_spread=0.1"
    modes = row_modes(sg.from_link(link))
    R, phi = abs(modes[:, 7]), np.angle(modes[:, 7]) / np.pi
    np.testing.assert_allclose([R.min(), R.max()], [1, 3], atol=0.05)
    np.testing.assert_allclose([phi.min(), phi.max()], [0.1, 0.3], atol=0.005)
    assert abs(np.corrcoef(R, phi)[0, 1]) < 0.15
    assert abs(np.delete(modes, 7, axis=1)).max() < 1e-12


@pytest.mark.parametrize(("phases", "spread"), [("by-row", 0.5), ("wide", 1), ("shared", 0)])
def test_rows_share_their_modes_and_draw_phases_as_told(phases, spread):
    modes = row_modes(RowModeNetwork(N=300, K=7, gamma=12, phases=phases))
    used = modes[:, abs(modes).max(axis=0) > 1e-9]
    np.testing.assert_allclose(abs(used), np.ones((301, 12)))
    np.testing.assert_allclose(np.ptp(np.angle(used) / np.pi, axis=0), 2 * spread, atol=0.06)


def test_toeplitz_network_is_the_perceptron_under_the_index_map():
    N, state = 50, np.cos(np.arange(51) ** 2)
    network = ToeplitzNetwork(N=N, K=(3, 17), phi=(0.2, -0.4), R=(1, 0.8), beta=0.07)
    generator = sg.Perceptron(N=N, K=(3, 17), phi=(-0.2, 0.4), R=(1, 0.8), beta=0.07)
    np.testing.assert_allclose(sg.weights(network), literal.ring(sg.weights(generator)), atol=1e-12)
    sweeps = sg.simulate(network, 200, transient=0, initial=state).series
    steps = sg.simulate(generator, 200 * (N + 1), transient=0, initial=state[N - 1 :: -1]).series
    np.testing.assert_allclose(sweeps[:, ::-1].ravel(), steps, atol=1e-10)


@given(st.integers(1, 6), st.integers(1, 6), st.sampled_from(["by-row", "shared"]), rules)
def test_one_more_mode_keeps_the_rest_and_the_gain(alpha, gamma, phases, rule):
    shape = {"alpha": alpha, "gamma": gamma, "phases": phases, "R_spread": 0.2}
    model = Network(N=200, K=23, phi=0.3, **shape, gain=2, rule=rule)
    before = row_modes(model)
    deeper, wider = model.changed("gamma", gamma + 1), model.changed("alpha", alpha + 1)
    assert deeper.gain == wider.gain == 2
    assert ((abs(row_modes(deeper) - before) > 1e-9).sum(axis=1) == 1).all()
    moved = abs(row_modes(wider) - before).max(axis=1) > 1e-9
    assert moved.sum() == 201 // (alpha + 1)
    assert {wider.prototype(i) for i in np.flatnonzero(moved)} == {alpha}
    assert len(set(wider.wiring.K)) == (alpha + 1) * gamma


@given(st.integers(3, 300), st.integers(1, 400), st.integers(0, 99))
def test_draws_are_balanced_and_distinct(N, count, seed):
    assert np.ptp(np.bincount(draws.prototypes_of_rows(seed, N, count), minlength=count)) <= 1
    for shape in [(count, 1), (1, count)]:
        K = draws.wave_numbers(seed, N, (1,), *shape).ravel()
        assert len(set(K)) == min(count, (N - 1) // 2)
        assert 0 < K.min() <= K.max() < N / 2


def test_alpha_counts_the_list_until_it_is_set():
    model = Network(N=100, K=(7, 19))
    assert (model.alpha, model.replace(K=(7, 19, 31), phi=0, R=1).alpha) == (2, 3)
    assert model.changed("alpha", 1).changed("alpha", 2) == model.replace(gain=model.gain)
    assert model.changed("alpha", 5).resized(200).alpha == 5


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
@pytest.mark.parametrize("arch", ["toeplitz", "row-amplitudes", "row-phases", "network"])
def test_rest_gives_way_at_the_predicted_onset(arch, rule):
    model = sg.from_link(f"arch={arch}").resized(500).replace(rule=rule)
    below, above = (model.replace(gain=gain) for gain in (0.95, 1.05))
    assert abs(sg.simulate(below, 1, transient=600).series).max() < 1e-6
    assert abs(sg.simulate(above, 1, transient=600).series).max() > 0.1


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_each_unit_has_its_predicted_frequency_and_amplitude(rule):
    model = Network(N=2000, K=(123, 489), phi=(0.2, 0.1), R_spread=0.5, gain=1.8, rule=rule)
    output = sg.simulate(model, 1024, units=range(12)).output
    for unit, x in enumerate(output.T):
        (mode,) = sg.predict(model, unit=unit).survivors
        assert sg.power_spectrum(x).peak() == pytest.approx(mode.frequency, abs=0.002)
        assert np.sqrt(2 * np.mean(np.arctanh(x) ** 2)) == pytest.approx(mode.amplitude, rel=0.05)


def test_row_amplitudes_solve_eq_6_without_its_half():
    model = sg.from_link("arch=row-amplitudes&N=400&K=7&R_spread=0.9&gain=2")
    A, R = row_amplitudes(model, sg.predict(model, False).modes[0]), abs(row_modes(model)[:, 7])
    cosine = np.cos(np.linspace(0, 2 * np.pi, 400, endpoint=False))
    f1 = (np.tanh(np.outer(A, cosine)) * cosine).mean(axis=1)
    np.testing.assert_allclose(A, model.beta * R * f1.sum(), rtol=1e-3)


def test_random_weights_have_variance_one_over_N():
    model = RandomNetwork(N=400, gain=1.5)
    assert (model.beta, model.resized(100).beta) == (1.5, 1.5)
    assert sg.weights(model).var() * 400 == pytest.approx(1, abs=0.02)


def test_a_large_network_needs_memory_in_proportion_to_N():
    sg.simulate(Network(N=10, K=(1, 3)), 1)
    tracemalloc.start()
    model = Network(N=100_000, K=(2300, 8900), phi=(0.4, 0.1), gain=2)
    run = sg.simulate(model, 60, transient=20, units=[0, 5])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.series.shape == (60, 2)
    assert abs(run.series).max() > 0.5
    assert peak < 300 * model.N


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: RandomNetwork(N=100_000), "N must be at most 5,000"),
        (lambda: sg.weights(Network(N=100_000)), "N must be at most 5,000"),
        (lambda: Network(alpha=1000, gamma=1000), "gamma times alpha"),
        (lambda: Network(N=10**6, gamma=1000), "gamma times N"),
        (lambda: Network(K=(1, 2), phi=(0, 0, 0)), "phi must have one value"),
        (lambda: sg.from_link("arch=row-phases&K=3,4"), "K must be one wave number"),
        (lambda: CustomNetwork(J=np.ones((3, 4)), beta=1), "J must be a square"),
        (lambda: CustomNetwork(J=np.full((3, 3), np.nan), beta=1), "J must hold finite"),
        (lambda: CustomNetwork(J=np.eye(3)), "give beta"),
        (lambda: RandomNetwork().changed("alpha", 2), "alpha is not a parameter"),
    ],
)
def test_what_cannot_be_built_is_refused_by_name(attempt, message):
    with pytest.raises(sg.ParameterError, match=message):
        attempt()

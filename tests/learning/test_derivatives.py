"""The kernels of training, against the formulas written out and against finite differences."""

from functools import partial

import numpy as np
import pytest

from sgen_core.learning.descent import descend
from sgen_core.learning.losses import OneStep, tracked
from sgen_core.learning.net import Net
from sgen_core.learning.tracking import NOISELESS, track


def random_net(window, hidden, seed):
    return Net(np.random.default_rng(seed).normal(size=(window + 2, hidden)) / 2, 0.1)


def output(net, newest_first):
    return net.offset + net.layer[-1] @ np.tanh(newest_first @ net.layer[:-2] + net.layer[-2])


def jacobian(function, at):
    steps = 1e-6 * np.eye(len(at))
    return np.transpose([(function(at + step) - function(at - step)) / 2e-6 for step in steps])


def shifted(net, state):
    return np.r_[output(net, state), state[:-1]]


@pytest.mark.parametrize(("window", "hidden"), [(2, 3), (5, 19)])
def test_the_closed_loop_and_its_tangent_are_the_formula_s(window, hidden):
    net, state = random_net(window, hidden, 1), np.linspace(-1, 1, window)
    run = net.continued(state[None], 12)
    growth, tangent = net.growth(state[None], run), np.cos(np.arange(window) ** 2)
    for value in run[0]:
        tangent, state = jacobian(partial(shifted, net), state) @ tangent, shifted(net, state)
        assert value == pytest.approx(state[0], abs=1e-10)
    assert growth.sum() == pytest.approx(np.log(np.linalg.norm(tangent)), abs=1e-5)


@pytest.mark.parametrize("doubt", [0.01, 3])
def test_the_filter_is_kalman_s(doubt):
    net, series = random_net(4, 5, 2), np.random.default_rng(3).normal(size=40)
    found = track(net, series, doubt)
    state, covariance = series[3::-1], np.eye(4)
    for t, seen in enumerate(series[4:]):
        F, state = jacobian(partial(shifted, net), state), shifted(net, state)
        covariance = F @ covariance @ F.T + np.diag([doubt, 0, 0, 0])
        assert found.predicted[t] == pytest.approx(state[0], abs=1e-6)
        assert found.spread[t] ** 2 == pytest.approx(covariance[0, 0] + 1, rel=1e-6)
        gain = covariance[0] / (covariance[0, 0] + 1)
        state, covariance = (
            state + gain * (seen - state[0]),
            covariance - np.outer(gain, covariance[0]),
        )
    assert np.allclose(found.states[-1], state, atol=1e-6)


def test_a_noiseless_series_is_its_own_state():
    series = np.random.default_rng(3).normal(size=40)
    assert np.allclose(track(random_net(4, 5, 2), series, NOISELESS).states[-1], series[:-5:-1])


@pytest.mark.parametrize("seed", range(3))
def test_each_loss_has_the_derivatives_of_its_misses(seed):
    random = np.random.default_rng(seed)
    series, basis, net = (
        random.normal(size=60),
        random.normal(size=(6, 3)) / 2,
        random_net(3, 4, seed),
    )
    for slope in OneStep(series, basis, 2, 0.02, random)(net), tracked(series, basis, 0.1, 1, net):
        assert np.allclose(slope.misses_of(net), slope.misses)
        differences = jacobian(
            lambda step, of=slope.misses_of: of(net.moved(step)), 0 * net.weights
        )
        assert np.allclose(-differences, slope.jacobian, atol=1e-6)


def test_the_filter_undoes_the_flattening_that_noise_causes():
    """x(t) = 2 cos ω x(t − 1) − x(t − 2), which least squares on noisy windows shrinks."""
    random, basis = np.random.default_rng(1), np.eye(2)
    series = np.sqrt(2) * np.sin(0.9 * np.arange(1500)) + 0.25 * random.normal(size=1500)
    net = Net.empty(2).grown(2, series.reshape(-1, 2), random)
    plain, _ = descend(OneStep(series, basis, 0, 0, random), net, 1, 30)
    filtered = plain
    for doubt in (0.3, 0.03, 0.003):
        filtered, _ = descend(partial(tracked, series, basis, doubt, 1), filtered, 1, 15)
    clean = np.sqrt(2) * np.sin(0.9 * np.arange(100))
    flattened, restored = (
        np.std(track(one, clean, NOISELESS).predicted - clean[2:]) for one in (plain, filtered)
    )
    assert flattened > 0.06
    assert restored < flattened / 2

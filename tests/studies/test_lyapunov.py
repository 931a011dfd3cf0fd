import math

import literal
import numpy as np
import pytest

import sgen_core as sg
from sgen_core.analysis import signals
from sgen_core.dynamics.tangent import carrier, lap_samples
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.dense_network import CustomNetwork, RandomNetwork
from sgen_core.models.network import Network
from sgen_core.studies.exponents import Motion, lyapunov
from sgen_core.studies.growth import follow

TWO_PROTOTYPES = "arch=network&N=500&K=23,89&phi=0.4,0.1"
EVERY_KIND = [(arch, rule) for arch, kind in ARCHITECTURES.items() for rule in kind.rules]
EVERY_KIND.remove(("trained", "sequential"))  # its biases have their twin in test_neuron.py


def literal_lap(model, state):
    J, size = sg.weights(model), model.N + 1
    if model.is_ring:
        return literal.sweep(J, model.beta, state, np.zeros((1, size)), model.rule == "parallel")[0]
    return literal.generate(J, model.beta, state, np.zeros(size), getattr(model, "out", None))[0][
        1:
    ]


def twin_growth(model, state, direction, laps, gap=1e-7):
    """Follow two close states with the literal loop, and pull them together after each lap."""
    for _ in range(laps):
        ahead, behind = (literal_lap(model, state + side * gap * direction) for side in (1, -1))
        state, direction = literal_lap(model, state), (ahead - behind) / (2 * gap)
        length = np.linalg.norm(direction)
        direction = direction / length
        yield math.log(length)


@pytest.mark.parametrize(("arch", "rule"), EVERY_KIND)
def test_growth_matches_a_finite_difference_twin(arch, rule):
    model = sg.from_link(f"arch={arch}&N=60").replace(rule=rule, gain=2.5)
    state, direction = np.random.default_rng(1).uniform(-1, 1, (2, 60 + model.is_ring))
    direction /= np.linalg.norm(direction)
    pieces = follow(sg.Simulation(model, initial=state), carrier(model, direction[None]), 12)
    growth = np.concatenate([growth[:, 0] for growth, _ in pieces])
    np.testing.assert_allclose(growth, list(twin_growth(model, state, direction, 12)), atol=1e-5)


def test_a_chaotic_exponent_matches_the_twin():
    model = Network(N=40, alpha=12, gain=3)
    state, direction = sg.simulate(model, 0).state, np.ones(41) / 41**0.5
    twin = np.array(list(twin_growth(model, state, direction, 640))).reshape(16, -1).mean(axis=1)
    found = lyapunov(model)
    assert found.reading is Motion.CHAOTIC
    assert abs(found.value - twin.mean()) < 3 * math.hypot(found.error, twin.std() / 4)


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_at_rest_the_exponents_are_those_of_the_linearised_sweep(rule):
    J = np.random.default_rng(2).normal(size=(12, 12))
    model = CustomNetwork(J=J, beta=0.1, rule=rule)
    sweep = np.array([literal_lap(model, 1e-9 * unit) / 1e-9 for unit in np.eye(12)])
    expected = np.sort(np.log(abs(np.linalg.eigvals(sweep))))[::-1][:4]
    found = lyapunov(model, count=4)
    np.testing.assert_allclose([e.value for e in found.exponents], expected, atol=2e-3)
    assert found.reading is Motion.DECAYING


def test_a_generator_is_measured_per_step():
    model = sg.Perceptron(N=30, K=7, phi=0.2, gain=0.7)
    roots = np.roots(np.r_[1, -model.beta * sg.weights(model)])
    found = lyapunov(model, 100_000)
    assert found.value == pytest.approx(math.log(abs(roots).max()), rel=1e-3)
    assert 100_000 <= found.times[-1] < 100_000 + lap_samples(model)
    assert found.running[-1, 0] == pytest.approx(found.value)


@pytest.mark.parametrize(
    ("link", "reading"),
    [
        ("gain=1.5", Motion.REGULAR),
        ("gain=1.5&sigma=0.05", Motion.REGULAR),
        ("gain=0.8&sigma=0.05", Motion.DECAYING),
        ("N=20&K=7&phi=0.123&gain=1.5&sigma=10", Motion.NOISE_ORDERED),
        ("N=20&K=7&phi=0.123&gain=1.02&sigma=10", Motion.NOISE_ORDERED),
        ("N=20&K=7&phi=0.123&gain=0.9&sigma=10", Motion.DECAYING),
        ("arch=random-network&N=60&gain=3&sigma=10", Motion.NOISE_ORDERED),
        ("N=50&K=10&gain=30&sigma=0.01", Motion.REGULAR),
        ("beta=0", Motion.DECAYING),
        ("N=50&K=10&gain=30", Motion.REGULAR),
        ("arch=network&N=200&gain=0.99", Motion.DECAYING),
        ("arch=network&N=200&alpha=20", Motion.CHAOTIC),
    ],
)
def test_readings(link, reading):
    assert lyapunov(sg.from_link(link)).reading is reading


def test_a_short_run_of_weak_chaos_decides_nothing():
    model = Network(N=256, alpha=9, gain=2)
    assert lyapunov(model, 16).reading is Motion.UNDECIDED
    assert lyapunov(model).reading is Motion.CHAOTIC


def literal_exponents(model, sweeps, count):
    """Of a ring swept in order: multiply the updates' Jacobians, and take QR after each sweep."""
    J, state = model.beta * sg.weights(model), np.array(sg.simulate(model, 0).state)
    vectors, growth = np.random.default_rng(0).normal(size=(len(J), count)), []
    for _ in range(sweeps):
        for i in reversed(range(len(J))):
            state[i] = math.tanh(J[i] @ state)
            vectors[i] = (1 - state[i] ** 2) * (J[i] @ vectors)
        vectors, triangle = np.linalg.qr(vectors)
        growth.append(np.log(abs(triangle.diagonal())))
    return np.mean(growth[sweeps // 4 :], axis=0)


@pytest.mark.parametrize(
    ("link", "living"),
    [
        ("arch=row-amplitudes&N=101&K=7&R_spread=0.5&beta=0.035", 1),
        # A prototype wakes at β = 2πφ/(n R sin πφ), with n its rows: 0.021 for R = 0.5 and φ = 0.4.
        (f"{TWO_PROTOTYPES}&R=0.5,1&beta=0.013", 1),
        (f"{TWO_PROTOTYPES}&R=1,1&beta=0.013", 2),
        (f"{TWO_PROTOTYPES}&R=0.5,1&beta=0.035", 2),
    ],
)
def test_ordered_networks_have_one_zero_exponent_for_each_living_mode(link, living):
    model = sg.from_link(link)
    found = lyapunov(model, 1024, count=3)
    values = [exponent.value for exponent in found.exponents]
    np.testing.assert_allclose(values, literal_exponents(model, 160, 3), atol=0.02)
    assert sum(abs(value) < 2e-3 for value in values) == found.dimension == living


@pytest.mark.parametrize(
    ("rule", "beta", "expected"),
    [("parallel", 0.5, -0.67), ("parallel", 3, 0.305), ("sequential", 2, 0.315)],
)
def test_the_random_network_agrees_with_an_independent_simulation(rule, beta, expected):
    """The constants are means over 4 other matrices, J_ij ~ Normal(0, 1/N) with N = 800.

    A separate program swept each literally in float64, from a start uniform in (−1, 1), and carried
    one disturbance by the tangent map, renormalised every sweep. The matrices' standard deviation
    was at most 0.03 at β = 0.5, and 0.008 at the others.
    """
    found = lyapunov(RandomNetwork(N=800, beta=beta, rule=rule), 800, transient=100)
    assert found.value == pytest.approx(expected, abs=0.03)


def test_the_kaplan_yorke_dimension_is_where_the_exponents_sum_to_zero():
    model = RandomNetwork(N=60, gain=2.5, rule="parallel")
    found = lyapunov(model, 512, count="all")
    sums = np.r_[0, np.cumsum([exponent.value for exponent in found.exponents])]
    assert len(found.exponents) == 61
    assert found.dimension > 2
    assert np.interp(found.dimension, range(62), sums) == pytest.approx(0, abs=0.03)
    assert "Kaplan–Yorke dimension" in repr(found)
    assert lyapunov(model, 512, count=2).dimension is None


@pytest.mark.parametrize(
    "arguments", [{"steps": 3}, {"count": 0}, {"count": 9999}, {"count": "al"}, {"initial": [1]}]
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        lyapunov(Network(), **arguments)


def test_concentration_and_autocorrelation():
    lines = np.cos(np.outer(np.arange(1024), [0.3, 1.1]))
    assert signals.concentration(lines) > 0.999
    assert signals.concentration(lines @ [[1], [2]]) == pytest.approx(0.8, abs=0.005)
    x = np.random.default_rng(1).normal(size=(1024, 3))
    assert signals.concentration(x) < 0.06
    direct = [np.mean(x[lag:] * x[: 1024 - lag]) for lag in range(200)]
    np.testing.assert_allclose(signals.autocorrelation(x, 199), direct / direct[0], atol=1e-12)

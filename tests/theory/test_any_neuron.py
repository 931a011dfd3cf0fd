"""Theory under sin, sign, a bias and a drive, against closed forms and literal loops."""

import math

import numpy as np
import pytest
from scipy import optimize, special

import sgen_core as sg
from sgen_core.models.transfer import Transfer
from sgen_core.models.transfers import TRANSFERS
from sgen_core.theory import driving
from sgen_core.theory.random_network import mean_field
from sgen_core.theory.saturation import Saturation

LOOP = sg.Perceptron(N=50, K=17, phi=0.123, gain=1.5)
DRIVEN = sg.Perceptron(N=200, K=61, gain=1.5)


def growth_at_rest(model):
    """Of the strongest disturbance of the constant state that a literal loop comes to."""
    J, value = model.beta * sg.weights(model), 0.0
    for _ in range(3000):
        value += 0.05 * (model.f.value(model.bias + J.sum() * value) - value)
    slope = model.f.slope(model.bias + J.sum() * value)
    return abs(np.roots(np.r_[1, -slope * J])).max()


@pytest.mark.parametrize("bias", [0, 0.7])
def test_the_harmonics_of_sin_are_bessel_functions(bias):
    saturation = Saturation("sin", bias)
    orders = np.r_[1, saturation.overtones(6)]
    exact = 2 * special.jv(orders, 2.5) * np.sin(bias + orders * np.pi / 2)
    np.testing.assert_allclose(saturation.harmonics(2.5, orders), exact, atol=1e-12)
    assert saturation.mean_slope(2.5) == pytest.approx(special.j0(2.5) * math.cos(bias))
    for gain in (1.5, 5, 15):
        own = 2 * gain * math.cos(bias)
        root = optimize.brentq(lambda A, own=own: A - own * special.j1(A), 0.1, 3.83)
        assert saturation.amplitude(gain) == pytest.approx(root)


def test_sign_sustains_a_wave_at_any_gain_unless_a_bias_outweighs_it():
    assert Saturation("sign").amplitude(0.2) == pytest.approx(0.8 / math.pi, rel=1e-5)
    # A = (4g/π) √(1 − b²/A²) has roots only while b ≤ 2g/π.
    biased, top = Saturation("sign", 0.5), 4 / math.pi
    larger = math.sqrt(top**2 / 2 + math.sqrt(top**4 / 4 - (0.5 * top) ** 2))
    assert biased.amplitude(1) == pytest.approx(larger, rel=5e-3)
    assert biased.amplitude(0.97 * math.pi / 4) == 0


def test_a_function_that_is_not_odd_has_the_theory_of_its_shape(monkeypatch):
    shifted = Transfer("shifted", lambda h: np.tanh(h + 0.4), lambda h: np.cosh(h + 0.4) ** -2.0)
    monkeypatch.setitem(TRANSFERS, "shifted", shifted)
    own, same = Saturation("shifted"), Saturation("tanh", 0.4)
    assert own.amplitude(2) == pytest.approx(same.amplitude(2))
    assert own.overtones(4).tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    "model",
    [
        LOOP.replace(bias=0.8),
        LOOP.replace(transfer="sin", bias=-1),
        LOOP.replace(transfer="sin", bias=2.5, phi=0.7),  # where f falls
        sg.RandomPerceptron(N=30, bias=0.1, seed=3),  # whose weights feed the constant back
    ],
    ids=repr,
)
def test_rest_gives_way_at_the_shifted_onset(model):
    below, above = (growth_at_rest(model.replace(beta=x * model.onset)) for x in (0.998, 1.002))
    assert below < 1 < above
    assert model.beta_c == model.replace(transfer="tanh", bias=0).beta_c


@pytest.mark.parametrize(
    "changes",
    [
        {"transfer": "sin"},
        {"bias": 0.5, "gain": 2},
        {"transfer": "sin", "bias": -0.2, "gain": 1.3, "rule": "parallel"},
        {"drive": 0.4, "drive_k": 0, "gain": 2},
    ],
    ids=str,
)
def test_the_first_papers_predictions_carry_over(changes):
    model = LOOP.replace(sigma=0.02, **changes)
    for name in ("amplitude", "frequency", "width"):
        assert sg.measure(model, name).agrees, name
    assert sg.measure(model, "diffusion", trials=512).agrees


def test_a_large_bias_lets_the_start_decide_between_rest_and_a_wave():
    model = LOOP.replace(bias=1.2, gain=2.8)
    assert model.beta < model.onset
    assert sg.measure(model.replace(start=1), "amplitude").agrees
    resting = sg.measure(model.replace(N=500, K=170, gain=2.8), "amplitude")
    assert resting.value < 1e-6
    assert "Both rest and a wave" in resting.reason


def test_below_onset_a_biased_neuron_rests_at_its_bias():
    model = LOOP.replace(bias=0.9)
    peak = sg.measure(model, "peak")
    assert [peak.value, peak.predicted] == pytest.approx([math.tanh(0.9)] * 2)
    assert "come to rest" in sg.measure(model, "frequency").reason


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"transfer": "sin", "gain": 100}, "chaotic"),
        ({"transfer": "sin", "bias": 2, "gain": 3}, "f falls"),
        ({"transfer": "sin", "gain": 2.5, "rule": "parallel"}, "overshoots"),
        ({"drive": 0.05, "drive_k": 16.7}, "does not hold"),
        ({"drive": 0.3, "drive_k": 5, "rule": "parallel"}, "single neuron"),
    ],
    ids=str,
)
def test_where_theory_does_not_reach_the_reading_says_why(changes, words):
    reading = sg.measure(LOOP.replace(**changes), "amplitude")
    assert reading.predicted is None
    assert words in reading.reason


def test_the_locking_range_is_adlers_for_a_weak_drive():
    free = sg.predict(DRIVEN).modes[0]
    for drive in (1e-4, 0.05):
        low, high = driving.locking_range(DRIVEN, free, drive)
        assert [61 - low, high - 61] == pytest.approx([drive / (math.pi * 1.528)] * 2, rel=0.02)


@pytest.mark.parametrize("changes", [{}, {"phi": 0.3}, {"transfer": "sin", "bias": 0.3}], ids=str)
def test_the_neuron_locks_just_inside_that_range_and_slips_just_outside(changes):
    model = DRIVEN.replace(drive=0.15, drive_k=61, **changes)
    low, high = driving.locking_range(model, sg.predict(model).modes[0], model.drive)
    for k, is_inside in [(0.95, True), (1.1, False), (-0.95, True), (-1.1, False)]:
        tuned = model.replace(drive_k=(low + high + k * (high - low)) / 2)
        assert (abs(sg.measure(tuned, "locking").more["slip"]) < 1e-3) == is_inside


def test_an_escape_under_sin_is_that_of_tanh_with_less_noise():
    model = sg.Perceptron(N=100, K=(13, 31), gain=1.025, sigma=0.1, transfer="sin")
    reading = sg.measure(model, "escape")
    twin = sg.measure(model.replace(transfer="tanh", sigma=0.1 / math.sqrt(2)), "escape", trials=32)
    assert reading.predicted == pytest.approx(twin.predicted, rel=1e-3)
    assert reading.agrees


def test_the_mean_field_of_sin_has_a_closed_form():
    """⟨sin²⟩ = (1 − exp(−2s²))/2 and ⟨cos²⟩ = 1 − ⟨sin²⟩, for fields of variance s²."""
    q = optimize.brentq(lambda q: (1 - math.exp(-8 * q)) / 2 + 0.09 - q, 0.01, 2)
    found = mean_field(sg.RandomNetwork(beta=2, sigma=0.3, transfer="sin", rule="parallel"))
    assert found.variance == pytest.approx(q)
    assert found.exponent == pytest.approx(math.log(4 * (1.09 - q)) / 2)


@pytest.mark.parametrize(
    "changes",
    [{"sigma": 0.3}, {"sigma": 3, "rule": "parallel"}, {"bias": 0.5, "drive": 1, "drive_k": 30}],
    ids=str,
)
def test_a_random_network_follows_the_mean_field(changes):
    model = sg.RandomNetwork(N=300, beta=3.5, **changes)
    exponent, variance = sg.measure(model, "lyapunov", steps=400), sg.measure(model, "variance")
    assert exponent.value == pytest.approx(exponent.predicted, rel=0.15)
    assert variance.value == pytest.approx(variance.predicted, rel=0.03)


@pytest.mark.filterwarnings("error")
def test_trials_of_a_flat_function_pool_to_minus_infinity():
    assert sg.measure(sg.from_link("transfer=sign"), "lyapunov", trials=2).value == -math.inf

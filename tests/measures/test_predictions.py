"""Theory away from the examples: it is right, or it says why it has no value."""

import math

import numpy as np
import pytest

import sgen_core as sg
from components.explore.presets import PRESETS

KNOT = next(preset.link for preset in PRESETS if preset.title == "A knot")


@pytest.mark.parametrize(
    "link", ["arch=row-modes&sigma=0.01", KNOT, "N=50&K=17&phi=0.9&sigma=0.01"]
)
def test_a_thin_closed_curve_has_a_width(link):
    model = sg.from_link(link)
    width, halved = (sg.measure(model.replace(sigma=model.sigma * n), "width") for n in (2, 1))
    assert width.value / halved.value == pytest.approx(2, rel=0.1)


def test_a_sluggish_mode_is_given_time_to_settle():
    model = sg.Perceptron(N=200, K=37, phi=-0.95, gain=1.5)
    run, late = sg.simulate(model, 20_000), sg.simulate(model, 20_000, transient=5_000_000)
    assert run.settled
    assert run.output.std() == pytest.approx(late.output.std(), rel=0.002)


@pytest.mark.parametrize("phi", [0.9, -0.6, 1])
def test_the_onset_is_where_rest_gives_way(phi):
    model = sg.Perceptron(N=50, K=17, phi=phi, beta=1)
    for factor, grows in (0.99, False), (1.01, True):
        recurrence = np.r_[1, -factor * sg.predict(model).beta_c * np.ravel(sg.weights(model))]
        assert (abs(np.roots(recurrence)).max() > 1) == grows


@pytest.mark.parametrize(
    "model",
    [
        sg.RowModeNetwork(N=200, K=31, gamma=60, gain=0.5, seed=3, phases="wide"),
        sg.Perceptron(N=200, K=37, phi=1, beta=1.5),
    ],
    ids=repr,
)
def test_rest_is_not_predicted_of_what_moves(model):
    assert sg.simulate(model, 500, transient=5000).output.std() > 0.1
    assert sg.predict(model).dimension != 0
    assert sg.measure(model, "amplitude").predicted != 0


@pytest.mark.parametrize(
    "link",
    [
        "arch=committee&N=500&K=73,191&phi=0",
        "arch=committee&N=500&K=73,191&phi=0.3,0.1",
        "arch=random-network",
        "arch=row-modes&N=200&K=31&gamma=60&gain=2&phases=wide",
    ],
)
def test_no_dimension_is_predicted_for_locked_modes_or_chaos(link):
    prediction = sg.predict(sg.from_link(link))
    assert prediction.dimension is None
    assert prediction.reason


def test_random_weights_end_on_one_of_their_survivors():
    for seed in range(40):
        model = sg.RandomPerceptron(N=100, gain=1.3, seed=seed)
        lines = [mode.frequency for mode in sg.predict(model).survivors]
        for trial in range(3):
            x = sg.simulate(model, 8192, trial=trial).series
            line = np.argmax(abs(np.fft.rfft(x))) / len(x)
            assert min(abs(line - f) for f in lines) < 0.1 / model.N, (seed, trial)


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("arch=toeplitz&sigma=0.03", "diffusion"),
        ("arch=toeplitz", "frequency"),
        ("arch=toeplitz", "wave_number"),
        ("N=50&K=17&phi=0.9&gain=0.9&sigma=0.01", "amplitude"),
        ("N=23&K=3,7&gain=1.03&sigma=0.048", "escape"),
        ("N=200&K=26,62&gain=1.01&sigma=0.1", "escape"),
    ],
)
def test_theory_holds_where_the_leading_order_does_not(link, name):
    assert sg.measure(sg.from_link(link), name).agrees


def test_the_escape_law_holds_at_a_high_barrier_in_a_small_network():
    """The barrier is 17, so the 4/N that the modes add to it is a factor of 40 in the time."""
    reading = sg.measure(sg.Perceptron(N=18, K=(2, 5), gain=1.006, sigma=0.00255), "escape")
    assert abs(math.log(reading.value / reading.predicted)) < 0.25


@pytest.mark.parametrize("link", ["N=40&K=10&gain=2", "N=40&K=4&gain=2", "N=23&K=11&gain=10"])
def test_a_locked_orbit_has_no_predicted_diffusion(link):
    reading = sg.measure(sg.from_link(f"{link}&sigma=0.02"), "diffusion", trials=64)
    assert reading.predicted is None
    assert "locked to period" in reading.reason


@pytest.mark.parametrize(
    "model",
    [
        sg.TwoLayer(N=76, K=(27, 3), phi=(0.68, 0.03), out=(1, -0.5), gain=1.31, sigma=0.015),
        sg.Committee(N=148, K=(61, 57), phi=(0.76, -0.1), gain=1.28),
    ],
    ids=repr,
)
def test_a_unit_below_its_onset_can_still_spoil_the_theory_of_another(model):
    reading = sg.measure(model, "amplitude")
    assert reading.agrees or "disturb" in reading.reason


def test_distant_rivals_add_their_true_share_to_the_width():
    model = sg.Perceptron(N=3060, K=(751, 98, 546), phi=(-0.77, -0.98, 0.7), gain=3, sigma=0.02)
    assert sg.measure(model, "width").agrees


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("N=200&K=37&phi=1&beta=1.5", "side lobes"),
        ("N=40&K=10&gain=3", "locked to period 4"),
        ("arch=random-network&gain=3", "not made of modes"),
    ],
)
def test_a_prediction_alone_knows_when_it_has_no_loop(link, cause):
    assert cause in sg.predict(sg.from_link(link)).reason


def test_too_little_data_gives_no_value():
    model = sg.Perceptron(N=500, K=1, phi=0.2, gain=1.5, sigma=0.05)
    assert sg.measure(model, "frequency", steps=100).value is None
    assert sg.measure(model.replace(K=70), "diffusion", trials=2).value is None


def test_the_dimension_is_predicted_for_the_attractor_that_the_run_is_on():
    model = sg.RandomPerceptron(N=45, gain=2.37, rule="parallel", seed=78)
    assert not sg.predict(model).winners[0].oscillates
    assert sg.measure(model, "dimension").predicted == 1

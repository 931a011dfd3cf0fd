"""The whole Lyapunov spectrum, against the sum rule and against a QR after every update."""

import math

import literal
import numpy as np
import pytest
from neurons import Layered

import sgen_core as sg
from sgen_core.dynamics.orthonormal import orthonormalise
from sgen_core.studies.growth import disturbances, live_directions

FOLDING = sg.Perceptron(N=50, K=17, phi=0.123, gain=100, transfer="sin")
SLOPES = {"sin": np.cos, "tanh": lambda field: np.cosh(field) ** -2.0}


def values(found):
    return np.array([exponent.value for exponent in found.exponents])


def literal_spectrum(model, laps):
    """Per sample, after a quarter as many laps; along the product's own trajectory."""
    sim, J, slope = sg.Simulation(model), model.beta * sg.weights(model), SLOPES[model.transfer]
    state, Q, growth = np.array(sim.state), disturbances(model, live_directions(model)).T, []
    lap = 1 if model.is_ring else model.N + 1
    series = sim.advance((laps // 4 + laps) * lap).series
    for new, outside in zip(series, literal.forcing(model, 0, len(series)), strict=True):
        grown = 0
        for unit in reversed(range(len(J))) if model.is_ring and model.rule != "parallel" else [0]:
            if model.rule == "parallel":
                Q, state = slope(J @ state + outside)[:, None] * (J @ Q), new
            elif model.is_ring:
                Q[unit], state[unit] = slope(J[unit] @ state + outside) * (J[unit] @ Q), new[unit]
            else:
                rows = np.atleast_2d(J)[:, ::-1]
                fields = rows @ state + outside + getattr(model.wiring, "biases", 0)
                slopes = getattr(model.wiring, "readout", 1) * slope(fields)
                Q, state = np.vstack([Q[1:], slopes @ rows @ Q]), np.r_[state[1:], new]
            Q, R = np.linalg.qr(Q)
            grown += np.log(abs(R.diagonal()))
        growth.append(grown)
    return np.sort(np.mean(growth[-laps * lap :], axis=0))[::-1]


@pytest.mark.parametrize(
    "model",
    [
        FOLDING,
        sg.Perceptron(N=40, K=7, phi=0.45, gain=2),
        sg.Committee(N=35, K=(5, 12), phi=0.2, gain=30, transfer="sin", bias=0.3),
        sg.ToeplitzNetwork(N=36, K=7, phi=0.1, gain=100, transfer="sin", drive=1, drive_k=2.5),
        sg.RandomNetwork(N=40, gain=3),
        sg.RandomNetwork(N=70, gain=3, rule="parallel", sigma=0.1),
        Layered(N=12, beta=2),
    ],
    ids=repr,
)
def test_the_spectrum_is_that_of_a_qr_after_every_update(model):
    lap = 1 if model.is_ring else model.N + 1
    found = values(sg.lyapunov(model, 16 * lap, count="all", transient=0))
    expected = literal_spectrum(model, 16)
    np.testing.assert_allclose(found[: len(expected)], expected, atol=1e-5 / lap)


@pytest.mark.parametrize("gain", [5, 30, 100, 10_000])
def test_a_folding_lines_exponents_sum_to_its_determinant(gain):
    model, steps = FOLDING.replace(gain=gain), 256 * 51
    found, J = sg.lyapunov(model, steps, count="all", transient=0), model.beta * sg.weights(model)
    series = sg.Simulation(model).advance(steps // 4 + steps).series
    fields = np.convolve(series[:-1], J, "valid")[-steps:]
    assert values(found).sum() == pytest.approx(
        np.log(abs(J[-1] * np.cos(fields))).mean(), abs=1e-6
    )


def test_the_positive_part_and_the_dimension_follow_from_the_exponents():
    found = sg.lyapunov(FOLDING, 100_000, count="all")
    assert found.value == pytest.approx(0.43, abs=0.02)
    assert found.positive == pytest.approx(22, abs=1)
    assert found.entropy.value == pytest.approx(values(found).clip(0).sum(), rel=0.01)
    assert 0 < found.entropy.error < 0.02 * found.entropy.value
    volumes = np.r_[0, values(found).cumsum()]
    assert volumes[int(found.dimension)] > 0
    assert found.dimension == 50 or volumes[int(found.dimension) + 1] < 0
    few = sg.lyapunov(FOLDING, 5000, count=5)
    assert (few.positive, few.entropy, few.dimension) == (None, None, None)
    assert sg.lyapunov(FOLDING.replace(gain=5), count=3).positive == 0


def test_a_growth_beyond_the_range_of_floats_in_one_lap_is_measured():
    model = sg.Perceptron(N=300, K=61, phi=0.123, beta=100, transfer="sin")
    found = sg.lyapunov(model, 32 * 301, transient=0)
    # Each new value is all but β J_1 cos(field) times the last, and ⟨ln |cos|⟩ = −ln 2.
    assert found.value == pytest.approx(math.log(100 * abs(sg.weights(model)[0]) / 2), rel=0.05)
    assert found.reading == "chaotic"


def test_an_overflow_that_costs_too_much_to_follow_is_still_chaos():
    model = sg.Perceptron(N=6000, K=61, beta=100, transfer="sin")
    assert str(sg.lyapunov(model, 16 * 6001, transient=0)) == "λ = too fast to resolve: chaotic"
    huge, growth = np.full((1, 3), 1e200), np.empty(1)  # only its square overflows
    orthonormalise(huge, growth)
    assert np.isnan(huge).all()


def test_a_step_function_forgets_every_small_disturbance():
    found = sg.lyapunov(FOLDING.replace(transfer="sign"), 5000, count="all")
    assert (values(found) == -math.inf).all()
    assert (found.positive, found.dimension) == (0, 0)

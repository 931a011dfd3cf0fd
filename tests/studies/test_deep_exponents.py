"""Exponents far below the rounding of floats: against the determinant, and against many digits."""

import decimal
import math
from decimal import Decimal

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.dynamics.tangent import above_floor, carrier, lap_samples
from sgen_core.models.dense_network import CustomNetwork
from sgen_core.studies.exponents import Motion, exponents_from
from sgen_core.studies.growth import deep_growths, disturbances, growth_along, live_directions

LINKS = [
    "N=7&K=2&phi=0.3",
    "N=7&K=2&phi=0.3&rule=parallel",
    "arch=random-perceptron&N=6",
    "arch=random-perceptron&N=6&rule=parallel",
    "arch=committee&N=7&K=1,3&phi=0.1,0.3",
    "arch=network&N=7&alpha=2",
    "arch=network&N=7&alpha=2&rule=parallel",
    "arch=random-network&N=6",
    "arch=random-network&N=6&rule=parallel",
]


def exact(values):
    return np.vectorize(Decimal, otypes=[object])(values)


def slope(field):
    with decimal.localcontext(prec=30):  # only the sums below need the many digits
        return 4 / (Decimal(field).exp() + Decimal(-field).exp()) ** 2


def literal_growth(simulation, vectors, laps, digits):
    """The tangent map in decimals of many digits, with Gram–Schmidt after each lap."""
    model, vectors, growth = simulation.model, exact(vectors), []
    J = model.beta * model.wiring.dense()
    weights, readout = exact(J), exact(getattr(model.wiring, "readout", [1.0]))
    with decimal.localcontext(prec=digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX):
        for _ in range(laps):
            state, series = (
                np.array(simulation.state),
                simulation.advance(lap_samples(model)).series,
            )
            if model.is_ring:
                seen = vectors.copy() if model.rule == "parallel" else vectors
                for i in reversed(range(len(J))):
                    vectors[:, i] = seen @ weights[i] * slope(J[i] @ state)
                    state[i] = state[i] if model.rule == "parallel" else series[0, i]
            else:
                for value in series:
                    slopes = readout * [slope(field) for field in J @ state[::-1]]
                    vectors = np.c_[vectors[:, 1:], vectors[:, ::-1] @ weights.T @ slopes]
                    state = np.r_[state[1:], value]
            for k, vector in enumerate(vectors):
                for earlier in vectors[:k]:
                    vector -= earlier * (earlier @ vector)
                length = (vector @ vector).sqrt()
                vector /= length
                growth.append(float(length.ln(decimal.Context(17, Emin=decimal.MIN_EMIN))))
    return np.reshape(growth, (laps, -1))


def values(found):
    return np.array([exponent.value for exponent in found.exponents])


@pytest.mark.parametrize("gain", [3, 40])
@pytest.mark.parametrize("link", LINKS)
def test_growth_that_is_given_matches_many_digits(link, gain):
    model = sg.from_link(link).replace(gain=gain, sigma=0.2)
    start = sg.Simulation(model, initial=np.random.default_rng(gain).normal(size=model.state_size))
    vectors = disturbances(model, live_directions(model))
    expected = literal_growth(start.copy(), vectors, 20, 900)[4:].mean(axis=0)
    quick = growth_along(start.copy(), carrier(model, vectors), 16)
    clear = above_floor(model, quick)
    np.testing.assert_allclose(quick.mean(axis=0)[:clear], expected[:clear], atol=1e-3)
    deep = np.mean(deep_growths(start, vectors, 0, 16, 1e12), axis=1)
    # Under the parallel rule a mode's matrix may be singular but for its rounding.
    given = len(deep) - int(np.isnan(deep[-1]) and model.rule == "parallel")
    np.testing.assert_allclose(deep[:given], expected[:given], atol=1e-6)


@pytest.mark.parametrize("gain", [1.5, 8, 50])
def test_a_lines_exponents_sum_to_the_determinant(gain):
    model, laps = sg.Perceptron(N=30, K=7, phi=0.3, gain=gain), 32
    start, J = sg.simulate(model, 0).state, model.beta * sg.weights(model)
    found = exponents_from(sg.Simulation(model, initial=start), laps, 30, deep_budget=1e12)
    series = np.r_[start, sg.Simulation(model, initial=start).advance(40 * 31).series]
    fields = np.convolve(series[:-1], J, "valid")[-laps * 31 :]
    ln_slopes = 2 * math.log(2) - 2 * abs(fields) - 2 * np.log1p(np.exp(-2 * abs(fields)))
    assert values(found).sum() == pytest.approx(math.log(abs(J[-1])) + ln_slopes.mean(), rel=1e-6)
    assert (np.diff(values(found)) <= 0).all()


def test_the_deep_exponents_of_a_saturated_loop_match_many_digits():
    model = sg.Perceptron(N=30, K=7, phi=0.3, gain=50)
    start = sg.Simulation(model, initial=sg.simulate(model, 0).state)
    expected = literal_growth(start.copy(), disturbances(model, 30), 20, 200)[4:].mean(axis=0) / 31
    found = values(exponents_from(start, 16, 30, deep_budget=1e12))
    np.testing.assert_allclose(found, np.sort(expected)[::-1], atol=1e-6)
    assert found[-1] < -3.5


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_saturated_units_that_hold_themselves_have_the_slopes_as_exponents(rule):
    own = np.array([1.0, 2.0, 3.0])
    found = sg.lyapunov(CustomNetwork(J=np.diag(own), beta=100, rule=rule), 64, count="all")
    np.testing.assert_allclose(values(found), np.log(400 * own) - 200 * own, rtol=1e-12)
    assert found.reading is Motion.REGULAR


def test_the_largest_exponent_goes_on_falling_with_beta():
    model = sg.Perceptron(N=30, K=7, phi=0.3, beta=1e6)
    start = sg.Simulation(model, initial=sg.simulate(model, 0).state)
    expected = literal_growth(start.copy(), disturbances(model, 1), 80, 30)[16:].mean() / 31
    assert exponents_from(start, 64).value == pytest.approx(expected, rel=1e-9)
    assert expected < -1000


def test_an_exponent_below_the_last_digit_is_not_given():
    found = sg.lyapunov(CustomNetwork(J=np.diag([1, 2, 3]), beta=1e6), 16, count="all")
    assert found.value == pytest.approx(math.log(4e6) - 2e6, rel=1e-12)
    assert np.isnan(values(found)[1:]).all()


def test_an_exponent_that_hangs_on_a_rounded_weight_is_not_given():
    found = sg.lyapunov(sg.Perceptron(N=20, K=7, phi=0.5, gain=1.5), 2000, count="all")  # J_N = 0
    assert np.isnan(values(found)).tolist() == [False] * 19 + [True]
    assert found.view().readings[-1].measured == "too deep to resolve"


def test_a_deep_exponent_that_costs_too_much_is_not_given():
    model = sg.Perceptron(N=6000, K=3000, phi=0, beta=1e6)
    found = exponents_from(sg.Simulation(model, initial=np.tile([1, -1], 3000)), 16)
    assert math.isnan(found.value)
    assert found.dimension is None
    assert str(found) == "λ = too deep to resolve: periodic or quasiperiodic"


def test_a_ring_swept_in_order_loses_one_direction():
    found = values(sg.lyapunov(sg.RandomNetwork(N=10, gain=2), 64, count="all"))
    assert np.isfinite(found[:-1]).all()
    assert found[-1] == -math.inf

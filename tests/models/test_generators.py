import math

import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgen_core as sg


@given(st.floats(-0.99, 0.99), st.floats(0.1, 5))
def test_onset_is_the_papers_formula(phi, R):
    model = sg.Perceptron(N=200, K=37, phi=phi, R=R, gain=2)
    assert model.beta_c == pytest.approx(2 / (R * 200 * np.sinc(phi)))
    assert model.beta == 2 * model.beta_c


def spectral_radius(model, beta):
    J = np.atleast_2d(sg.weights(model))
    if model.is_ring:
        return beta * abs(np.linalg.eigvals(J)).max()
    return abs(np.roots([1, *(-beta * getattr(model, "readout", np.ones(1)) @ J)])).max()


@pytest.mark.parametrize(
    "link",
    [
        "N=50&K=17&phi=0.123",
        "N=40&K=2&phi=-0.4",
        "N=40&K=33&phi=0.3",
        "N=40&K=0",
        "N=40&K=20",
        "N=60&K=7,17&phi=0.3,0.1&R=1.2,1",
        "arch=two-layer&N=60&K=7,17&phi=0.3,0.6&out=0.5,-2",
        "N=50&K=17&phi=0.123&rule=parallel",
        "arch=random-perceptron&N=60&seed=3",
        "arch=random-perceptron&N=60&seed=3&rule=parallel",
    ],
)
def test_exact_onset_is_where_the_linearised_network_turns_unstable(link):
    model = sg.from_link(link)
    onset = sg.predict(model, finite_size=True).beta_c
    assert spectral_radius(model, 0.998 * onset) < 1 < spectral_radius(model, 1.002 * onset)


def test_no_onset_at_phase_one():
    assert sg.Perceptron(K=17, phi=1, beta=0.1).beta_c == math.inf


@given(st.integers(9, 10_000))
def test_resizing_holds_the_gain_and_keeps_modes_distinct(N):
    model = sg.Committee(N=500, K=(73, 74, 249), phi=(0.2, 0.3, 0.4), beta=1 / 185).resized(N)
    assert model.gain == pytest.approx(500 / 185 / 2 * np.sinc(0.2))
    assert len(set(model.K)) == 3
    assert all(0 < K < N / 2 for K in model.K)
    np.testing.assert_allclose(model.K, np.array([73, 74, 249]) * N / 500, atol=2)


def test_shapes_of_the_weights():
    assert sg.weights(sg.Committee(N=9, K=2)).shape == (1, 9)
    W = sg.weights(sg.Perceptron(N=3, K=1, phi=0.2))
    np.testing.assert_allclose(W, literal.mode(3, 1, 0.2))
    J = sg.weights(sg.Perceptron(N=3, K=1, phi=0.2, rule="parallel"))
    np.testing.assert_allclose(J[1], [W[2], 0, W[0], W[1]])  # eq 9


@pytest.mark.parametrize("J", [[1.0], [[1, 2], [3, 4]], [1, np.nan], ["a", "b"], None])
def test_bad_weights_are_refused(J):
    with pytest.raises(ValueError, match=r"^J must"):
        sg.CustomPerceptron(J=J, beta=1)


def test_a_misspelt_parameter_is_refused_with_the_nearest():
    model = sg.Perceptron(K=7)
    for mistake in (lambda: sg.Perceptron(K=7, sgima=0.1), lambda: model.replace(sgima=0.1)):
        with pytest.raises(sg.RefusalError, match="did you mean sigma"):
            mistake()

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.papers.noisy.states import single_mode
from sgen_core.studies.phase import phase_shifts, phase_study
from sgen_core.theory.coherence import phase_diffusion

# From an independent program, by the slope of the variance of the K-th Fourier coefficient's phase
# over 8,000 runs (2,000 under the parallel rule): (rule, N, D, its relative error).
INDEPENDENT = [
    ("sequential", 20, 5.80e-5, 0.02),
    ("sequential", 200, 6.62e-7, 0.02),
    ("parallel", 20, 4.64e-4, 0.04),
    ("parallel", 100, 9.05e-5, 0.04),
]


@pytest.mark.parametrize(("rule", "N", "D", "share"), INDEPENDENT)
def test_diffusion_agrees_with_an_independent_simulation(rule, N, D, share):
    found = phase_study(single_mode(N, rule=rule), 2048).run().D
    assert abs(found.value - D) < 3 * np.hypot(found.error, share * D)


@pytest.mark.parametrize(
    "link",
    [
        "N=101&K=23&phi=-0.3&gain=2&sigma=0.05",
        "N=101&K=23&phi=0.1&gain=1.6&sigma=0.05&rule=parallel",
        "N=200&K=23,61&phi=0.1,0.2&R=0.7,1&gain=1.5&sigma=0.05",
        "arch=two-layer&N=200&K=47&phi=0.2&out=0.5&gain=1.5&sigma=0.02",
    ],
)
def test_the_closed_form_holds(link):
    model = sg.from_link(link)
    D, mode = sg.measure(model, "diffusion", trials=1024), sg.predict(model).survivors[0]
    assert abs(D.value - phase_diffusion(model, mode)) < 3 * D.error
    assert abs(D.value - D.predicted) < 3 * D.error
    assert D.details.coherence_time.value == pytest.approx(2 / D.value)


def test_weights_given_as_numbers_wander_as_their_mode_does():
    model = single_mode(30)
    dense = sg.CustomPerceptron(
        J=sg.weights(model), beta=model.beta, sigma=model.sigma, noise="uniform"
    )
    ours, theirs = (phase_study(m, 64).run() for m in (model, dense))
    assert theirs.D.value == pytest.approx(ours.D.value, rel=0.05)


def test_the_error_bar_matches_the_scatter_over_seeds():
    found = [phase_study(single_mode(20, seed), 256).run().D for seed in range(60)]
    scatter = np.std([D.value for D in found], ddof=1)
    assert np.mean([D.error for D in found]) == pytest.approx(scatter, rel=0.25)


def test_the_variance_does_not_ripple_with_the_place_on_the_orbit():
    for seed in (1, 2, 3):
        exponent = phase_study(single_mode(50, seed), 8192, 100).run().growth_exponent
        assert abs(exponent.value - 1) < 3 * exponent.error


def test_a_locked_orbit_does_not_diffuse():
    model = sg.from_link("N=40&K=4&gain=2&sigma=0.03")
    D = sg.measure(model, "diffusion", trials=256)
    assert abs(D.value) < phase_diffusion(model, sg.predict(model).modes[0]) / 20
    assert D.predicted is None
    assert "locked to period 10" in D.reason


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_a_trial_does_not_depend_on_its_batch(rule):
    model = single_mode(20, rule=rule)
    whole, part = (phase_shifts(model, trials, 8)[0] for trials in (range(200), range(100, 170)))
    np.testing.assert_allclose(part, whole[100:170], rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("link", "key"),
    [("sigma=0", "sigma"), ("gain=0.9&sigma=0.1", "beta"), ("N=9&K=0&sigma=0.1", "beta")],
)
def test_a_model_with_no_wandering_phase_is_refused(link, key):
    with pytest.raises(sg.ParameterError, match=f"^{key}"):
        phase_study(sg.from_link(link), 64)

import math

import literal
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit
from scipy.integrate import dblquad

import sgen_core as sg
from sgen_core.analysis.fits import mean_of, unzip
from sgen_core.dynamics.amplitude_map import map_passages
from sgen_core.dynamics.lanes import fourier_sums
from sgen_core.dynamics.noise import trial_keys
from sgen_core.dynamics.pushed import advance
from sgen_core.simd import WIDTH
from sgen_core.studies.guides import line_course
from sgen_core.studies.passages import barrier, expected_steps
from sgen_core.studies.rare import RareEscape, rare_study
from sgen_core.studies.simulation import start_state
from sgen_core.theory import wells
from sgen_core.theory.committor import log_committor


def at_depth(s, N=200, sigma=0.1, K=(13, 31), **others):
    return sg.Perceptron(N=N, K=K, gain=1 + s * sigma / math.sqrt(N), sigma=sigma, **others)


def assert_agree(one, other, sharper_than=0.05):
    error = math.hypot(one.error, other.error)
    assert error < sharper_than * other.value
    assert abs(one.value - other.value) < 3 * error


@njit
def one_part(system, state, push, keys, odds):
    return advance(system, 0, state, push, keys, odds)


@pytest.mark.parametrize("noise", ["gaussian", "uniform"])
def test_a_pushed_lap_is_the_literal_network_with_the_literal_likelihood_ratio(noise):
    model = at_depth(7, N=30, K=(4, 9), phi=(0.1, -0.05), noise=noise)
    system, _, _, start = line_course(model, 1.0)
    state, odds = np.tile(start[:, None], WIDTH), np.zeros(WIDTH)
    push, keys = np.tile([[0.05], [-0.2]], WIDTH), trial_keys(1, range(WIDTH))
    drawn = literal.noise(keys[3], model.N, model.sigma, noise)
    one_part(system._replace(cuts=np.array([0, model.N])), state, push, keys, odds)

    J = np.array([literal.mode(model.N, K, phi) for K, phi in zip(model.K, model.phi, strict=True)])
    series, expected, reach = [*start[4:], *state[4:, 3]], 0.0, model.sigma * math.sqrt(3)
    for t in range(model.N):
        fields = model.beta * J @ series[t : t + model.N][::-1]
        kick, mean = series[t + model.N] - math.tanh(fields.sum()), fields @ push[:, 3]
        if noise == "gaussian":
            assert kick == pytest.approx(drawn[t] + mean, abs=1e-12)
            expected += ((kick - mean) ** 2 - kick**2) / (2 * model.sigma**2)
        else:
            slope, v = np.clip(3 * mean / reach, -0.8, 0.8), kick / reach
            assert v + slope * (v * v - 1) / 2 == pytest.approx(drawn[t] / reach, abs=1e-10)
            expected -= math.log(1 + slope * v)
    assert odds[3] == pytest.approx(expected, abs=1e-9)


@settings(max_examples=20)
@given(st.floats(-3, 6), st.floats(0.1, 3))
def test_the_committor_of_a_uniform_slope_is_exact_however_small(rise, gap):
    steps = np.arange(30)
    energy = np.add.outer(np.arange(4.0) ** 2, rise * steps)
    found = log_committor(energy, (0.7, 1.0), np.tile(steps == 29, (4, 1)), gap)
    link = math.expm1(rise) / rise if abs(rise) > 1e-9 else 1
    resistance = np.cumsum([gap, *(link * np.exp(rise * steps[:-1]))])
    np.testing.assert_allclose(
        found, np.tile(np.log(resistance / resistance[-1]), (4, 1)), atol=1e-7
    )


def test_the_potential_is_its_integral_and_starts_as_the_papers():
    def log_cosh(a, b):
        return math.log(math.cosh(1.3 * math.cos(a) + 0.6 * math.cos(b)))

    mean = dblquad(log_cosh, 0, math.pi, 0, math.pi)[0] / math.pi**2
    found = wells.potential(np.array(1.3), np.array(0.6), (1.5, 1.2))
    assert found == pytest.approx(1.3**2 / 3 + 0.6**2 / 2.4 - 2 * mean, abs=1e-9)
    assert barrier(at_depth(12, sigma=1e-3)) == pytest.approx(24, rel=3e-3)
    assert wells.climb((1.0011, 1.0009), 3) == pytest.approx(0.0013**2 / 3, rel=5e-3)


def test_crossing_between_equal_wells_takes_twice_as_long_as_reaching_the_saddle():
    reaching = wells.kramers_log_time(400, 0.01, wells.map_barrier(400, 0.02, 0.01, 0.01))
    assert wells.map_crossing_time(400, 0.02, 0.01, 0.01) == pytest.approx(2 * math.exp(reaching))


@pytest.mark.parametrize(
    "model",
    [
        at_depth(5.5),
        at_depth(6.5, N=50, K=(6, 16), noise="uniform"),
        at_depth(5.5, N=60, K=(7, 19), phi=0.1),
        at_depth(10, N=50, K=(6, 16), sigma=0.3),
        at_depth(6, N=60, K=(7, 19), R=(1, 0.995)),
        at_depth(7, N=100, K=(9, 21, 34)),
    ],
    ids=["paper", "uniform", "phase", "far from onset", "unequal", "three"],
)
def test_it_agrees_with_direct_trials(model):
    direct = sg.escape_times(model, 1000 if model.N == 200 else 3000)
    assert_agree(sg.rare_escape(model, 300).time, direct.mean)


@pytest.mark.parametrize(("s", "mean"), [(9, 4.69e8), (12, 1.90e12), (15, 6.47e16)])
def test_it_agrees_with_plain_forward_flux(s, mean):
    """The means are from an independent program, which did not push the noise."""
    model = at_depth(s, N=400)
    assert sg.rare_escape(model, 100).time.value == pytest.approx(mean, rel=0.15)
    assert mean / 3 < expected_steps(model) < 3 * mean


def test_the_map_agrees_with_direct_trials():
    direct = mean_of(map_passages(0.02, 0.02 / 7, trial_keys(1, range(6000))))
    assert_agree(sg.rare_map_escape(0.02, 0.02 / 7, 600).time, direct, 0.02)


@pytest.mark.parametrize("ratio", [30, 60])
def test_the_map_agrees_with_eyring_and_kramers(ratio):
    """Whole steps overshoot the boundary, which adds about 0.5 √τ."""
    tau = 0.001
    kramers = math.pi * math.sqrt(6) / (4 * tau) * math.exp(2 * ratio / 3)
    assert sg.rare_map_escape(tau, tau / ratio, 300).time.value == pytest.approx(kramers, rel=0.06)


def test_times_with_a_lead_give_the_share_of_a_long_run():
    weak = at_depth(5.5, N=60, K=(7, 19), R=(0.996, 1))
    strong = weak.replace(K=weak.K[::-1], R=weak.R[::-1])
    T_weak, T_strong = (sg.rare_escape(model, 300, lead=3).time.value for model in (weak, strong))
    sums = abs(fourier_sums(weak, weak.line, start_state(weak), range(32), 30_000))
    share = np.mean(sums[:, 1000:, 0] > sums[:, 1000:, 1])
    assert share < 0.35
    assert T_weak / (T_weak + T_strong) == pytest.approx(share, rel=0.1)


def test_errors_are_the_size_of_the_scatter_between_seeds():
    models = [at_depth(11, N=60, K=(7, 19), seed=seed) for seed in range(80)]
    values, errors = unzip([sg.rare_escape(model, 24).time for model in models])
    assert 0.75 < values.std(ddof=1) / errors.mean() < 1.3


def test_it_needs_a_thousandth_of_the_direct_steps_at_depth_9():
    assert sg.rare_escape(at_depth(9), 128).saving > 1000


def test_repeats_do_not_depend_on_workers_or_on_how_many_follow():
    model = at_depth(9, N=60, K=(7, 19))
    np.testing.assert_array_equal(
        sg.rare_escape(model, 20).rates, sg.rare_escape(model, 70, workers=3).rates[:20]
    )


def test_a_weaker_rival_gets_fewer_escapes():
    equal, weaker = sg.rare_escape(at_depth(8, N=100, K=(9, 21, 34), R=(1, 1, 0.99))).destinations
    assert equal.value + weaker.value == pytest.approx(1)
    assert weaker.value + 3 * weaker.error < 0.25


def test_an_estimate_that_rests_on_a_few_repeats_says_so():
    costs = np.ones(40, int)
    assert "unreliable" in str(RareEscape(np.array([[1.0]] * 39 + [[50.0]]), costs))
    assert RareEscape(np.array([[1.0]] * 39 + [[math.nan]]), costs).time is None
    assert RareEscape(np.zeros((40, 1)), costs).time is None
    with pytest.warns(sg.RoughEstimateWarning):
        sg.rare_escape(at_depth(9), 3)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (at_depth(2), "barrier from 2 to 60"),
        (at_depth(40), "barrier from 2 to 60"),
        (at_depth(9, K=(7, 21)), "third harmonic"),
        (at_depth(9, R=(1, 0.5)), "every mode's onset"),
        (at_depth(9, sigma=1e-6), "too close to onset"),
        (at_depth(9, K=(13,)), "two or more"),
    ],
)
def test_what_it_cannot_estimate_is_refused(model, message):
    with pytest.raises(ValueError, match=message):
        rare_study(model, 8)

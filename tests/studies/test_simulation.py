import numpy as np
import pytest

import sgen_core as sg

NOISY = sg.from_link("N=50&K=17&phi=0.123&beta=1/17&sigma=0.05")
RIVALS = sg.Perceptron(N=100, K=(13, 31), gain=1.035, sigma=0.1)


def test_a_run_is_fixed_by_seed_and_trial_and_is_a_prefix_of_a_longer_one():
    run = sg.simulate(NOISY, 100_000)
    np.testing.assert_array_equal(sg.simulate(NOISY, 40_001).series, run.series[:40_001])
    assert np.std(run.series - run.output) == pytest.approx(0.05, rel=0.01)
    for other in (sg.simulate(NOISY.replace(seed=2), 9), sg.simulate(NOISY, 9, trial=1)):
        assert not np.isin(other.series, run.series).any()


def test_settling_lasts_as_long_as_the_distance_from_onset_requires():
    far, near = (sg.Perceptron(N=200, K=37, gain=gain) for gain in (1.5, 1.003))
    runs = [sg.simulate(model, 200) for model in (far, near)]
    assert [run.settled for run in runs] == [True, True]
    assert runs[1].transient > 100 * runs[0].transient
    field = np.sqrt(2 * np.mean(np.arctanh(runs[1].series) ** 2))
    assert field == pytest.approx(sg.predict(near).modes[0].amplitude, rel=1e-4)


def test_a_run_at_onset_says_that_it_has_not_settled():
    with pytest.warns(sg.NotSettledWarning, match="not settled after"):
        assert sg.simulate(sg.Perceptron(N=20, K=3, gain=1), 10).settled is False


@pytest.mark.parametrize("start", [1, 2])
def test_the_start_chooses_among_rival_modes(start):
    model = RIVALS.replace(sigma=0, start=start)
    peak = sg.power_spectrum(sg.simulate(model, 4000).series).peak()
    assert peak * 100 == pytest.approx(model.K[start - 1], abs=0.01)


@pytest.mark.parametrize(
    ("key", "value"),
    [("steps", -1), ("steps", 1e12), ("transient", 0.5), ("initial", [0, 0]), ("units", [1])],
)
def test_a_bad_argument_is_named(key, value):
    with pytest.raises(ValueError, match=f"^{key} "):
        sg.simulate(NOISY, **{"steps": 5, key: value})


def test_escapes_do_not_depend_on_workers_or_on_how_many_trials_follow():
    times = sg.escape_times(RIVALS, trials=1000).times
    np.testing.assert_array_equal(sg.escape_times(RIVALS, trials=400, workers=3).times, times[:400])
    np.testing.assert_array_equal(sg.escape_times(RIVALS, trials=7, workers=None).times, times[:7])


def test_median_escape_matches_an_independent_simulation():
    """That took 200 trials with a literal sum and an FFT at each step, and gave 1.20 ± 0.08."""
    median = sg.escape_times(RIVALS.replace(N=400, gain=1.0175), trials=1000).median
    assert np.log(median.value * 0.0175 / 400) == pytest.approx(1.20, abs=0.25)


def test_censored_trials_count_as_having_waited():
    whole, cut = sg.escape_times(RIVALS, 4000), sg.escape_times(RIVALS, 4000, max_steps=15_000)
    np.testing.assert_array_equal(cut.censored, whole.times > 15_000)
    np.testing.assert_array_equal(cut.times, np.minimum(whole.times, 15_000))
    assert cut.censored.mean() > 0.25
    assert cut.median == whole.median
    assert cut.mean.value == pytest.approx(whole.times.mean(), abs=3 * cut.mean.error)
    assert sg.escape_times(RIVALS, 100, max_steps=2000).median is None


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"sigma": 0}, "sigma"),
        ({"gain": 2}, "sigma"),
        ({"gain": 0.9}, "beta"),
        ({"K": (13, 87)}, "K"),
        ({"rule": "parallel"}, "rule"),
    ],
)
def test_an_escape_that_cannot_happen_is_refused(changes, key):
    with pytest.raises(ValueError, match=f"^{key} "):
        sg.escape_times(RIVALS.replace(**changes))


def test_the_stand_in_modes_are_distinct_and_not_harmonics():
    from sgen_core.studies.passages import rival_modes

    for N in [*range(9, 300), 10_000]:
        low, high = sorted(rival_modes(N, 0.01, 0.1, "gaussian", 1).K)
        assert 0 < low < high < N / 2
        assert high != 3 * low

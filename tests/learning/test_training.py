import json
import math

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.cli import main
from sgen_core.learning.fit import Fit
from sgen_core.learning.samples import MOST, Samples
from sgen_core.reading.recording import as_recording
from sgen_core.studies.specimens import coloured_noise, henon, logistic, lorenz

HENON = 0.4192  # the accepted exponent
X = 3e4 + 50 * henon(1500)


@pytest.fixture(scope="module")
def fit():
    return sg.train(X[:600])


def test_a_map_is_forecast_far_beyond_what_it_was_taught_on(fit):
    assert fit.is_faithful
    assert fit.beats_linear
    assert fit.horizon > 10 / HENON
    for start in (700, 1000, 1300):
        assert np.allclose(fit.forecast(X[:start], 12), X[start : start + 12], rtol=0, atol=0.5)
    shortest = X[1000 - fit.model.N : 1000].tolist()
    assert np.allclose(fit.forecast(shortest, 8), X[1000:1008], rtol=0, atol=0.5)


def test_the_exponent_is_the_map_s(fit):
    low, high = fit.exponent.interval
    assert low < HENON < high
    assert fit.exponent.value == pytest.approx(HENON, rel=0.02)


def test_the_model_is_an_ordinary_one_that_obeys_the_map(fit):
    link = sg.to_link(fit.model)
    assert sg.from_link(link) == fit.model
    x = (fit.offset + fit.scale * sg.simulate(sg.from_link(link), 5000).series - 3e4) / 50
    assert np.allclose(x[2:], 1 - 1.4 * x[1:-1] ** 2 + 0.3 * x[:-2], atol=1e-3)
    assert sg.lyapunov(fit.model, 30_000).value == pytest.approx(HENON, rel=0.03)


def test_the_link_holds_no_window_of_the_series(fit):
    state = fit.offset + fit.scale * np.array(fit.model.state)
    windows = np.lib.stride_tricks.sliding_window_view(X[:600], len(state))
    assert abs(windows - state).max(axis=1).min() > 1e-4


def test_results_draw_themselves(fit):
    for result in (fit, fit.exponent):
        assert result.plot().data
        assert f"{fit.exponent.value:.3g}" in repr(result)


@pytest.mark.parametrize(
    ("past", "steps", "message"),
    [
        ([3e4], 1, "past must have at least"),
        ([np.nan] * 50, 1, "finite"),
        ([1e308] * 50, 1, "far outside"),
        (X, -1, "steps must be"),
    ],
)
def test_a_forecast_refuses_what_it_cannot_continue(fit, past, steps, message):
    with pytest.raises(sg.ParameterError, match=message):
        fit.forecast(past, steps)


def test_noise_on_a_map_leaves_its_exponent():
    """At r = 4 it is ln 2, exactly."""
    x = logistic(700, r=4.0)
    found = sg.lyapunov(x + 0.01 * x.std() * np.random.default_rng(1).normal(size=len(x)))
    assert found.interval[0] < math.log(2) < found.interval[1]
    assert found.value == pytest.approx(math.log(2), rel=0.05)


def test_a_noisy_torus_has_the_exponent_zero():
    t = np.arange(500)
    found = sg.lyapunov(np.sin(0.83 * t) + np.sin(2.1 * t) / 2 + 0.02 * coloured_noise(500, 1, 0))
    assert found.value == 0
    assert found.interval[0] < 0 < found.interval[1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("colour", [0, 1, 2])
def test_noise_gets_no_number(colour, seed):
    found = sg.train(coloured_noise(400, seed, colour))
    assert (found.exponent.value, found.exponent.interval) == (None, None)
    assert not found.beats_linear
    assert "no better than a linear" in found.verdict


def test_the_ties_among_whole_numbers_are_not_held_against_a_loop():
    assert sg.lyapunov(np.round(40 * logistic(600, r=3.8)).astype(int)).parting.agrees


@pytest.mark.parametrize("seed", range(5))
def test_spiky_noise_has_no_horizon_though_it_is_mostly_near_its_median(seed):
    fit = Fit.untrained(as_recording(np.exp(1.5 * np.random.default_rng(seed).normal(size=1000))))
    assert fit.linear.median.max() < 0.4
    assert fit.linear.horizon == 0


def test_a_trend_is_named_where_there_is_no_exponent():
    x = coloured_noise(300, 1, 0)
    assert "falls by" in sg.lyapunov(x - np.linspace(0, 2, 300) * x.std()).reason


def test_the_seed_decides_and_progress_runs_to_one():
    x, told = coloured_noise(300), []
    models = [sg.train(x, seed, progress=told.append).model for seed in (1, 1, 2)]
    assert models[0] == models[1] != models[2]
    first = told[: told.index(1) + 1]
    assert first == sorted(first)
    assert told.count(1) == 3


def test_ctrl_c_hands_over_the_best_fit_so_far():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        sg.train(X[:300], progress=interrupt)
    assert caught.value.finished.forecast(X, 3).shape == (3,)


@pytest.mark.parametrize(("x", "reason"), [(X[:299], "too short"), (np.ones(400), "constant")])
def test_what_cannot_be_learned_is_refused_and_has_no_exponent(x, reason):
    with pytest.raises(sg.RefusalError, match=reason):
        sg.train(x)
    assert sg.lyapunov(x).value is None
    assert reason in sg.lyapunov(x).reason


def test_options_go_with_a_model_or_with_a_series():
    with pytest.raises(sg.ParameterError, match="count is for a model"):
        sg.lyapunov(X, count="all")
    with pytest.raises(sg.ParameterError, match="seed is for a series"):
        sg.lyapunov(sg.from_link(""), seed=2)


def test_a_long_smooth_series_is_cut_to_its_end_and_thinned():
    x = lorenz(100_000, interval=0.005)
    samples = Samples.of(x)
    assert (len(samples.x), samples.stride > 3) == (MOST, True)
    assert np.allclose(samples.mean + samples.scale * samples.x[:-3:-1], x[:: -samples.stride][:2])


def test_a_thinned_series_is_forecast_at_every_sample(monkeypatch):
    monkeypatch.setattr("sgen_core.learning.samples.MOST", 300)
    x = np.sin(np.arange(6000) / 7)
    found = sg.train(x[:5000])
    assert found.stride > 1
    for start in (5500, 5501, 5502):
        assert np.allclose(found.forecast(x[:start], 100), x[start : start + 100], atol=1e-3)


def test_the_command_gives_what_python_gives(tmp_path, capsys):
    x = coloured_noise(300)
    np.savetxt(file := tmp_path / "x.txt", x)
    expected = sg.train(x, 4)
    assert main(["train", str(file), "--seed", "4", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sg.from_link(found["link"]) == expected.model
    assert found["lyapunov"]["value"] is None
    main(["train", str(file), "--seed", "4"])
    assert found["link"] in (printed := capsys.readouterr().out)
    assert "No exponent can be read" in printed

"""A Simulation goes on exactly as one long run would, whatever is done between its pieces."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgen_core as sg
from sgen_core.models.architectures import ARCHITECTURES

LOOP = sg.Perceptron(N=50, K=7, phi=0.1, gain=1.5, sigma=0.05)
MODELS = [
    *(sg.from_link(f"arch={arch}&N=24&gain=1.2&sigma=0.1") for arch in ARCHITECTURES),
    LOOP.replace(rule="parallel", noise="uniform"),
    sg.CustomPerceptron(J=[0.5, -1.0, 0.2], beta=1.3, sigma=0.1),
    sg.CustomNetwork(J=np.eye(4, k=1) - np.eye(4, k=-3), beta=1.5, sigma=0.1),
]


@given(st.sampled_from(MODELS), st.lists(st.integers(0, 40), min_size=1, max_size=5))
def test_pieces_equal_one_long_run(model, pieces):
    simulation = sg.Simulation(model, trial=3)
    joined = np.concatenate([simulation.advance(steps).series for steps in pieces])
    whole = sg.simulate(model, sum(pieces), transient=0, trial=3)
    np.testing.assert_allclose(joined, whole.series, atol=1e-9)
    assert simulation.time == whole.state.time == sum(pieces)


def test_going_on_from_a_runs_state_meets_fresh_noise():
    model = sg.Perceptron(N=60, K=(7, 19), gain=1.06, sigma=0.1)
    runs = [sg.simulate(model, 1200, transient=0, trial=2)]
    for _ in range(999):
        runs.append(sg.simulate(model, 1200, initial=runs[-1].state, transient=0))
    joined = np.concatenate([run.series for run in runs])
    whole = sg.simulate(model, 1_200_000, transient=0, trial=2).series
    np.testing.assert_allclose(joined, whole, atol=1e-7)
    first, second = abs(np.fft.rfft(joined.reshape(-1, 1200))[:, [140, 380]]).T
    assert np.count_nonzero(np.diff(first > second)) > 20


def test_a_plain_array_starts_the_clock_again_and_a_state_survives_pickling():
    state = sg.simulate(LOOP, 100, trial=5).state
    again = pickle.loads(pickle.dumps(state + 0.0))
    assert (again.time, again.trial) == (state.time, 5)
    assert type(state.max()) is np.float64
    plain = sg.Simulation(LOOP, initial=np.array(state))
    assert (plain.time, plain.trial) == (0, 0)


def test_a_copy_has_the_same_future_and_a_kick_moves_only_one():
    simulation = sg.Simulation(LOOP)
    simulation.settle()
    twin, kicked = simulation.copy(), simulation.copy()
    kicked.kick(0.5)
    assert np.sqrt(np.mean((kicked.state - twin.state) ** 2)) == pytest.approx(0.5)
    runs = [one.advance(200) for one in (simulation, twin, kicked)]
    np.testing.assert_array_equal(runs[0].series, runs[1].series)
    assert [run.settled for run in runs] == [True, True, None]
    noises = [run.series - run.output for run in runs]
    np.testing.assert_allclose(noises[0], noises[2], atol=1e-15)
    assert abs(runs[0].output - runs[2].output).max() > 0.01


def test_another_size_or_rule_keeps_the_newest_values():
    simulation = sg.Simulation(LOOP)
    series = simulation.advance(300).series
    simulation.model = LOOP.resized(20)
    np.testing.assert_array_equal(simulation.state, series[-20:])
    simulation.model = LOOP.resized(30)
    np.testing.assert_array_equal(simulation.state, np.r_[np.zeros(10), series[-20:]])
    simulation.model = LOOP.resized(9).replace(rule="parallel")
    np.testing.assert_array_equal(simulation.state, series[:-11:-1])
    assert simulation.time == 300


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_saved_as_json_or_a_pickle_it_goes_on_exactly(model):
    simulation = sg.Simulation(model, trial=7)
    simulation.skip(33)
    saved = sg.Simulation.from_dict(json.loads(json.dumps(simulation.to_dict())))
    pickled = pickle.loads(pickle.dumps(simulation))
    expected = simulation.advance(20).series
    for other in (saved, pickled):
        np.testing.assert_array_equal(other.advance(20).series, expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer"),
        ({"time": -1}, "time must be"),
        ({"state": [1, 2]}, "must have 50 values"),
        ({"state": [[1], 2]}, "vector of real numbers"),
        ({"state": [1e300] * 50}, "no value larger"),
        ({"model": {"class": "Path"}}, "model must be a link"),
    ],
)
def test_damaged_data_are_refused(change, message):
    with pytest.raises(sg.RefusalError, match=message):
        sg.Simulation.from_dict(sg.Simulation(LOOP).to_dict() | change)

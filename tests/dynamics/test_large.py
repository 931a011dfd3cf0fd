"""The kernels for long lines, large rings and large matrices of any weights."""

import math

import numpy as np
import pytest
from neurons import literal_run

import sgen_core as sg
from sgen_core.dynamics.tangent import carrier, lap_samples
from sgen_core.models.wiring import LARGE_MATRIX, LARGE_RING, LONG_LINE
from sgen_core.studies.growth import follow
from sgen_core.studies.run import State

FORCED = {"bias": -0.2, "drive": 0.4, "drive_k": 3.3, "sigma": 0.1}


@pytest.mark.parametrize("N", [LONG_LINE + 1, 1023, 1024, 1536, 1791, 12_300, 100_001])
def test_every_output_of_a_long_line_is_that_of_the_plain_sum(N):
    model, rng = sg.RandomPerceptron(N=N, beta=N**-0.5, sigma=0.5), np.random.default_rng(N)
    state = State(rng.uniform(-1, 1, N), time=int(rng.integers(10**9)))
    run = sg.Simulation(model, initial=state).advance(2 * N + 77)
    past, oldest_first = np.r_[state, run.series], model.beta * sg.weights(model)[::-1]
    steps = np.r_[:600, rng.integers(0, 2 * N + 77, 1500)]
    expected = [math.tanh(oldest_first @ past[t : t + N]) for t in steps]
    np.testing.assert_allclose(run.output[steps], expected, atol=2e-14, rtol=0)


@pytest.mark.parametrize("N", [LARGE_RING + 1, 511, 512])
def test_equal_rows_match_the_literal_sweep(N):
    model = sg.RandomPerceptron(N=N, rule="parallel", transfer="sin", **FORCED)
    sim, row = sg.Simulation(model), np.r_[0, model.line.J]
    np.testing.assert_array_equal(sg.weights(model), [np.roll(row, i) for i in range(N + 1)])
    expected = literal_run(model, np.asarray(sim.state), 3)
    np.testing.assert_allclose(sim.advance(3).series, expected, atol=1e-13, rtol=0)


@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_a_large_matrix_matches_the_literal_sweep(rule):
    J = np.random.default_rng(1).normal(size=2 * [LARGE_MATRIX + 3])
    model = sg.CustomNetwork(J=J, beta=0.04, rule=rule, transfer="sin", **FORCED)
    sim = sg.Simulation(model)
    expected = literal_run(model, np.asarray(sim.state), 2)
    np.testing.assert_allclose(sim.advance(2).series, expected, atol=1e-13, rtol=0)


def test_a_chaotic_long_line_does_not_depend_on_where_it_was_interrupted():
    model = sg.RandomPerceptron(N=3100, beta=0.5, transfer="sin", **FORCED)
    whole, sim, parts = sg.Simulation(model).advance(40_000).series, sg.Simulation(model), []
    for steps in (1, 30, 1, 1, 478, 1, 3000, 36_488):
        parts.append(sim.advance(steps).series)
        sim = sg.Simulation.from_dict(sim.to_dict())
    np.testing.assert_array_equal(np.concatenate(parts), whole)


@pytest.mark.parametrize("kind", [sg.RandomPerceptron, sg.RandomNetwork])
@pytest.mark.parametrize("rule", ["sequential", "parallel"])
def test_growth_matches_a_finite_difference_twin(kind, rule):
    model = kind(N=max(LONG_LINE, LARGE_MATRIX) + 1, rule=rule, transfer="sin", gain=2, **FORCED)
    sim, lap, gap = sg.Simulation(model), lap_samples(model), 1e-6
    state = np.asarray(sim.state)
    direction = state[::-1] / np.linalg.norm(state)
    [(growth, _)] = follow(sim, carrier(model, direction[None]), 2)
    ahead, behind = (literal_run(model, state + side * direction, 2 * lap) for side in (gap, -gap))
    apart = (ahead - behind).reshape(2, -1)[:, -len(state) :] / (2 * gap)
    expected = np.log(np.linalg.norm(apart, axis=1))
    np.testing.assert_allclose(growth[:, 0].cumsum(), expected, atol=1e-5)

import json
import math
from dataclasses import replace
from fractions import Fraction

import literal
import numpy as np
import pytest
from neurons import Layered, literal_run

import sgen_core as sg
from sgen_core.dynamics import elementary, lanes, neuron
from sgen_core.dynamics.tangent import carrier, lap_samples
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.parameters import PARAMETERS
from sgen_core.models.transfer import Transfer
from sgen_core.models.transfers import TRANSFERS
from sgen_core.studies.growth import follow
from sgen_core.studies.motion import Motion
from sgen_core.studies.run import State

FORCED = {"bias": -0.2, "drive": 0.4, "drive_k": 3.3}
MODELS = [
    sg.from_link(f"arch={arch}").resized(24).replace(rule=rule, gain=2)
    for arch, kind in ARCHITECTURES.items()
    for rule in kind.rules
    if math.isfinite(sg.from_link(f"arch={arch}").beta_c)
    if arch != "trained"  # whose chaos amplifies rounding; Layered has its wiring
]
MODELS += [
    sg.TwoLayer(N=24, K=(3, 5, 7, 10), phi=0.1, per_unit=2, out=(1, -0.6), beta=0.15),
    Layered(N=7, beta=0.5),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda m: f"{type(m).__name__}-{m.rule}")
every_transfer = pytest.mark.parametrize("transfer", literal.TRANSFERS)


def some_state(model, time=0):
    return State(np.random.default_rng(3).uniform(-1, 1, model.state_size), time)


def test_sin_and_sign_match_libm():
    rng = np.random.default_rng(1)
    near_zeros = np.pi * rng.integers(1, 3e7, 200)
    for x in np.r_[np.linspace(-9, 9, 999), np.geomspace(1e-300, 1e8, 999), near_zeros]:
        assert elementary.sin(x) == pytest.approx(math.sin(x), rel=1e-15, abs=1e-22)
    assert [elementary.sign(x) for x in (-3.0, -5e-324, -0.0, 0.0, 2.0)] == [-1, -1, 1, 1, 1]


@pytest.mark.parametrize(
    "model", [sg.Perceptron(K=2), sg.Perceptron(N=4, K=1, rule="parallel"), MODELS[-1]], ids=repr
)
def test_sin_stays_accurate_for_any_field_alone_and_in_lanes(model):
    model, fields = model.replace(transfer="sin", beta=0), np.geomspace(1, 1e99, 300)
    run = sg.Simulation(model).advance(300, drive=fields)
    expected = literal_run(model, np.zeros(model.state_size), 300, drive=fields)
    np.testing.assert_allclose(run.series, expected, atol=2e-15)


@pytest.mark.parametrize("f", TRANSFERS.values(), ids=TRANSFERS)
def test_a_transfer_describes_itself_truly(f):
    x = np.linspace(-5, 5, 100)
    slopes = (f.value(x + 1e-6) - f.value(x - 1e-6)) / 2e-6
    np.testing.assert_allclose(f.slope(x), slopes, atol=1e-8)
    np.testing.assert_allclose(np.exp(f.ln_slope(x)), abs(slopes), atol=1e-8)
    assert f.is_odd == np.allclose(f.value(-x), -f.value(x))


@every_transfer
@every_model
def test_every_kernel_matches_the_literal_loop(model, transfer):
    model = model.replace(transfer=transfer, sigma=0.1, **FORCED)
    count, state = 8 if model.is_ring else 90, some_state(model, time=31)
    added = np.sin(np.arange(count) ** 2) / 3
    run = sg.Simulation(model, initial=state).advance(count, drive=added)
    expected = literal_run(model, np.asarray(state), count, time=31, drive=added)
    np.testing.assert_allclose(run.series, expected, atol=1e-9)


@every_model
def test_a_chaotic_run_does_not_depend_on_where_it_was_interrupted(model):
    model = model.replace(transfer="sin", beta=40 * model.beta, sigma=0.01, **FORCED)
    whole, sim, parts = sg.Simulation(model).advance(500).series, sg.Simulation(model), []
    for steps in (1, 22, 1, 24, 130, 322):
        parts.append(sim.advance(steps).series)
        sim = sg.Simulation(model, initial=sim.state)
    np.testing.assert_array_equal(np.concatenate(parts), whole)


def test_a_saved_simulation_keeps_its_neuron_and_the_drives_phase():
    sim = sg.Simulation(sg.Perceptron(K=17, transfer="sin", gain=100, sigma=0.01, **FORCED))
    sim.advance(77)
    resumed = sg.Simulation.from_dict(json.loads(json.dumps(sim.to_dict())))
    np.testing.assert_array_equal(resumed.advance(40_000).series, sim.advance(40_000).series)


def test_the_drive_keeps_its_phase_at_late_times():
    model, time = sg.Perceptron(N=64, K=1, drive=1, drive_k=17.3), 4 * 10**12
    turns = [float(Fraction(17.3) * t / 64 % 1) for t in range(time, time + 50)]
    expected = np.cos(2 * np.pi * np.array(turns))
    np.testing.assert_allclose(neuron.forcing(model, time, 50), expected, atol=1e-14)


def test_a_tie_in_the_field_gives_plus_one():
    J, past = np.array([1, -1, 1, 1, -1, -1, 1, 1, 1, -1]), np.resize([1.0, 1, -1], 10)
    cosine = np.array([0, -1, 0, 1] * 3)
    for model, weights, state in [
        (sg.CustomPerceptron(J=J, beta=0.1, transfer="sign"), J, past),
        (sg.Perceptron(N=12, K=3, beta=0.1, transfer="sign"), cosine, -np.ones(12)),
    ]:
        exact, _ = literal.generate(weights, 1, state, np.zeros(99), f=literal.TRANSFERS["sign"])
        assert 0 in np.convolve(np.r_[state, exact], weights, "valid")
        np.testing.assert_array_equal(sg.Simulation(model, initial=state).advance(99).series, exact)


@every_transfer
def test_lanes_match_the_literal_loop(transfer):
    model = MODELS[-2].replace(transfer=transfer, sigma=0.1, **FORCED)
    past, N = np.asarray(some_state(model)), model.N
    sums = lanes.fourier_sums(model, model.line, past, range(35), readings=2, time=11)
    later = literal.forcing(model, 11, 4 * N) - literal.forcing(model, 0, 4 * N)
    for trial in (0, 34):
        series = literal_run(model, past, 4 * N, trial=trial, drive=later)
        expected = np.fft.fft(series.reshape(4, N)[1::2])[:, list(model.K)]
        np.testing.assert_allclose(sums[trial], expected, atol=1e-9)


def test_an_escape_under_a_drive_is_between_the_first_hidden_units_modes():
    model = sg.TwoLayer(N=31, K=(4, 9, 13, 6), per_unit=2, gain=1.1, sigma=0.2, **FORCED)
    past = np.cos(2 * np.pi * 4 * np.arange(31) / 31)
    times = lanes.first_passages(model, model.line, past, range(70), 10**5)
    for trial in (0, 69):  # the last takes over a lane that has run another
        series = literal_run(model, past, times[trial], trial=trial)
        power = abs(np.fft.fft(np.lib.stride_tricks.sliding_window_view(np.r_[past, series], 31)))
        assert np.flatnonzero(power[:, 9] >= power[:, 4]).tolist() == [times[trial]]


@pytest.mark.parametrize("transfer", ["tanh", "sin"])
@every_model
def test_growth_matches_a_finite_difference_twin(model, transfer):
    model = model.replace(transfer=transfer, sigma=0.1, **FORCED)
    state, lap, gap = some_state(model, time=5), lap_samples(model), 1e-6
    direction = np.asarray(state[::-1] / np.linalg.norm(state))
    [(growth, _)] = follow(sg.Simulation(model, initial=state), carrier(model, direction[None]), 3)
    ahead, behind = (
        literal_run(model, np.asarray(state) + side * gap * direction, 3 * lap, time=5)
        for side in (1, -1)
    )
    apart = (ahead - behind).reshape(3, -1)[:, -len(state) :] / (2 * gap)
    expected = np.log(np.linalg.norm(apart, axis=1))
    np.testing.assert_allclose(growth[:, 0].cumsum(), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("link", "motion"),
    [
        ("gain=1.5&bias=1", Motion.DECAYING),
        ("gain=1.5&bias=1&sigma=0.1", Motion.DECAYING),
        ("gain=1.5&bias=1&rule=parallel", Motion.DECAYING),
        ("gain=1.5&bias=0.1", Motion.REGULAR),
        ("gain=0.5&drive=0.3&drive_k=0.01", Motion.REGULAR),
        ("gain=0.5&transfer=sin", Motion.DECAYING),
        ("gain=100&transfer=sin", Motion.CHAOTIC),
        ("gain=1.5&transfer=sign", Motion.REGULAR),
    ],
)
def test_rest_need_not_be_at_zero(link, motion):
    assert sg.lyapunov(sg.from_link(f"N=50&K=17&phi=0.123&{link}"), 20_000).reading is motion


def test_a_further_function_needs_only_its_value_and_slope(monkeypatch):
    bump = Transfer("bump", lambda h: np.exp(-h * h), lambda h: -2 * h * np.exp(-h * h))
    monkeypatch.setitem(TRANSFERS, "bump", bump)
    monkeypatch.setitem(literal.TRANSFERS, "bump", bump.value)
    monkeypatch.setitem(
        PARAMETERS, "transfer", replace(PARAMETERS["transfer"], words=(*TRANSFERS,))
    )
    model = sg.Perceptron(N=24, K=5, phi=0.1, gain=0.5, transfer="bump", bias=0.5)
    test_every_kernel_matches_the_literal_loop(model, "bump")
    test_lanes_match_the_literal_loop("bump")
    test_growth_matches_a_finite_difference_twin(model, "bump")
    assert sg.lyapunov(model, 2000).reading is Motion.DECAYING
    np.testing.assert_allclose(sg.simulate(model, 1, transient=9000).series, math.exp(-0.25))


def test_only_a_link_that_uses_the_new_keys_says_so():
    plain = sg.Perceptron(K=7)
    assert sg.to_link(plain).startswith("v=1&")
    for change in ({"transfer": "sin"}, {"bias": -0.5}, {"drive": 0.1}, {"drive_k": 6.9}):
        link = sg.to_link(plain.replace(**change))
        assert link.startswith("v=2&")
        assert sg.from_link(link) == plain.replace(**change)


def test_resizing_keeps_a_drive_beside_its_mode():
    model = sg.Perceptron(N=200, K=61, drive=0.1, drive_k=61.01)
    assert (model.resized(50).K, model.resized(50).drive_k) == ((15,), 15.01)
    assert model.replace(drive_k=20).resized(50).drive_k == 5


def test_a_ring_can_be_driven_unit_by_unit():
    model, added = sg.RandomNetwork(N=5), np.random.default_rng(2).normal(size=(7, 6))
    state = np.asarray(some_state(model))
    run = sg.simulate(model, 7, transient=0, initial=state, drive=added)
    np.testing.assert_allclose(run.series, literal_run(model, state, 7, drive=added), atol=1e-12)


def test_an_array_drives_across_the_pieces_of_a_long_run():
    model = sg.Perceptron(K=7, gain=0.9, drive=0.3, drive_k=7.2)
    added = literal.forcing(model, 0, 70_000)
    by_array = sg.Simulation(model.replace(drive=0)).advance(70_000, drive=added).series
    np.testing.assert_allclose(by_array, sg.Simulation(model).advance(70_000).series, atol=1e-9)


@pytest.mark.parametrize(
    "drive", [[1, 2], 0.5, [1, 2, math.nan], ["a", "b", "c"], [1, 2, [3, 4]], [1j, 0, 0]]
)
def test_a_bad_array_is_refused_before_anything_moves(drive):
    sim = sg.Simulation(sg.Perceptron(K=7))
    with pytest.raises(sg.ParameterError, match="drive must"):
        sim.advance(3, drive=drive)
    assert sim.time == 0


@pytest.mark.parametrize("change", [{"transfer": "sin"}, {"bias": 0.01}, {"drive": 0.01}])
def test_splitting_refuses_another_neuron(change):
    with pytest.raises(sg.ParameterError, match=f"{next(iter(change))} must be"):
        sg.rare_escape(sg.Perceptron(N=200, K=(13, 31), gain=1.06, sigma=0.1, **change))


def test_hidden_units_take_their_modes_in_order():
    model = sg.from_link("arch=two-layer&N=30&K=3,5,7,10&phi=0.1,0.2,0.3,0.4&per_unit=2&out=1,0.5")
    modes = [literal.mode(30, K, phi) for K, phi in zip(model.K, model.phi, strict=True)]
    np.testing.assert_allclose(sg.weights(model), np.reshape(modes, (2, 2, 30)).sum(1), atol=1e-12)
    assert model.changed("per_unit", 1).out == (1, 0.5, 1, 1)
    with pytest.raises(sg.ParameterError, match="per_unit must divide"):
        model.changed("per_unit", 3)

import math
from fractions import Fraction

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.studies.cycles import find_cycle

DRIVEN = sg.Perceptron(N=200, K=61, gain=1.5, drive=0.1)


def literal_cycle(model):
    """Step the state until it is one that was seen before."""
    J, state, seen = sg.weights(model), np.asarray(sg.Simulation(model).state), {}
    while (key := state.tobytes()) not in seen:
        seen[key] = len(seen)
        if model.is_ring:
            state = np.where(J @ state + model.bias >= 0, 1.0, -1.0)
        else:
            state = np.r_[state[1:], 1.0 if J @ state[::-1] + model.bias >= 0 else -1.0]
    return len(seen) - seen[key]


@pytest.mark.parametrize("seed", range(12))
def test_a_cycle_is_as_long_as_in_the_literal_loop(seed):
    common = {"transfer": "sign", "beta": 1, "seed": seed, "bias": 0.3 * (seed % 2)}
    line = sg.RandomPerceptron(N=10 + 5 * seed, **common)
    ring = sg.RandomNetwork(N=6 + seed, rule="parallel", **common)
    for model in (line, ring):
        assert sg.measure(model, "cycle").value == literal_cycle(model)


def test_at_phase_zero_the_cycle_follows_from_the_wave_number():
    reading = sg.measure(sg.Perceptron(N=60, K=14, gain=2, sigma=0.05), "cycle")
    assert (reading.value, reading.predicted) == (30, 30)
    assert reading.details.frequency == Fraction(14, 60)
    assert "noise is switched off" in reading.reason


def test_a_loop_and_a_cycle_past_the_limit_give_no_length():
    assert sg.measure(sg.Perceptron(N=50, K=17, phi=0.123), "cycle").value is None
    model = sg.Perceptron(N=50, K=17, transfer="sign", drive=9, drive_k=50 / 301)
    assert find_cycle(sg.Simulation(model), 300) is None
    assert find_cycle(sg.Simulation(model), 301).length == 301


def test_a_pattern_that_the_drive_breaks_later_is_no_cycle():
    """24/71 is so near the drive's 169/500 that the bits repeat after 71 steps for a while."""
    model = sg.Perceptron(N=50, K=17, transfer="sign", drive=1, drive_k=16.9)
    reading, bits = sg.measure(model, "cycle"), sg.simulate(model, 5000).series
    assert reading.value == next(n for n in range(1, 2000) if (bits[n:] == bits[:-n]).all())
    assert reading.details.is_proved
    slow = sg.measure(model.replace(drive_k=1e-9), "cycle", steps=1000)
    assert "may break it" in slow.reason


def test_a_narrow_range_of_locking_shows_both_its_ends():
    view = sg.measure(DRIVEN.replace(drive=0.001, drive_k=61), "locking").view()
    low, high = map(float, view.readings[-1].predicted.split(" to "))
    assert (high - low) / 2 == pytest.approx(0.001 / (math.pi * 1.528), rel=0.05)


def test_inside_the_range_the_neuron_takes_the_drives_frequency():
    model = DRIVEN.replace(drive_k=61.015, sigma=0.02)
    assert sg.measure(model, "locking").value > 0.99
    assert sg.measure(model, "frequency").predicted == pytest.approx(61.015 / 200)
    assert all(sg.measure(model, name).agrees for name in ("locking", "amplitude", "frequency"))


def test_outside_it_the_phase_slips_as_adlers_equation_says():
    reading, half = sg.measure(DRIVEN.replace(drive_k=61.04), "locking"), 0.1 / (math.pi * 1.528)
    slip = math.sqrt(0.04**2 - half**2)
    assert [reading.more["slip"], reading.more["slip_theory"]] == pytest.approx([-slip] * 2, 0.03)
    assert reading.value == pytest.approx((0.04 - slip) / half, abs=0.05)
    assert reading.agrees


@pytest.mark.parametrize("changes", [{"drive": 0}, {"drive_k": 200}])
def test_without_an_oscillating_drive_there_is_nothing_to_lock_to(changes):
    reading = sg.measure(DRIVEN.replace(**changes), "locking")
    assert reading.value is None
    assert "drive" in reading.reason


def test_the_spectrum_of_a_delay_line_sums_to_its_mean_log_determinant():
    model = sg.RandomPerceptron(N=20, gain=8, transfer="sin", seed=2)
    reading = sg.measure(model, "kaplan_yorke")
    exponents = np.array([one.value for one in reading.details.exponents])
    J, series = model.beta * sg.weights(model), sg.simulate(model, 100_000).series
    fields = np.convolve(series, J, "valid")
    assert exponents.sum() == pytest.approx(np.log(abs(J[-1] * np.cos(fields))).mean(), abs=0.02)
    sums = np.cumsum(exponents)
    assert reading.value == pytest.approx(np.interp(0, -sums[12:], np.arange(13, 21)), abs=0.2)
    assert reading.more["entropy"] == pytest.approx(sums.max(), rel=0.02)


def test_too_few_exponents_give_no_dimension():
    model = sg.RandomPerceptron(N=20, gain=8, transfer="sin", seed=2)
    reading = sg.measure(model, "kaplan_yorke", count=3)
    assert reading.value is None
    assert "more exponents" in reading.reason

import math

import literal
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgen_core.dynamics.amplitude_map import map_passages
from sgen_core.dynamics.noise import trial_keys
from sgen_core.theory import amplitude_map


def literal_passage(tau, variance, key, longest):
    """Eq 32."""
    x, y = 2.0, 0.0
    kicks = literal.noise(key, 2 * longest, math.sqrt(variance), "gaussian").reshape(-1, 2)
    for step, (kick_x, kick_y) in enumerate(kicks, 1):
        x, y = (
            x - tau * (-x + x**3 / 4 + x * y**2 / 2) + kick_x,
            y - tau * (-y + y**3 / 4 + y * x**2 / 2) + kick_y,
        )
        if abs(y) >= abs(x):
            return step
    return None


@settings(max_examples=12)
@given(st.floats(0.03, 0.1), st.floats(0.5, 2), st.integers(0, 99), st.integers(1, 70))
def test_every_trial_ends_at_the_literal_maps_step(tau, ratio, seed, trials):
    keys = trial_keys(seed, range(trials))
    times = map_passages(tau, tau / ratio, keys).tolist()
    assert times == [
        literal_passage(tau, tau / ratio, *trial) for trial in zip(keys, times, strict=True)
    ]


def test_the_mean_time_is_near_eyring_and_kramers():
    times = map_passages(0.02, 0.02 / 8, trial_keys(1, range(500)))
    assert times.mean() == pytest.approx(amplitude_map.escape_time(0.02, 8), rel=0.3)


@given(st.floats(0, 3), st.floats(0, 3))
def test_the_map_slides_down_the_potential(x, y):
    tau, h, U = 1e-6, 1e-6, amplitude_map.potential
    moved = amplitude_map.step(math.sqrt(tau) * np.array([x, y]), tau) / math.sqrt(tau)
    gradient = np.array([U(x + h, y) - U(x - h, y), U(x, y + h) - U(x, y - h)]) / (2 * h)
    np.testing.assert_allclose((moved - [x, y]) / tau, -gradient, atol=1e-4)


def test_the_barrier_lies_between_well_and_saddle():
    U, saddle = amplitude_map.potential, amplitude_map.SADDLE
    assert U(saddle, saddle) - U(amplitude_map.WELL, 0) == pytest.approx(amplitude_map.BARRIER)

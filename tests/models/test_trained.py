import numpy as np
import pytest

import sgen_core as sg
from sgen_core.scans.ranges import usual_span

EXAMPLE = sg.from_link("arch=trained")


def test_it_runs_its_formula_from_its_own_state():
    model = EXAMPLE.replace(gain=1.02)
    simulation = sg.Simulation(model)
    x, J = list(simulation.state), np.reshape(model.J, (-1, model.N))
    assert np.allclose(x, model.state, atol=1e-3)
    for _ in range(40):
        units = np.tanh(1.02 * J @ x[: -model.N - 1 : -1] + model.biases)
        x.append(model.readout[0] + units @ model.readout[1:])
    assert np.allclose(simulation.advance(40).series, x[model.N :])


@pytest.mark.parametrize("key", ["gain", "beta"])
def test_its_gain_is_scanned_near_that_of_its_training(key):
    values = usual_span(EXAMPLE, key, "lyapunov").values(key)
    assert 1 in values
    assert max(values) < 1.5


def test_a_longer_window_changes_nothing():
    longer = EXAMPLE.resized(20)
    runs = (sg.Simulation(one, initial=one.state).advance(50).series for one in (EXAMPLE, longer))
    assert longer.N == 20
    assert np.allclose(*runs)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ("J=1,2,3&biases=0&readout=0,1&state=0,0", "J must list 2 numbers"),
        ("J=1,2&biases=0&readout=1&state=0,0", "readout must list 2 numbers"),
        ("J=1,2&biases=0&readout=0,1&state=0,0&N=3", "N must be the length of state"),
        ("J=1,2&biases=0&readout=0,1e99&state=0,0", "readout must be a list"),
        ("J=1&biases=0&readout=0,1&state=0", "N must be"),
        ("J=1,2", "biases must"),
    ],
)
def test_lists_that_do_not_go_together_are_refused(pairs, message):
    with pytest.raises(sg.ParameterError, match=message):
        sg.from_link(f"arch=trained&{pairs}")

"""Hysteresis, basins and the orbit diagram, against literal loops."""

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.charts import Cloud
from sgen_core.scans import Design
from sgen_core.service.budget import advance

RIVALS = sg.Perceptron(N=200, K=(13, 31), gain=1.5)


def literal_leader(model, state, steps):
    J, values = model.beta * sg.weights(model)[::-1], list(state)
    for _ in range(steps):
        values.append(np.tanh(J @ values[-model.N :]))
    return np.argmax(abs(np.fft.rfft(values[-model.N :])))


def test_a_carried_state_switches_late_on_the_way_up_and_on_the_way_down():
    """An independent simulation switches at R = 1.43 and 0.818."""
    values = [0.7, 0.78, 0.86, 1.0, 1.38, 1.48]
    table = sg.scan(RIVALS, "R", values[::-1], "frequency", mode=2, carry=True, steps=2048).table
    assert table.R.tolist() == [*values, *values[::-1]]
    assert table.direction.tolist() == ["up"] * 6 + ["down"] * 6
    assert (200 * table.frequency).round().tolist() == [13] * 5 + [31] * 5 + [13] * 2


def test_the_page_makes_a_carried_scan_in_slices_with_the_same_numbers():
    noisy = sg.Perceptron(N=30, K=7, phi=0.1, sigma=0.05)
    design = Design(noisy, {"N": [30, 60, 90]}, "amplitude", options={"steps": 512}, carry=True)
    while (progress := advance(design.study())).fraction < 1:
        pass
    assert progress.result.rows == design.study().run().rows
    assert len({reading.value for reading in progress.result.readings}) == 6


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("N", [50, 60], "diffusion"), {}, "runs of its own"),
        ((("N", "phi"), ([50], [0]), "width"), {}, "one parameter"),
        (("N", [50, 60], "width"), {"trials": 3}, "one trial"),
        (("R", [1, 2], "width"), {"mode": 3}, "mode must be"),
    ],
)
def test_what_cannot_be_carried_is_named(arguments, options, message):
    with pytest.raises(sg.RefusalError, match=message):
        sg.scan(RIVALS, *arguments, carry=True, **options)


def test_basin_shares_are_those_of_literal_runs_from_the_same_starts():
    model = sg.Perceptron(N=40, K=(3, 13), R=(1, 0.9), gain=1.5, sigma=0.2, start=2)
    reading = sg.measure(model, "basins", trials=24)
    starts = (sg.Simulation(model.replace(start="random"), trial=k).state for k in range(24))
    leaders = [literal_leader(model, start, 2000) for start in starts]
    assert 0 < leaders.count(13) < 12
    assert reading.value == reading.more["mode_1"] == leaders.count(3) / 24
    assert reading.more["mode_2"] == leaders.count(13) / 24
    assert sg.measure(model.replace(gain=0.8), "basins", trials=4).more["rest"] == 1


def test_the_orbit_diagram_has_rest_a_cycles_few_values_and_a_loops_band():
    def visited(model):
        found = sg.scan(model, "gain", [0.5, 3], "orbit", effort="quick")
        [cloud] = [one for one in found.view().charts[0].traces if isinstance(one, Cloud)]
        return [cloud.y[cloud.x == gain] for gain in (0.5, 3)]

    rest, cycle = visited(sg.Perceptron(N=40, K=10, gain=3))
    assert (rest.tolist(), len(cycle) <= 4) == ([0], True)
    loop = sg.Perceptron(N=50, K=17, phi=0.123, gain=3)
    band = visited(loop)[1]
    assert len(band) > 100
    assert band.max() == pytest.approx(sg.simulate(loop, 5000).series.max(), abs=1e-3)

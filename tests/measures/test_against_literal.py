"""The measurements themselves, against obvious ones made on the papers' formula."""

import literal
import numpy as np
import pytest
from scipy.spatial import KDTree

import sgen_core as sg
from benchmarks import audit


def literal_run(model, steps, sigma):
    """From the settled state, with noise of its own."""
    past = sg.simulate(model, 1).state
    noise = sigma * np.random.default_rng(1).standard_normal(steps)
    return literal.generate(sg.weights(model), model.beta, past, noise)


def plane(x):
    return np.column_stack([x[1:], x[:-1]])


def width_from_a_dense_loop(model, output):
    """The distance to the line through the two nearest of two million clean points."""
    loop = plane(sg.simulate(model.replace(sigma=0), 2_000_000).output)
    _, nearest = KDTree(loop, balanced_tree=False, compact_nodes=False).query(plane(output), 8)
    along = loop[nearest[:, -1]] - loop[nearest[:, 0]]
    to_point = plane(output) - loop[nearest[:, 0]]
    cross = along[:, 0] * to_point[:, 1] - along[:, 1] * to_point[:, 0]
    return np.sqrt(np.mean(cross**2 / np.sum(along**2, axis=1)))


@pytest.mark.parametrize("seed", range(8))
def test_amplitude_and_frequency_at_random_states(seed):
    model = audit.one_mode(np.random.default_rng([7, seed]))
    series, _ = literal_run(model, 16_384, model.sigma)
    field = model.beta * np.convolve(series, np.ravel(sg.weights(model)), "valid")
    line = np.argmax(abs(np.fft.rfft(field, 1 << 20))) / (1 << 20)
    assert sg.measure(model, "amplitude").value == pytest.approx(2**0.5 * field.std(), rel=0.02)
    assert sg.measure(model, "frequency").value == pytest.approx(line, abs=0.02 / model.N)


@pytest.mark.parametrize(
    "link",
    [
        "N=50&K=17&phi=0.123&gain=3&sigma=0.0577",
        "N=50&K=17&phi=0.123&gain=5.03&sigma=0.0577",
        "N=50&K=17&phi=0.9&gain=1.5&sigma=0.01",
        "N=137&K=21&phi=-0.41&gain=1.3&sigma=0.004",
    ],
)
def test_width_against_a_dense_clean_loop(link):
    model = sg.from_link(link)
    _, output = literal_run(model, 30_000, model.sigma)
    expected = width_from_a_dense_loop(model, output)
    assert sg.measure(model, "width").value == pytest.approx(expected, rel=0.15)


def test_a_saturated_loops_width_falls_with_the_noise():
    model = sg.Perceptron(N=50, K=17, phi=0.123, gain=5.03, sigma=0.01)
    loud, faint = (sg.measure(model.replace(sigma=s), "width").value for s in (0.01, 1e-4))
    assert loud / faint == pytest.approx(100, rel=0.1)

import math

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.analysis.thresholds import crossing, threshold
from sgen_core.scans.regimes import SIDE, design, plane
from sgen_core.studies import units

MODEL = sg.Network(N=48, K=(7, 17), phi=(0.2, 0.1), gain=2, seed=5)


def test_a_map_is_whole_from_its_first_cell_and_only_gets_finer():
    axes = plane(MODEL, "alpha", "gain")
    study = design(MODEL, "alpha", "gain").study()
    results = list(study.results())
    for done in (1, 4, 20, len(results)):
        exponents, links = study.reduce(results[:done]).grid()
        assert len(set(np.ravel(links))) == done
    for gain, row in zip(axes["gain"], links, strict=True):
        models = list(map(sg.from_link, row))
        assert [model.alpha for model in models] == axes["alpha"]
        assert {(model.gain, model.seed, model.K) for model in models} == {(gain, 5, (7, 17))}
    assert (exponents[0, :3] < -0.1).all()
    assert (abs(exponents[4:8, 0]) < 0.01).all()
    assert np.median(exponents[8:, 7:10]) > 0.3
    assert (
        sg.measure(sg.from_link(links[9][8]), "lyapunov", effort="quick").value == exponents[9, 8]
    )


def test_a_generators_map_shows_its_onset_rising_with_the_phase():
    model = sg.Perceptron(N=30, K=7)
    axes = plane(model, "phi", "beta")
    gain = np.outer(axes["beta"], np.sinc(axes["phi"])) * 15
    at_rest = np.isnan(design(model, "phi", "beta").study().run().grid("concentration")[0])
    assert at_rest.shape == (SIDE, SIDE)
    assert not at_rest[gain > 1.15].any()
    assert at_rest[:, 4:-4][gain[:, 4:-4] < 0.85].all()


@pytest.mark.parametrize("sides", [("alpha", "alpha"), ("gain", "beta"), ("K", "N")])
def test_a_map_needs_two_independent_parameters(sides):
    with pytest.raises(ValueError, match="two independent"):
        plane(MODEL, *sides)


def test_a_threshold_is_read_from_the_monotone_fit_and_its_error_is_honest():
    x = np.geomspace(1, 64, 13)
    assert crossing(x, np.log(x), 2) == pytest.approx(math.exp(2))
    assert math.isnan(crossing(x, np.log(x), 5))
    noise = np.random.default_rng(1).normal(0, 0.5, (60, 13, 20))
    found = [threshold(x, np.log(x)[:, None] + one, np.median, 2) for one in noise]
    values, errors = np.array([(one.value, one.error) for one in found]).T
    assert values.mean() == pytest.approx(math.exp(2), rel=0.05)
    assert values.std() == pytest.approx(errors.mean(), rel=0.3)


def test_the_spatial_line_is_found_to_a_small_part_of_a_bin():
    states = np.cos(2 * np.pi * 33.137 * np.arange(501) / 500 + np.arange(4)[:, None])
    spectrum = units.spatial_spectrum(states)
    assert 500 * units.spatial_peak(spectrum) == pytest.approx(33.137, abs=1e-3)
    assert np.trapezoid(spectrum.power, spectrum.frequency) == pytest.approx(0.5, rel=1e-3)

import numpy as np
import pytest

from sgen_core.analysis.unfolding import divergence, false_neighbours, mutual_information
from sgen_core.studies.specimens import coloured_noise, henon, logistic


def test_the_information_of_gaussian_noise_is_the_closed_form():
    x = coloured_noise(20_000, exponent=2, corner=0.03)
    rho = np.array([np.corrcoef(x[lag:], x[:-lag])[0, 1] for lag in (2, 4, 8)])
    found = mutual_information(x, 8)[[2, 4, 8]]
    assert found == pytest.approx(-np.log2(1 - rho**2) / 2, abs=0.05)


def test_henon_s_map_unfolds_in_two_dimensions_and_noise_in_none():
    assert false_neighbours(henon(2000), 1, 1, 2) > 0.5
    assert false_neighbours(henon(2000), 2, 1, 2) == 0
    assert false_neighbours(coloured_noise(2000, exponent=0), 5, 1, 2) > 0.1


def test_neighbours_part_at_the_exponent():
    curve = divergence(logistic(2000, r=4.0), 2, 1, 2, 7)
    assert curve[7] - curve[5] == pytest.approx(2 * np.log(2), rel=0.1)

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgen_core.analysis.estimate import Estimate
from sgen_core.analysis.fits import fit_line, fit_power_law, mean_of, ratio_of, share_of

X = np.array([1.0, 2, 4, 7, 11, 16])


@given(st.floats(-3, 3), st.floats(0.01, 100))
def test_a_power_law_is_recovered(exponent, prefactor):
    fit = fit_power_law(X, [Estimate(y, y / 50) for y in prefactor * X**exponent])
    assert fit.slope.value == pytest.approx(exponent, abs=1e-9)
    assert fit.slope.error == pytest.approx(1 / 50 / math.sqrt(len(X) * np.log(X).var()))
    assert fit.power_law(3.0) == pytest.approx(prefactor * 3**exponent)


@pytest.mark.parametrize("understated", [1, 5])
def test_a_slopes_error_matches_its_scatter_even_if_the_points_understate_theirs(understated):
    random, x = np.random.default_rng(1), np.arange(20.0)
    errors = 0.1 + x / 20
    fits = [
        fit_line(x, list(map(Estimate, random.normal(2 * x, errors), errors / understated)))
        for _ in range(400)
    ]
    scatter = np.std([fit.slope.value for fit in fits])
    assert np.mean([fit.slope.error for fit in fits]) == pytest.approx(scatter, rel=0.15)


def test_a_line_needs_three_usable_places():
    good, unknown = Estimate(1, 0.1), Estimate(1, math.nan)
    assert fit_line([], []) is None
    assert fit_line([1, 1, 2], [good] * 3) is None
    assert fit_line([1, 2, 3], [good, good, unknown]) is None
    assert fit_power_law([1, 2, 3], [good, good, Estimate(-1, 0.1)]) is None


def test_errors_of_means_ratios_and_shares():
    assert mean_of([1, 3]) == Estimate(2, 1)
    assert math.isnan(mean_of([1]).error)
    assert ratio_of(Estimate(10, 0.3), Estimate(5, 0.2)).error == pytest.approx(0.1)
    assert share_of([True, False] * 50) == Estimate(0.5, 0.05)
    assert share_of([True] * 100).error == pytest.approx(0.01, rel=0.02)

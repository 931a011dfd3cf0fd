import numpy as np
import pytest

from sgen_core.analysis.surrogates import surrogate
from sgen_core.studies.specimens import coloured_noise, generated, henon, lorenz
from sgen_core.studies.survey import analyze


def test_a_surrogate_keeps_the_values_and_nearly_the_spectrum_but_not_the_order():
    x = lorenz(4096, interval=0.1)
    y = surrogate(x, np.random.default_rng(1))
    np.testing.assert_array_equal(np.sort(y), np.sort(x))
    ours, theirs = abs(np.fft.rfft(y)), abs(np.fft.rfft(x))
    assert np.linalg.norm(ours - theirs) < 0.03 * np.linalg.norm(theirs)
    assert abs(np.corrcoef(x, y)[0, 1]) < 0.2


def test_chaos_differs_from_all_its_surrogates():
    test = analyze(henon(3000)).surrogates
    assert test.differs
    assert test.p_value == 1 / 20


@pytest.mark.parametrize("skew", [lambda x: x, np.exp])
def test_linear_noise_does_not_however_it_is_skewed(skew):
    assert not analyze(skew(coloured_noise(4000, 1, 2, 0.02))).surrogates.differs


def test_a_loop_keeps_its_dimension_whatever_its_surrogates_look_like():
    found = analyze(generated("N=50&K=17&phi=0.123&gain=1.05", 5000))
    assert found.dimension.value == pytest.approx(1, abs=0.1)
    assert "loop or a torus" in found.surrogates.verdict

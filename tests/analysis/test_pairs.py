import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgen_core as sg


@given(
    seed=st.integers(0, 999),
    length=st.integers(30, 400),
    dims=st.lists(st.integers(1, 6), min_size=1, max_size=4),
    delay=st.integers(1, 5),
    theiler=st.integers(0, 40),
    radii=st.integers(1, 70),
    on_a_grid=st.booleans(),
    sampled=st.booleans(),
)
def test_counts_equal_the_literal_ones(
    seed, length, dims, delay, theiler, radii, on_a_grid, sampled
):
    rng = np.random.default_rng(seed)
    x, radii = rng.normal(size=length).cumsum(), rng.uniform(0, 8, radii)
    if on_a_grid:  # many distances then equal a radius, or zero, exactly
        x, radii = x.round() / 10, np.sqrt((radii**2).round()) / 10
    times = rng.choice(length, length // 2, replace=False) if sampled else None
    found = sg.correlation_sum(x, radii, dims, delay, theiler, times=times)
    expected = literal.pair_counts(x, [*radii, np.inf], dims, delay, theiler, times)
    assert found.pairs.dtype == np.int64
    np.testing.assert_array_equal(found.pairs, expected[:, :-1])
    np.testing.assert_array_equal(found.total, expected[:, -1])


def test_evenly_spaced_points_have_a_closed_form_on_any_number_of_workers():
    n = 9000
    for workers in (1, 3, None):
        found = sg.correlation_sum(np.arange(n), [0, 3, 100], dims=(1,), theiler=2, workers=workers)
        assert found.pairs.tolist() == [[0, n - 3, sum(n - gap for gap in range(3, 101))]]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("x", [1.0, np.nan, 2, 3, 4, 5]),
        ("x", np.ones((9, 2))),
        ("x", [1, 2]),
        ("radii", [-1]),
        ("dims", ()),
        ("dims", (0,)),
        ("delay", 0),
        ("theiler", -1),
        ("workers", 0),
        ("times", [0, 99]),
    ],
)
def test_a_bad_argument_is_named(key, value):
    with pytest.raises(ValueError, match=f"^{key} must"):
        sg.correlation_sum(**{"x": np.arange(9.0), "radii": [1], key: value})

import tracemalloc
from unittest.mock import patch

import literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.neighbors import KDTree

import sgen_core as sg
from sgen_core.analysis import pair_leaves, pairs
from sgen_core.studies.specimens import henon, lorenz

SERIES = {
    "Hénon": henon,
    "Lorenz": lorenz,
    "heavy tails": lambda n: np.random.default_rng(1).standard_cauchy(n),
    "equal values": lambda n: np.random.default_rng(1).poisson(1, n) * 1.0,
}


def assert_literal(x, radii, dims, delay=1, theiler=0, times=None):
    found = sg.correlation_sum(x, radii, dims, delay, theiler, times=times)
    expected = literal.pair_counts(x, [*radii, np.inf], dims, delay, theiler, times)
    assert found.pairs.dtype == found.total.dtype == np.int64
    np.testing.assert_array_equal(found.pairs, expected[:, :-1])
    np.testing.assert_array_equal(found.total, expected[:, -1])


@given(
    seed=st.integers(0, 999),
    length=st.integers(30, 400),
    dims=st.lists(st.integers(1, 6), min_size=1, max_size=4),
    delay=st.integers(1, 5),
    theiler=st.just(0) | st.integers(0, 40) | st.integers(0, 400),
    radii=st.integers(1, 70),
    on_a_grid=st.booleans(),
    sampled=st.booleans(),
    block=st.sampled_from([200, 700, pair_leaves.BLOCK_COORDINATES]),
    task=st.sampled_from([1, 3, pairs.LEAVES_PER_TASK]),
)
def test_counts_equal_the_literal_ones(
    seed, length, dims, delay, theiler, radii, on_a_grid, sampled, block, task
):
    rng = np.random.default_rng(seed)
    x, radii = rng.normal(size=length).cumsum(), rng.uniform(0, 8, radii)
    if on_a_grid:  # many distances then equal a radius, or zero, exactly
        x, radii = x.round() / 10, np.sqrt((radii**2).round()) / 10
    times = rng.choice(length, length // 2, replace=False) if sampled else None
    with (
        patch.object(pair_leaves, "BLOCK_COORDINATES", block),
        patch.object(pairs, "LEAVES_PER_TASK", task),
    ):
        assert_literal(x, radii, dims, delay, theiler, times)


@pytest.mark.parametrize("name", SERIES)
def test_counts_equal_scikit_learns(name):
    x, radii, dims = SERIES[name](1000), np.geomspace(0.011, 30, 12), (2, 3, 6, 10)
    for m, found in zip(dims, sg.correlation_sum(x, radii, dims).pairs, strict=True):
        vectors = sliding_window_view(x, m).copy()
        ordered = KDTree(vectors).two_point_correlation(vectors, radii)
        np.testing.assert_array_equal(found, (ordered - len(vectors)) // 2)


@pytest.mark.parametrize("theiler", [0, 150])
def test_distances_and_radii_that_differ_in_their_last_bits_are_told_apart(theiler):
    rng = np.random.default_rng(1)
    x = rng.integers(0, 2, 300) + rng.integers(0, 8, 300) * 2.0**-50
    assert_literal(x, [0, *(1 + np.arange(-8, 9) * 2.0**-50)], (1, 2), theiler=theiler)


@pytest.mark.parametrize("block", [200, pair_leaves.BLOCK_COORDINATES])
def test_vectors_that_run_past_the_end_are_left_out_even_at_a_huge_radius(block):
    with patch.object(pair_leaves, "BLOCK_COORDINATES", block):
        assert_literal(henon(400), [0.1, 1, 1e200], (2, 3, 5), 90, times=np.arange(400))


def test_distances_whose_squares_overflow_are_beyond_any_radius_that_is_allowed():
    x = [0, 1, 1e300, 1e300, -1e300]
    assert sg.correlation_sum(x, [0, 1e150], dims=(1,)).pairs.tolist() == [[1, 2]]
    with pytest.raises(sg.ParameterError, match=r"^radii must be at most"):
        sg.correlation_sum(x, [1e300], dims=(1,))


def test_memory_does_not_grow_with_the_embedding_dimension():
    x = henon(200_000)
    sg.correlation_sum(x[:100], [1])  # compiling is not counted
    tracemalloc.start()
    try:
        with patch.object(pair_leaves, "BLOCK_COORDINATES", 2**16):  # small beside this series
            sg.correlation_sum(x, [1e-6], dims=(64,))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * x.nbytes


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

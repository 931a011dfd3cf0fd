import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import sgen_core as sg
from sgen_core.service import budget, looks
from sgen_core.service.backend import BoundedCache
from sgen_core.service.cache import cached, key_of, store
from sgen_core.studies.study import Study

calls = []


@pytest.fixture(autouse=True)
def _empty_cache():
    store.clear()
    calls.clear()


def slow_square(x):
    calls.append(x)
    time.sleep(0.05)
    return x * x


def test_thirty_identical_requests_compute_once():
    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(cached(slow_square), [3] * 30)) == [9] * 30
    assert calls == [3]


def test_keys_tell_apart_exactly_what_differs():
    def key(value):
        return key_of(partial(slow_square, value))

    zeros, changed = np.zeros(5000), np.eye(5000, 1, -2500).ravel()
    assert key(1) == key(1.0)
    assert key(sg.from_link("K=3&beta=1/4")) == key(sg.Perceptron(K=[3], beta=0.25))
    different = [zeros, changed, sg.Perceptron(K=3), sg.Committee(K=3), "1", 1, True, (1,)]
    assert len(set(map(key, different))) == len(different)
    with pytest.raises(TypeError):
        key(lambda: 0)


def test_the_cache_is_bounded_in_bytes_and_drops_the_least_recently_used():
    cache = BoundedCache(max_bytes=100_000)
    for key in "abcdefgh":
        cache.set(key, bytes(30_000))
        cache.get("a")
    assert [key for key in "abcdefgh" if cache.has(key)] == ["a", "g", "h"]
    assert not cache.set("huge", bytes(200_000))
    assert cache.memory.currsize <= 100_000


def test_a_study_advances_in_slices_with_no_state_but_the_cache():
    study = Study([partial(slow_square, x) for x in range(6)], sum)
    steps = [budget.advance(study)]
    while steps[-1].fraction < 1:
        steps.append(budget.advance(study))
    assert len(steps) >= 3
    assert steps[-1].result == 55
    assert calls == list(range(6))


def test_the_page_shows_the_series_that_python_gives():
    model = sg.from_link("arch=committee")
    run = looks.run(looks.Look(model))
    np.testing.assert_array_equal(run.series, sg.simulate(model, len(run.series)).series)


def test_work_over_the_budget_is_refused():
    with pytest.raises(budget.OverBudgetError, match="too large"):
        looks.run(looks.Look(sg.Network(N=4000, alpha=128, gamma=64)))

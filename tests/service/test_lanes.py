"""Who waits for whom. Lanes are held by events, so nothing here depends on a clock."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import sgen_core as sg
from sgen_core.lazy import cached_property
from sgen_core.models import draws
from sgen_core.service.queue import BusyError, Lane
from sgen_core.service.weighing import LIGHT_FRAME, expect


def stays():
    return False


@contextmanager
def held(lane):
    """The lane's one thread is taken. Yields a function that queues work, and waits till it is."""
    has_joined, may_end, submit = threading.Semaphore(0), threading.Event(), lane._threads.submit
    lane._threads.submit = lambda job: (submit(job), has_joined.release())

    def queued(*request):
        future = pool.submit(lane.run, *request)
        assert has_joined.acquire(timeout=60)
        return future

    with ThreadPoolExecutor(8) as pool:
        has_begun = threading.Event()
        queued(lambda: has_begun.set() or may_end.wait(), stays)
        has_begun.wait()
        try:
            yield queued
        finally:
            may_end.set()


def test_a_full_lane_refuses_and_a_visitor_who_leaves_gives_up_the_place():
    lane, done, has_left = Lane(1, places=2), [], threading.Event()
    with held(lane) as queued:
        leaver = queued(lambda: done.append("leaver"), has_left.is_set)
        with pytest.raises(BusyError):
            lane.run(lambda: done.append("refused"), stays)
        has_left.set()
        assert isinstance(leaver.exception(60), BusyError)
        queued(lambda: done.append("patient"), stays)
    assert done == ["patient"]


def test_work_under_way_stops_when_its_visitor_leaves():
    has_left = threading.Event()

    def endless():
        has_left.set()
        sg.Simulation(sg.Perceptron(K=3)).skip(10**12)

    with pytest.raises(BusyError):
        Lane(1, 1).run(endless, has_left.is_set)


def test_cheap_work_goes_before_dear_work(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    done = []
    with held(Lane(1, 8)) as queued:
        for cost in (2e8, 2e7, 1e8):
            queued(lambda cost=cost: done.append(cost), stays, cost)
    assert done == [2e7, 1e8, 2e8]


def test_a_large_model_is_built_once_and_in_the_slower_lane(monkeypatch):
    slower, builders, wave_numbers = Lane(1, 1), [], draws.wave_numbers

    def building(*arguments):
        builders.append(threading.get_ident())
        return wave_numbers(*arguments)

    monkeypatch.setattr(draws, "wave_numbers", building)
    lane = Lane(1, 1, LIGHT_FRAME, slower)
    assert lane.run(lambda: sg.RowModeNetwork(N=5000, K=7, gamma=16), stays).gamma == 16
    assert builders == [slower.run(threading.get_ident, stays)]


def test_a_fault_reaches_the_caller_and_the_lane_goes_on():
    lane = Lane(1, 1, 1, Lane(1, 1))
    with pytest.raises(ZeroDivisionError):
        lane.run(lambda: expect(2) or 1 / 0, stays)
    assert lane.run(lambda: expect(2) or lane.run(lambda: "within", stays), stays) == "within"


def test_one_model_does_not_wait_while_another_is_built():
    both_building = threading.Barrier(2)

    class Slow:
        @cached_property
        def weights(self):
            return both_building.wait(60)

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda one: one.weights, [Slow(), Slow()])) == {0, 1}
    assert all(type(vars(sg.Model)[name]) is cached_property for name in ("beta_c", "resonances"))

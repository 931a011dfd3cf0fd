"""Ctrl-C stops every thread, and what is finished is kept. No task here would end by itself."""

import _thread
import itertools
import threading

import pytest

import sgen_core as sg
from sgen_core.studies import passages
from sgen_core.threads import Arrivals
from sgen_core.workers import AHEAD, map_in_order

MODEL = sg.Perceptron(N=20, K=3, gain=1.5)


@pytest.fixture(autouse=True)
def _no_worker_is_left():
    earlier = set(threading.enumerate())  # a server's lanes keep theirs
    yield
    for thread in set(threading.enumerate()) - earlier:
        if thread.name == "worker":
            thread.join(60)
            assert not thread.is_alive()


@pytest.fixture
def catching(monkeypatch):
    """Gives a barrier for so many threads. Ctrl-C comes once they have all passed it."""
    are_caught, next_arrival = threading.Event(), Arrivals.next

    def interrupted(arrivals):
        was_caught, future = are_caught.is_set(), next_arrival(arrivals)
        if was_caught and future is None:
            raise KeyboardInterrupt
        return future

    monkeypatch.setattr(Arrivals, "next", interrupted)
    return lambda count: threading.Barrier(
        count, are_caught.set if count > 1 else _thread.interrupt_main
    )


def endless_from_N_40(barrier):
    def size(model):
        if model.N >= 40:
            barrier.wait()
            sg.Simulation(model).skip(10**12)
        return model.N

    return size


@pytest.mark.parametrize("workers", [1, 2])
def test_an_interrupted_scan_hands_over_its_finished_points(catching, workers):
    measure = endless_from_N_40(catching(workers))
    with pytest.raises(KeyboardInterrupt) as stopped:  # the two ends are taken first
        sg.scan(MODEL, "N", [20, 40, 50, 60, 30], measure, workers=workers)
    assert stopped.value.finished.table["size"].tolist() == [20, 30]
    assert "2 of 5 tasks" in stopped.value.__notes__[0]


@pytest.mark.parametrize("workers", [2, 3])
def test_an_interrupted_sweep_keeps_its_finished_points(catching, tmp_path, workers):
    measure, grid = endless_from_N_40(catching(workers)), {"N": [20, 40, 30, 50, 60, 70]}
    with pytest.raises(KeyboardInterrupt):
        sg.sweep({"study": measure, "model": MODEL, "grid": grid}, tmp_path, workers)
    assert len(list((tmp_path / "samples").iterdir())) == 2


def test_escapes_stop_in_the_middle_of_their_trials(catching, monkeypatch):
    both_begun, first_passages = catching(2), passages.first_passages

    def announced(*arguments):
        both_begun.wait()
        return first_passages(*arguments)

    monkeypatch.setattr(passages, "first_passages", announced)
    rivals = sg.Perceptron(N=100, K=(13, 31), gain=1.5, sigma=0.01)
    with pytest.raises(KeyboardInterrupt) as stopped:
        sg.escape_times(rivals, 128, workers=2, max_steps=10**15)
    assert stopped.value.finished is None


def test_tasks_are_taken_lazily_and_given_back_in_order():
    numbers = itertools.count()
    results = map_in_order(str, numbers, 3)
    assert list(itertools.islice(results, 1000)) == list(map(str, range(1000)))
    results.close()
    assert next(numbers) <= 1000 + 3 * AHEAD


def test_a_fault_in_one_task_stops_the_others():
    both_begun = threading.Barrier(2)

    def task(number):
        both_begun.wait()
        sg.Simulation(MODEL).skip(10**12 // number)

    with pytest.raises(ZeroDivisionError):
        list(map_in_order(task, [0, 1], 2))

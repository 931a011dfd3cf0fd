"""Sharing independent tasks among threads. Kernels release the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import TypeVar

from .models.parameters import whole_number
from .stopping import stop_point
from .threads import Arrivals, Threads

Item = TypeVar("Item")
Result = TypeVar("Result")

AHEAD = 128  # tasks for each thread: enough to stay busy beside a long one, and no burden to hold


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_count(workers: int | None) -> int:
    """None means one for each core."""
    return cores() if workers is None else whole_number("workers", workers, 1, 1024)


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int | None
) -> Generator[Result, None, None]:
    """`map` on this many threads. Ctrl-C, a fault or closing it stops them all."""
    workers = worker_count(workers)
    if workers == 1:
        for item in items:
            stop_point()
            yield function(item)
        return
    arrivals = Arrivals()
    with Threads(workers) as threads:
        futures = (arrivals.watch(threads.submit(function, item)) for item in items)
        pending, finished = deque(islice(futures, AHEAD * workers)), set[object]()
        while pending:
            while pending[0] not in finished:
                finished.add(arrivals.next())
            finished.remove(pending[0])
            yield pending.popleft().result()
            pending.extend(islice(futures, 1))

"""Sharing independent tasks among threads. Kernels release the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import wait
from itertools import islice
from typing import TypeVar

from .models.parameters import whole_number
from .stopping import stop_point
from .threads import Threads

Item = TypeVar("Item")
Result = TypeVar("Result")

AHEAD = 128  # tasks for each thread: enough to stay busy beside a long one, and no burden to hold
LONGEST_WAIT = 0.2  # seconds at a time, since on Windows Ctrl-C does not end a wait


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
    with Threads(workers) as threads:
        futures = (threads.submit(function, item) for item in items)
        pending = deque(islice(futures, AHEAD * workers))
        while pending:
            stop_point()
            if pending[0].done() or wait([pending[0]], LONGEST_WAIT).done:
                yield pending.popleft().result()
                pending.extend(islice(futures, 1))

"""Heavy work waits its turn, so that a core stays free for live frames.

A page asks for one short piece at a time. First come, first served is then a round among visitors.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..workers import cores

Result = TypeVar("Result")

LONGEST_QUEUE = 24


class BusyError(Exception):
    """The work was not started: the queue was full, or the visitor had left."""


class FairQueue:
    def __init__(self, workers: int = max(1, cores() - 1), places: int = LONGEST_QUEUE) -> None:
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="heavy")
        self._places = threading.Semaphore(places)

    def run(self, work: Callable[[], Result], has_left: Callable[[], bool]) -> Result:
        def unless_left() -> Result:
            if has_left():
                raise BusyError
            return work()

        if not self._places.acquire(blocking=False):
            raise BusyError
        try:
            return self._pool.submit(unless_left).result()
        finally:
            self._places.release()

"""Threads that stop when their caller does. Python's Ctrl-C reaches only the main one."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from .stopping import is_called_off, stop_point

Result = TypeVar("Result")

LAST_WAIT = 0.4  # seconds, for the threads to reach a stop point
LONGEST_WAIT = 0.2  # at a time, since on Windows Ctrl-C does not end a wait


def fulfil(future: Future[Result], task: Callable[[], Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            stop_point()
            future.set_result(task())
        except BaseException as fault:
            future.set_exception(fault)


class Arrivals:
    """Futures as they finish. Ctrl-C within `concurrent.futures.wait` can break its locks."""

    def __init__(self) -> None:
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()

    def watch(self, future: Future[Result]) -> Future[Result]:
        future.add_done_callback(self._finished.put)
        return future

    def next(self) -> Future[Any] | None:
        """None if none finishes within a moment."""
        stop_point()
        with suppress(Empty):
            return self._finished.get(timeout=LONGEST_WAIT)
        return None


class Threads(Executor):
    """Leaving its `with` block calls off all work that is not done.

    A task that is slow to stop, as a user's function may be, holds up neither the caller nor the
    exit. A ThreadPoolExecutor would wait for it at both.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads: list[threading.Thread] = []
        self._waiting: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._stopped = threading.Event()

    def submit(self, task: Callable[..., Result], /, *given: Any, **named: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._waiting.put(partial(fulfil, future, partial(task, *given, **named)))
        if len(self._threads) < self._count:
            thread = threading.Thread(target=self._serve, name="worker", daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._stopped.set()
        self._waiting.put(None)
        deadline = time.monotonic() + LAST_WAIT * wait
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _serve(self) -> None:
        is_called_off.set(self._stopped.is_set)
        while job := self._waiting.get():
            job()
        self._waiting.put(None)  # for the next thread

"""Work waits its turn among work of its own weight, so that heavy requests hold up no light ones.

A request begins in a quick lane. Once it turns out heavier than that allows, it is dropped there
and begun again in a slower one. A page asks for one piece at a time, so visitors take turns.
"""

import heapq
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from ..stopping import CalledOff, is_called_off, stop_point
from ..threads import LONGEST_WAIT, Threads, fulfil
from ..workers import cores
from .memory import release, release_now_and_then
from .weighing import LIGHT_FRAME, ORDINARY, TooHeavy, allow

Result = TypeVar("Result")

LONGEST_QUEUE, MOST_HEAVY_FRAMES = 24, 48
# Work lets cheaper work go first for so many times its own cost, but only for so many seconds.
COURTESY, LONGEST_COURTESY = 20, 5

_is_in_a_lane = ContextVar("is_in_a_lane", default=False)


class BusyError(Exception):
    """The work was not done: the queue was full, or the visitor had left."""


@dataclass(order=True)
class _Turn:
    due: float
    cost: float = field(compare=False)
    take: Callable[[], None] = field(compare=False)


class Lane:
    """`places` are for work that waits or runs. Work past the `allowance` goes to `slower`."""

    def __init__(
        self, workers: int, places: int, allowance: float = math.inf, slower: "Lane | None" = None
    ) -> None:
        self._threads, self._places = Threads(workers), threading.Semaphore(places)
        self._allowance, self._slower = allowance, slower
        self._waiting: list[_Turn] = []
        self._lock = threading.Lock()

    def run(
        self, work: Callable[[], Result], has_left: Callable[[], bool], cost: float = 0
    ) -> Result:
        if _is_in_a_lane.get():  # it has its turn already
            return work()
        return self._or_slower(partial(self._in_turn, work, has_left, cost), work, has_left)

    def run_here(self, work: Callable[[], Result], has_left: Callable[[], bool]) -> Result:
        """With no wait, on the caller's own thread, unless it is too heavy for this lane."""

        def allowed() -> Result:
            allow(self._allowance)
            return work()

        return self._or_slower(partial(copy_context().run, allowed), work, has_left)

    def _or_slower(
        self,
        attempt: Callable[[], Result],
        work: Callable[[], Result],
        has_left: Callable[[], bool],
    ) -> Result:
        try:
            return attempt()
        except TooHeavy as heavy:
            cost = heavy.cost
        assert self._slower
        return self._slower.run(work, has_left, cost)

    def _in_turn(
        self, work: Callable[[], Result], has_left: Callable[[], bool], cost: float
    ) -> Result:
        # Not kept in the future, where a traceback's large arrays would be in a cycle.
        faults: list[BaseException] = []

        def watched() -> Any:
            _is_in_a_lane.set(True)
            allow(self._allowance)
            is_called_off.set(has_left)
            try:
                stop_point()
                return work()
            except CalledOff:
                faults.append(BusyError())
            except BaseException as fault:
                faults.append(fault)

        if not self._places.acquire(blocking=False):
            raise BusyError
        try:
            future = self._join(partial(copy_context().run, watched), cost)
            while not wait([future], LONGEST_WAIT).done:
                if has_left() and future.cancel():
                    raise BusyError
        finally:
            self._places.release()
        if faults:
            raise faults.pop()
        return future.result()

    def _join(self, work: Callable[[], Result], cost: float) -> Future[Result]:
        future: Future[Any] = Future()
        due = time.monotonic() + min(COURTESY * cost / 1e9, LONGEST_COURTESY)
        with self._lock:
            heapq.heappush(self._waiting, _Turn(due, cost, partial(fulfil, future, work)))
            self._threads.submit(self._take_next)
        return future

    def _take_next(self) -> None:
        with self._lock:
            turn = heapq.heappop(self._waiting)
        turn.take()
        if turn.cost > ORDINARY:
            release()
        release_now_and_then()


# Frames are mostly Python: more threads would only fight for the GIL. And one thread in each of
# the slower lanes is what bounds the memory.
_heavy_frames = Lane(1, MOST_HEAVY_FRAMES)
frames = Lane(3, 1000, LIGHT_FRAME, slower=_heavy_frames)
# Behind a class's drags, the running systems would use up their reserves and stall.
pieces = Lane(2, 1000, LIGHT_FRAME, slower=_heavy_frames)
panels = Lane(min(max(1, cores() - 1), 3), LONGEST_QUEUE, ORDINARY, slower=Lane(1, LONGEST_QUEUE))
MOST_WAITING = MOST_HEAVY_FRAMES + 2 * LONGEST_QUEUE  # requests, apart from light frames

"""Keeping the server's memory within bounds, by letting go of what can be computed again."""

import ctypes
import sys
import threading
import weakref
from collections import deque

from cachetools.func import ttl_cache

from ..models.model import Model
from .cache import store

MB = 2**20
ROOM_FOR_WEIGHTS, SMALL_WEIGHTS = 96 * MB, MB // 4  # three of the largest; too small to count
ROOM = 235 * MB  # for large work, the weights and the cache together
LARGE_MODEL = 100 * MB  # while it is built and run, besides its weights

_built: deque[tuple[weakref.ref[Model], int]] = deque()  # with their sizes, the oldest first
_lock = threading.Lock()
# glibc keeps what a thread has freed for that thread, and so holds the peaks of them all.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def count_weights(model: Model) -> None:
    """Scans, pins and saved pages hold many models. Only the latest keep their large weights."""
    size = sum(getattr(part, "nbytes", 0) for part in vars(model.wiring).values())
    if size > SMALL_WEIGHTS:
        with _lock:
            _built.append((weakref.ref(model), size))
        kept = _limit_weights(max(ROOM_FOR_WEIGHTS, size))
        store.shrink(ROOM - LARGE_MODEL - kept)


def make_room(size: int) -> None:
    """For work that will need this many bytes. Weights go first, and then the oldest results."""
    _limit_weights(ROOM - size - store.memory.currsize)
    store.shrink(ROOM - size)
    release()


def _limit_weights(room: float) -> int:
    """Returns the bytes that are kept."""
    global _built
    with _lock:
        _built = deque(one for one in _built if one[0]())
        total = sum(size for _, size in _built)
        while _built and total > room:
            reference, size = _built.popleft()
            total -= size
            if model := reference():
                for name in ("wiring", "quiet"):  # the quiet twin shares them
                    vars(model).pop(name, None)
    return total


def release() -> None:
    """Give back to the system what has been freed."""
    if _trim:
        _trim(0)


release_now_and_then = ttl_cache(ttl=2)(release)

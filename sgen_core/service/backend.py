"""The flask-caching backend: memory bounded in bytes, in front of an optional Redis."""

import math
import pickle
import threading
import time
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from cachetools import TLRUCache
from flask import Flask
from flask_caching.backends.base import BaseCache

from .shared import SharedRedis, has_room

MAX_BYTES = 128 * 2**20
ENTRY_OVERHEAD = 600  # bytes for a key and its bookkeeping, so that tiny entries count too
LOCAL = "local:"  # keys for what is quicker to compute again than to fetch
# Results stop at this share of Redis's memory, so that it never evicts an upload for their sake.
SHARE_FOR_RESULTS = 0.5


class Entry(NamedTuple):
    content: bytes
    expires: float


def packed(entry: Entry) -> bytes:
    """How an entry lies in Redis."""
    pickled = pickle.dumps(entry, pickle.HIGHEST_PROTOCOL)
    return zlib.crc32(pickled).to_bytes(4) + pickled


def unpacked(stored: bytes | None) -> Entry | None:
    """Anything but a whole entry is a miss."""
    checksum, pickled = (stored or b"")[:4], memoryview(stored or b"")[4:]
    is_whole = pickled and checksum == zlib.crc32(pickled).to_bytes(4)
    return pickle.loads(pickled) if is_whole else None


class BoundedCache(BaseCache):
    """Drops the least recently used first. While Redis is away, memory alone serves."""

    def __init__(self, max_bytes: int = MAX_BYTES, redis_url: str | None = None) -> None:
        super().__init__()
        self.memory = TLRUCache[str, Entry](
            max_bytes,
            ttu=lambda _, entry, now: entry.expires,
            timer=time.time,
            getsizeof=lambda entry: len(entry.content) + ENTRY_OVERHEAD,
        )
        self._lock = threading.Lock()
        self._redis = SharedRedis(redis_url)

    @classmethod
    def factory(cls, app: Flask, config: dict[str, Any], *_: Any, **__: Any) -> "BoundedCache":
        return cls(redis_url=config["CACHE_REDIS_URL"])

    def get(self, key: str) -> Any:
        entry = self._find(key)
        return entry and pickle.loads(entry.content)

    def set(self, key: str, value: Any, timeout: Any = None) -> bool:
        seconds = self.default_timeout if timeout is None else timeout
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        entry = Entry(pickled, time.time() + (seconds or math.inf))

        def share(redis: Any, name: str) -> None:
            if has_room(redis, len(pickled), SHARE_FOR_RESULTS):
                redis.set(name, packed(entry), px=math.ceil(1000 * seconds) or None)

        self._with_redis(key, share)
        return self._keep(key, entry)

    def has(self, key: str) -> bool:
        return self._find(key) is not None

    def delete(self, key: str) -> bool:
        self._with_redis(key, lambda redis, name: redis.delete(name))
        with self._lock:
            return self.memory.pop(key, None) is not None

    def clear(self) -> bool:
        """This process's memory only: Redis is shared."""
        with self._lock:
            self.memory.clear()
        return True

    def shrink(self, max_bytes: int) -> None:
        """For now: it may fill up again."""
        with self._lock:
            while self.memory and self.memory.currsize > max_bytes:
                self.memory.popitem()

    def _find(self, key: str) -> Entry | None:
        with self._lock:
            entry = self.memory.get(key)
        if entry is None:
            entry = unpacked(self._with_redis(key, lambda redis, name: redis.get(name)))
            if entry:
                self._keep(key, entry)
        return entry

    def _keep(self, key: str, entry: Entry) -> bool:
        fits = len(entry.content) + ENTRY_OVERHEAD <= self.memory.maxsize
        if fits:
            with self._lock:
                self.memory[key] = entry
        return fits

    def _with_redis(self, key: str, action: Callable[[Any, str], Any]) -> Any:
        if key.startswith(LOCAL):
            return None
        return self._redis.do(lambda redis: action(redis, f"sgen:{key}"))

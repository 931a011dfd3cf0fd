"""The flask-caching backend: memory bounded in bytes, in front of an optional Redis."""

import logging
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

MAX_BYTES = 128 * 2**20
ENTRY_OVERHEAD = 600  # bytes for a key and its bookkeeping, so that tiny entries count too
LOCAL = "local:"  # keys for what is quicker to compute again than to fetch
REDIS_PATIENCE, REDIS_PAUSE = 0.5, 5.0  # seconds

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    pickled: bytes
    expires: float


class Checksummed:
    """How entries lie in Redis. Anything else found there is a miss, and is written over."""

    def dumps(self, entry: Entry) -> bytes:
        pickled = pickle.dumps(entry, pickle.HIGHEST_PROTOCOL)
        return zlib.crc32(pickled).to_bytes(4) + pickled

    def loads(self, stored: bytes | None) -> Entry | None:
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
            getsizeof=lambda entry: len(entry.pickled) + ENTRY_OVERHEAD,
        )
        self._lock = threading.Lock()
        self._redis = redis_url and _redis_cache(redis_url)
        self._redis_resumes = 0.0

    @classmethod
    def factory(cls, app: Flask, config: dict[str, Any], *_: Any, **__: Any) -> "BoundedCache":
        return cls(redis_url=config["CACHE_REDIS_URL"])

    def get(self, key: str) -> Any:
        entry = self._find(key)
        return entry and pickle.loads(entry.pickled)

    def set(self, key: str, value: Any, timeout: Any = None) -> bool:
        seconds = self.default_timeout if timeout is None else timeout
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        entry = Entry(pickled, time.time() + (seconds or math.inf))
        self._with_redis(key, lambda redis: redis.set(key, entry, seconds))
        return self._keep(key, entry)

    def has(self, key: str) -> bool:
        return self._find(key) is not None

    def delete(self, key: str) -> bool:
        self._with_redis(key, lambda redis: redis.delete(key))
        with self._lock:
            return self.memory.pop(key, None) is not None

    def clear(self) -> bool:
        """This process's memory only: Redis is shared."""
        with self._lock:
            self.memory.clear()
        return True

    def _find(self, key: str) -> Entry | None:
        with self._lock:
            entry = self.memory.get(key)
        if entry is None and (shared := self._with_redis(key, lambda redis: redis.get(key))):
            self._keep(key, entry := shared)
        return entry

    def _keep(self, key: str, entry: Entry) -> bool:
        fits = len(entry.pickled) + ENTRY_OVERHEAD <= self.memory.maxsize
        if fits:
            with self._lock:
                self.memory[key] = entry
        return fits

    def _with_redis(self, key: str, action: Callable[[Any], Any]) -> Any:
        if not self._redis or key.startswith(LOCAL) or time.monotonic() < self._redis_resumes:
            return None
        from redis import RedisError

        try:
            return action(self._redis)
        except RedisError as error:
            log.warning("Redis is not answering, so this process's memory serves alone: %s", error)
            self._redis_resumes = time.monotonic() + REDIS_PAUSE
            return None


def _redis_cache(url: str) -> BaseCache:
    from flask_caching.backends import RedisCache
    from redis import Redis

    patience = {"socket_timeout": REDIS_PATIENCE, "socket_connect_timeout": REDIS_PATIENCE}
    cache: Any = RedisCache(Redis.from_url(url, **patience), key_prefix="sgen:")
    cache.serializer = Checksummed()
    return cache

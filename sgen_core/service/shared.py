"""The optional Redis through which several processes share results and uploads."""

import logging
import os
import time
from collections.abc import Callable
from typing import Any

REDIS_URL = os.environ.get("SGEN_REDIS_URL")
PATIENCE, PAUSE = 0.5, 5.0  # seconds

log = logging.getLogger(__name__)


class SharedRedis:
    def __init__(self, url: str | None) -> None:
        self._client, self._resumes = None, 0.0
        if url:
            from redis import Redis

            self._client = Redis.from_url(
                url, socket_timeout=PATIENCE, socket_connect_timeout=PATIENCE
            )

    def do(self, action: Callable[[Any], Any]) -> Any:
        """What the action returns when given the client; None if there is none, or it is away."""
        if self._client is None or time.monotonic() < self._resumes:
            return None
        from redis import RedisError

        try:
            return action(self._client)
        except RedisError as error:
            log.warning("Redis is not answering, so this process's memory serves alone: %s", error)
            self._resumes = time.monotonic() + PAUSE
            return None


def has_room(redis: Any, size: int, share: float) -> bool:
    """Whether this many bytes more would leave Redis within a share of its `maxmemory`."""
    memory = redis.info("memory")
    limit = memory.get("maxmemory")
    return not limit or memory["used_memory"] + size <= share * limit

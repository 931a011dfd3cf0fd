"""Where visitors' files are kept. They cannot be computed again, so nothing pushes one out."""

import secrets
import threading
import time
from typing import Any

from ..errors import RefusalError
from .backend import ENTRY_OVERHEAD, Entry, packed, unpacked
from .shared import REDIS_URL, SharedRedis, has_room

MAX_BYTES = 256 * 2**20  # in each process
MINUTES = 60
PIECE = 250_000  # bytes; Redis's timeout covers a whole send, so a file goes in pieces
SHARE_OF_REDIS = 0.85
EXPIRED = "This upload has expired, or was made in another browser. Choose the file again."
FULL = (
    "the server has no room for another file just now. Try a smaller one, or try again later: "
    f"each file is let go after {MINUTES} minutes"
)


class Shelf:
    """A file stays in the process that took it, and in Redis for the others."""

    def __init__(self, max_bytes: int = MAX_BYTES, redis_url: str | None = None) -> None:
        self._max_bytes, self._redis = max_bytes, SharedRedis(redis_url)
        self._files: dict[str, Entry] = {}
        self._lock = threading.Lock()

    def keep(self, data: bytes, replacing: str = "") -> str:
        """The unguessable ticket that fetches these bytes; refused if there is no room.

        `replacing` is the ticket of the same visitor's earlier file, which gives up its place.
        """
        ticket, entry = secrets.token_hex(16), Entry(data, time.time() + 60 * MINUTES)
        with self._lock:
            others = [one.content for key, one in self._current().items() if key != replacing]
            if sum(len(file) + ENTRY_OVERHEAD for file in [*others, data]) > self._max_bytes:
                raise RefusalError(FULL)
            self._files[ticket] = entry
        is_refused = self._redis.do(lambda redis: not _send(redis, ticket, entry, replacing))
        with self._lock:
            self._files.pop(ticket if is_refused else replacing, None)
        if is_refused:
            raise RefusalError(FULL)
        return ticket

    def fetch(self, ticket: str) -> bytes:
        """The bytes that were kept; refused once they have expired."""
        entry = self._here(ticket) or unpacked(
            self._redis.do(lambda redis: b"".join(redis.lrange(_name(ticket), 0, -1)))
        )
        if entry is None:
            raise RefusalError(EXPIRED)
        return entry.content

    def holds(self, ticket: str) -> bool:
        return bool(self._here(ticket) or self._redis.do(lambda redis: redis.exists(_name(ticket))))

    def _here(self, ticket: str) -> Entry | None:
        with self._lock:
            return self._current().get(ticket)

    def _current(self) -> dict[str, Entry]:
        now = time.time()
        self._files = {key: entry for key, entry in self._files.items() if entry.expires > now}
        return self._files


def _name(ticket: str) -> str:
    return f"sgen-upload:{ticket}"


def _send(redis: Any, ticket: str, entry: Entry, replacing: str) -> bool:
    """False if Redis has no room."""
    stored, name = memoryview(packed(entry)), _name(ticket)
    freed = PIECE * max(0, redis.llen(_name(replacing)) - 1)
    if not has_room(redis, len(stored) - freed, SHARE_OF_REDIS):
        return False
    redis.delete(_name(replacing))
    for start in range(0, len(stored), PIECE):
        piece = stored[start : start + PIECE]
        redis.pipeline().rpush(name, piece).expire(name, 60 * MINUTES).execute()
    return True


_shelf = Shelf(redis_url=REDIS_URL)
keep, fetch, holds = _shelf.keep, _shelf.fetch, _shelf.holds

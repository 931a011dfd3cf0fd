"""Where visitors' files are kept. They cannot be computed again, so nothing pushes one out."""

import secrets
import tempfile
import threading
import time
import weakref
from typing import Any

from ..errors import RefusalError
from .backend import Entry, packed, unpacked
from .shared import REDIS_URL, SharedRedis, has_room
from .weighing import expect_to_read

MAX_BYTES = 256 * 2**20  # in each process
# Bytes. A larger file is kept on disk, and each counts as so much, which bounds the open files.
LARGEST_IN_MEMORY, LEAST_ROOM = 2**15, 2**19
MINUTES = 60
PIECE = 250_000  # bytes; Redis's timeout covers a whole send, so a file goes in pieces
SHARE_OF_REDIS = 0.85
EXPIRED = "This upload has expired, or was made in another browser. Choose the file again."
FULL = (
    "the server has no room for another file just now. Try a smaller one, or try again later: "
    f"each file is let go after {MINUTES} minutes"
)


class File:
    """On disk it has no name, so nothing is left behind however the server ends."""

    def __init__(self, data: bytes) -> None:
        self.size, self.expires = len(data), time.time() + 60 * MINUTES
        self._file = tempfile.SpooledTemporaryFile(LARGEST_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)
        try:
            if self.size > LARGEST_IN_MEMORY:
                self._file.rollover()  # or it would first be copied in memory
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise RefusalError(FULL) from error

    def read(self) -> bytes:
        expect_to_read(self.size)
        with self._lock:
            self._file.seek(0)
            return self._file.read()


class Shelf:
    """A file stays in the process that took it, and in Redis for the others."""

    def __init__(self, max_bytes: int = MAX_BYTES, redis_url: str | None = None) -> None:
        self._max_bytes, self._redis = max_bytes, SharedRedis(redis_url)
        self._files: dict[str, File] = {}
        self._lock = threading.Lock()

    def keep(self, data: bytes, replacing: str = "") -> str:
        """The unguessable ticket that fetches these bytes; refused if there is no room.

        `replacing` is the ticket of the same visitor's earlier file, which gives up its place.
        """
        ticket, file = secrets.token_hex(16), File(data)
        entry = Entry(data, file.expires)
        with self._lock:
            others = [one for key, one in self._current().items() if key != replacing]
            if sum(max(one.size, LEAST_ROOM) for one in [*others, file]) > self._max_bytes:
                raise RefusalError(FULL)
            self._files[ticket] = file
        is_refused = self._redis.do(lambda redis: not _send(redis, ticket, entry, replacing))
        with self._lock:
            self._files.pop(ticket if is_refused else replacing, None)
        if is_refused:
            raise RefusalError(FULL)
        return ticket

    def fetch(self, ticket: str) -> bytes:
        """The bytes that were kept; refused once they have expired."""
        if file := self._here(ticket):
            return file.read()
        expect_to_read(0)
        entry = unpacked(self._redis.do(lambda redis: b"".join(redis.lrange(_name(ticket), 0, -1))))
        if entry is None:
            raise RefusalError(EXPIRED)
        return entry.content

    def holds(self, ticket: str) -> bool:
        return bool(self._here(ticket) or self._redis.do(lambda redis: redis.exists(_name(ticket))))

    def _here(self, ticket: str) -> File | None:
        with self._lock:
            return self._current().get(ticket)

    def _current(self) -> dict[str, File]:
        now = time.time()
        self._files = {key: file for key, file in self._files.items() if file.expires > now}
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

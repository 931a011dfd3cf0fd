"""A class's room: the teacher's link and a tally of votes. Nothing pushes one out before its time.

A room is named after a secret key of the teacher's browser. So only that browser can lead it, and
can open it again under the same name if the server has forgotten it.
"""

import base64
import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import orjson

from ..errors import RefusalError
from .shared import REDIS_URL, SharedRedis, has_room

MOST_ROOMS, MOST_VOTES = 200, 1000
MINUTES = 60  # after the teacher's page was last heard from
SHARE_OF_REDIS = 0.95  # above that of uploads, so that they cannot keep a class out
INDEX = "sgen-rooms"
FULL = "This server has no room for another class just now. Try again later."


class Showing(NamedTuple):
    """What the teacher's page shows. The times are by that browser's clock."""

    link: str
    changed: int
    jumped: int  # when the running system last started anew
    question: str = ""
    choices: int = 0
    is_open: bool = False


@dataclass(frozen=True)
class Room:
    showing: Showing
    expires: float
    poll: str  # new whenever the votes start from none, so that browsers know to send theirs again
    votes: dict[str, int] = field(default_factory=dict)  # a choice for each ballot
    tally: list[int] | None = None  # once the question is closed

    def counts(self) -> list[int]:
        votes = list(self.votes.values())
        return [votes.count(choice) for choice in range(1, self.showing.choices + 1)]


Change = Callable[[Room | None], Room | None]


def name_of(key: str) -> str:
    return base64.b32encode(hashlib.sha256(key.encode()).digest()).decode()[:12].lower()


class Rooms:
    """In Redis, where all processes see them; without it, in this process."""

    def __init__(self, redis_url: str | None = None) -> None:
        self._redis, self._lock = SharedRedis(redis_url), threading.Lock()
        self._rooms: dict[str, Room] = {}

    def find(self, name: str) -> Room | None:
        shared = self._redis.do(lambda redis: [_unpacked(redis.get(_place(name)))])
        room = shared[0] if shared else self._rooms.get(name)
        return room if room and room.expires > time.time() else None

    def lead(self, key: str, showing: Showing, tally: list[int] | None = None) -> Room:
        """`tally` is the one that the teacher's page has, in case the server has lost it."""

        def led(room: Room | None) -> Room:
            expires = time.time() + 60 * MINUTES
            if room is None or room.showing.question != showing.question:
                room = Room(showing, expires, secrets.token_hex(4), tally=None if room else tally)
            room = replace(room, showing=showing, expires=expires)
            return replace(room, tally=None if showing.is_open else room.tally or room.counts())

        room = self._change(name_of(key), led)
        assert room
        return room

    def vote(self, name: str, voter: str, question: str, choice: int) -> None:
        """A browser's later vote replaces its earlier one."""
        ballot = name_of(f"{name} {voter}")

        def counted(room: Room | None) -> Room:
            if room is None or room.showing.question != question or not room.showing.is_open:
                raise RefusalError("The class's question is closed, so this was not counted.")
            if not 1 <= choice <= room.showing.choices:
                raise RefusalError("The question has no such choice.")
            if ballot not in room.votes and len(room.votes) >= MOST_VOTES:
                raise RefusalError(f"A question takes at most {MOST_VOTES:,} votes.")
            return replace(room, votes=room.votes | {ballot: choice})

        self._change(name, counted)

    def close(self, key: str) -> None:
        self._change(name_of(key), lambda _: None)

    def _change(self, name: str, change: Change) -> Room | None:
        with self._lock:
            shared = self._redis.do(lambda redis: [_change_in_redis(redis, name, change)])
            return shared[0] if shared else self._change_here(name, change)

    def _change_here(self, name: str, change: Change) -> Room | None:
        now = time.time()
        rooms = {other: room for other, room in self._rooms.items() if room.expires > now}
        if room := change(rooms.pop(name, None)):
            if len(rooms) >= MOST_ROOMS:
                raise RefusalError(FULL)
            rooms[name] = room
        self._rooms = rooms
        return room


def _change_in_redis(redis: Any, name: str, change: Change) -> Room | None:
    def attempt(pipe: Any) -> Room | None:
        """Made again if another process changes the room meanwhile."""
        before = _unpacked(pipe.get(_place(name)))
        room, now = change(before), time.time()
        if room and not before:
            is_full = pipe.zcount(INDEX, now, "+inf") >= MOST_ROOMS
            if is_full or not has_room(redis, len(room.showing.link), SHARE_OF_REDIS):
                raise RefusalError(FULL)
        pipe.multi()
        pipe.zremrangebyscore(INDEX, 0, now)
        if room:
            pipe.set(_place(name), orjson.dumps(room, default=list))
            pipe.expireat(_place(name), int(room.expires))
            pipe.zadd(INDEX, {name: room.expires}).expire(INDEX, 60 * MINUTES)
        else:
            pipe.delete(_place(name)).zrem(INDEX, name)
        return room

    return redis.transaction(attempt, _place(name), value_from_callable=True)


def _place(name: str) -> str:
    return f"sgen-room:{name}"


def _unpacked(stored: bytes | None) -> Room | None:
    """A damaged record is none: the teacher's page will write it again."""
    try:
        values = orjson.loads(stored or b"")
        return Room(**values | {"showing": Showing(*values["showing"])})
    except (ValueError, TypeError, KeyError):
        return None


rooms = Rooms(REDIS_URL)

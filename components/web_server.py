"""Waitress, kept within what the platform can hold. Past that, visitors wait for a moment."""

import logging
import select
import socket
import sys
from contextlib import suppress
from typing import Any

from waitress.server import TcpWSGIServer

from sgen_core.service.queue import MOST_WAITING

MOST_CONNECTIONS = 1000
MOST_WITHOUT_POLL = 500  # Windows has only select, which fails past 512 sockets
FILES_PER_CONNECTION = 2  # its socket, and a file on its way in or out
OTHER_FILES = 64
IDLE_SECONDS = 2


class Server(TcpWSGIServer):
    def maintenance(self, now: float) -> None:
        """A browser keeps six connections open for minutes. When full, close those not in use."""
        super().maintenance(now)
        if self.in_connection_overflow:
            for channel in self.active_channels.values():
                in_use = channel.request or channel.requests or channel.total_outbufs_len
                if not in_use and channel.last_activity < now - IDLE_SECONDS:
                    channel.will_close = True


def run(application: Any, listener: socket.socket) -> None:
    logging.getLogger("waitress").setLevel(logging.ERROR)  # a queue, or being full, is no fault
    Server(
        application,
        _sock=listener,
        bind_socket=False,
        sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
        threads=MOST_WAITING + 32,  # slow work can never hold them all
        connection_limit=_room_for_connections() + 2,  # waitress counts two sockets of its own
        cleanup_interval=1,
        asyncore_use_poll=True,
        channel_request_lookahead=1,  # lets queued work notice that its visitor has left
        max_request_body_size=70 * 2**20,  # an upload, in base 64
    ).run()


def _room_for_connections() -> int:
    wanted = MOST_CONNECTIONS if hasattr(select, "poll") else MOST_WITHOUT_POLL
    files = _allow_open_files(wanted * FILES_PER_CONNECTION + OTHER_FILES)
    return max(1, (files - OTHER_FILES) // FILES_PER_CONNECTION)


def _allow_open_files(wanted: int) -> int:
    """Raise this process's limit, which macOS starts at 256. Returns how many it may have."""
    if sys.platform == "win32":
        return wanted
    import resource

    def within(limit: int) -> int:
        return wanted if limit == resource.RLIM_INFINITY else min(wanted, limit)

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if within(soft) < within(hard):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (within(hard), hard))
    return within(resource.getrlimit(resource.RLIMIT_NOFILE)[0])

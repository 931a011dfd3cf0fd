"""Finding a port that is free in truth, on any platform."""

import errno
import os
import socket

FIRST_PORT, PORTS_TRIED = 8050, 50
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
# macOS and Windows let one server have a port everywhere, and another have it on loopback.
OVERLAPPING = {LOOPBACK: EVERYWHERE, EVERYWHERE: LOOPBACK, "::1": "::", "::": "::1"}


def listen(host: str, port: int | None) -> socket.socket:
    """On the port asked for, or else on the first free one."""
    from sgen_core.models.parameters import whole_number  # with NumPy, which --help need not load

    ports = range(FIRST_PORT, FIRST_PORT + PORTS_TRIED)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in ports if port is None else [whole_number("port", port, 0, 65535)]:
        try:
            if host in OVERLAPPING:
                _require_free(family, OVERLAPPING[host], candidate)
            return socket.create_server((host, candidate), family=family, backlog=1024)
        except OSError as error:
            is_reserved = port is None and isinstance(error, PermissionError)  # by Windows
            if error.errno != errno.EADDRINUSE and not is_reserved:
                cause = (error.strerror or "").partition(" (")[0]
                raise OSError(f"cannot listen on {host}, port {candidate}: {cause}") from error
    if port is None:
        raise OSError(f"ports {ports[0]} to {ports[-1]} are all taken; choose one with --port")
    raise OSError(f"port {port} is taken; choose another, or leave --port out for a free one")


def _require_free(family: socket.AddressFamily, host: str, port: int) -> None:
    """Binds without listening, so that nobody can connect and no firewall asks."""
    with socket.socket(family) as probe:
        if os.name == "posix":  # as create_server does, to pass over a stopped server's remains
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if family == socket.AF_INET6:
            probe.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        probe.bind((host, port))

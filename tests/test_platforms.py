"""What Windows and macOS do differently, imposed here."""

import errno
import http.client
import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

import driving
import pytest

from components.listening import EVERYWHERE, FIRST_PORT, LOOPBACK, listen

resource = pytest.importorskip("resource")

WINDOWS = """
import select
usual = select.select
def limited(*lists):
    if max(map(len, lists[:3])) > 512:
        raise ValueError("too many file descriptors in select()")
    return usual(*lists)
select.select = limited
del select.poll
"""
OPEN_FILES = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({}, {}))"
SERVER = """
from components import listening, web_server
def application(environ, start_response):
    with open(web_server.__file__, "rb") as file:
        body = file.read(5)
    start_response("200 OK", [("Content-Length", "5")])
    return [body]
listener = listening.listen("127.0.0.1", 0)
print(listener.getsockname()[1], flush=True)
web_server.run(application, listener)
"""


@contextmanager
def visitors(platform, count):
    """Connections that have each had a reply, and stay open as a browser's do."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    command = [sys.executable, "-c", platform + SERVER]
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 4096), limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        options = {"stdout": subprocess.PIPE, "cwd": driving.ROOT}
        port = int(stack.enter_context(driving.running(command, **options)).stdout.readline())
        connections = [http.client.HTTPConnection(LOOPBACK, port, timeout=30) for _ in range(count)]
        for connection in connections:
            stack.enter_context(closing(connection)).request("GET", "/")
        for connection in connections:
            assert len(connection.getresponse().read()) == 5
        yield connections


@pytest.mark.parametrize(
    ("platform", "count"),
    [(WINDOWS, 600), (OPEN_FILES.format(256, 256), 270)],
    ids=["select", "256"],
)
def test_more_connections_than_the_platform_holds_are_all_served(platform, count):
    with visitors(platform, count) as connections:
        connections[-1].request("GET", "/")
        assert connections[-1].getresponse().status == 200


def test_macos_holds_nearly_a_thousand_at_once_without_closing_any():
    with visitors(OPEN_FILES.format(256, 4096), 999) as connections:
        for connection in connections:
            connection.request("GET", "/")
        assert all(connection.getresponse().status == 200 for connection in connections)


def test_a_taken_port_is_passed_over_unless_it_was_asked_for():
    with listen(LOOPBACK, None) as first, listen(LOOPBACK, None) as second:
        port = first.getsockname()[1]
        assert FIRST_PORT <= port < second.getsockname()[1]
        with pytest.raises(OSError, match=f"port {port} is taken"):
            listen(LOOPBACK, port)


@pytest.mark.parametrize("hosts", [(LOOPBACK, EVERYWHERE), (EVERYWHERE, LOOPBACK)])
def test_a_port_is_not_shared_where_only_the_very_same_address_conflicts(monkeypatch, hosts):
    class MacSocket(socket.socket):
        def bind(self, address):
            if address == (hosts[0], FIRST_PORT):
                raise OSError(errno.EADDRINUSE, "Address already in use")
            self.address = address

        def listen(self, backlog):
            pass

    monkeypatch.setattr(socket, "socket", MacSocket)
    with listen(hosts[1], None) as listener:
        assert listener.address == (hosts[1], FIRST_PORT + 1)
    with pytest.raises(OSError, match="is taken"):
        listen(hosts[1], FIRST_PORT)


def test_piped_output_is_utf_8_whatever_the_code_page():
    def sgen(*arguments):
        command = [sys.executable, driving.ROOT / "app.py", *arguments]
        windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=windows)

    listed = sgen("reproduce", "--list", "--json")
    assert listed.returncode == 0
    titles = "".join(figure["title"] for figure in json.loads(listed.stdout))
    with pytest.raises(UnicodeEncodeError):
        titles.encode("cp1252")
    assert "β" in sgen("simulate", "N=β").stderr

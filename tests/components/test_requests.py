"""Which requests the server takes on."""

import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import driving
import pytest

import app


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("127.0.0.1:8050", "[::1]:8050", "192.0.2.7", "LocalHost:80")],
        *[(host, 200) for host in ("laptop", "laptop.local:8050", "lab.example.edu:443")],
        *[(host, 400) for host in ("example.com:8050", "localhost.example.com", "example.com.")],
        *[(host, 400) for host in ("127.0.0.1.example.com", "a.lab.example.edu", "not.alocal")],
    ],
)
def test_a_name_that_another_site_could_own_is_refused_unless_listed(monkeypatch, host, status):
    monkeypatch.setenv("SGEN_HOSTS", "other.example.edu, Lab.example.edu")
    for path in ("/", "/_dash-layout", "/assets/main.mjs"):
        with app.server.test_client().get(path, headers={"Host": host}) as reply:
            assert reply.status_code == status
            assert ("SGEN_HOSTS" in reply.text) == (status == 400)


# One worker, held by the first request until a line comes in.
QUEUED = """
import sys, flask, gunicorn.app.base
from components import api
from sgen_core.service import queue

queue.panels, done, server = queue.Lane(1, 8), [], flask.Flask("queued")
server.register_blueprint(api.routes)
server.add_url_rule("/ping/", "ping", lambda: "")

@server.get("/<name>")
def work(name):
    def heavy():
        if name == "first":
            print("working", flush=True)
            sys.stdin.readline()
        done.append(name)
    api.in_turn(heavy)
    return " ".join(done)

submit = queue.panels._threads.submit
queue.panels._threads.submit = lambda job: (done or print("queued", flush=True), submit(job))[1]

if sys.argv[1] == "waitress":
    from components import listening, web_server
    web_server.run(server, listening.listen("127.0.0.1", int(sys.argv[2])))

class Gunicorn(gunicorn.app.base.BaseApplication):
    def load_config(self):
        self.cfg.set("bind", f"127.0.0.1:{sys.argv[2]}")
        self.cfg.set("threads", 8)
    def load(self):
        return server
Gunicorn().run()
"""


@pytest.mark.parametrize("server", ["waitress", "gunicorn"])
def test_queued_work_is_dropped_once_its_visitor_has_left(server):
    pytest.importorskip("gunicorn")
    port = driving.free_port()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": driving.ROOT}

    def ask(name):
        connection = HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("GET", f"/{name}")
        assert process.stdout.readline() == "queued\n"
        return connection

    with driving.running([sys.executable, "-c", QUEUED, server, str(port)], **pipes) as process:
        driving.wait_until_healthy(f"http://127.0.0.1:{port}/ping/")
        with closing(ask("first")):
            assert process.stdout.readline() == "working\n"
            ask("gone").close()
            with closing(ask("patient")) as patient:
                print(file=process.stdin, flush=True)
                assert patient.getresponse().read() == b"first patient"

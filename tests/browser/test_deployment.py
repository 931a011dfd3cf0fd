"""A class on one laptop, and a department's server."""

import os
import shutil
import sys
import threading
from contextlib import contextmanager

import driving
import psutil
import pytest
import redis
from driving import free_port, reading, type_in
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

from components.classroom import local_hosts


def listening(process):
    connections = psutil.Process(process.pid).net_connections()
    return [c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN]


def test_only_classroom_mode_listens_beyond_this_machine(visit):
    with driving.serving() as server:
        assert listening(server) == ["127.0.0.1"]
    with driving.serving("--classroom") as server:
        assert listening(server) == ["0.0.0.0"]
        page = visit(base=server.address)
        page.get_by_role("button", name="Share").click()
        expect(page.locator("#share-link")).to_contain_text([*local_hosts(), "127.0.0.1"][0])
        server.kill()
        said = server.stdout.read()
    assert "anyone on this network" in said
    assert all(f"http://{host}:" in said and "█" in said for host in local_hosts())


def test_visitors_never_see_each_others_state(visit):
    first, second = visit(), visit()
    type_in(first, "K", "7")
    type_in(second, "N", "100")
    assert (reading(first, "spectrum")[1], reading(second, "spectrum")[1]) == ("6.88", "33.88")


@contextmanager
def proxy_to(port):
    route = {"/lab/": {"target": f"http://127.0.0.1:{port}/", "remove_prefix": True}}
    server = make_server("127.0.0.1", 0, ProxyMiddleware(NotFound(), route, timeout=60), True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}/lab/"
    finally:
        server.shutdown()


def test_several_processes_behind_a_proxy_share_redis_and_outlive_it(visit, tmp_path):
    if not shutil.which("redis-server"):
        pytest.fail("This needs Redis. Run: apt install redis-server (or: brew install redis)")
    redis_port, port = free_port(), free_port()
    settings = {
        "SGEN_REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        "DASH_REQUESTS_PATHNAME_PREFIX": "/lab/",
    }
    store = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
    workers = f"-m gunicorn --workers 2 --threads 32 --bind 127.0.0.1:{port} sgen_app.app:server"
    with (
        driving.running(store, cwd=tmp_path) as redis_server,
        driving.running(
            [sys.executable, *workers.split()], env=os.environ | settings, cwd=tmp_path
        ),
    ):
        driving.wait_until_healthy(f"http://127.0.0.1:{port}/healthz")
        with proxy_to(port) as base:
            page = visit("lessons", wait=False, base=base)
            page.get_by_role("link", name="Explore", exact=True).click()
            driving.wait_until_complete(page)
            assert redis.Redis(port=redis_port).keys("sgen:*")
            redis_server.kill()
            type_in(page, "N", "120")
            expect(driving.panel(page, "escape")).to_contain_text("400 of 400")
            assert page.url.startswith(f"{base}?v=1")

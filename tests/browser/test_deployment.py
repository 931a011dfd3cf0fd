"""A class on one laptop, and a department's server."""

import os
import re
import sys
from contextlib import contextmanager

import driving
import psutil
import redis
from driving import free_port, reading, type_in
from playwright.sync_api import expect

from components.classroom import local_hosts
from sgen_core.models.links import MAX_LINK_LENGTH


def listening(process):
    connections = psutil.Process(process.pid).net_connections()
    return [c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN]


def test_only_classroom_mode_listens_beyond_this_machine(visit):
    with driving.serving() as server:
        assert listening(server) == ["127.0.0.1"]
    with driving.serving("--classroom", PYTHONIOENCODING="cp1252") as server:
        assert listening(server) == ["0.0.0.0"]
        page = visit(base=server.address)
        page.get_by_role("button", name="Share").click()
        expect(page.locator("#share-link")).to_contain_text([*local_hosts(), "127.0.0.1"][0])
        page.close()  # a running page would miss its server
        server.kill()
        said = server.stdout.read()
    assert "anyone on this network" in said
    assert all(f"http://{host}:" in said and "█" in said for host in local_hosts())


def test_visitors_never_see_each_others_state(visit):
    first, second = visit("?sigma=0.03"), visit("?sigma=0.03")
    type_in(first, "K", "7")
    type_in(second, "N", "100")
    assert (reading(first, "spectrum")[1], reading(second, "spectrum")[1]) == ("6.88", "33.88")


def recipe(language):
    page = (driving.ROOT / "docs/deployment.md").read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@contextmanager
def nginx_before(port, folder):
    """With the documented configuration, on other ports."""
    own = free_port()
    site = recipe("nginx").replace(":8050", f":{port}").replace("n 80;", f"n 127.0.0.1:{own};")
    drafts = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in drafts)
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {paths} {site} }}")
    nginx = driving.required("nginx", "nginx")
    with driving.running([nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]):
        driving.wait_until_healthy(f"http://127.0.0.1:{own}/lab/healthz")
        yield f"http://127.0.0.1:{own}/lab/"


def test_several_processes_behind_a_proxy_share_redis_and_outlive_it(visit, tmp_path):
    redis_program = driving.required("redis-server", "Redis")
    redis_port, port = free_port(), free_port()
    settings = {
        "SGEN_REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        "DASH_REQUESTS_PATHNAME_PREFIX": "/lab/",
    }
    store = [redis_program, "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
    documented = recipe("sh").splitlines()[-1]
    workers = "-m " + documented.replace("--workers 4", "--workers 2").replace("8050", str(port))
    with (
        driving.running(store, cwd=tmp_path) as redis_server,
        driving.running(
            [sys.executable, *workers.split()], env=os.environ | settings, cwd=tmp_path
        ),
    ):
        driving.wait_until_healthy(f"http://127.0.0.1:{port}/healthz")
        with nginx_before(port, tmp_path) as base:
            page = visit("lessons", wait=False, base=base)
            page.get_by_role("link", name="Explore", exact=True).click()
            driving.wait_until_complete(page)
            assert redis.Redis(port=redis_port).keys("sgen:*")
            redis_server.kill()
            type_in(page, "N", "120")
            expect(driving.panel(page, "escape")).to_contain_text("400 of 400")
            assert page.url.startswith(f"{base}?v=1")

            # Nearly the longest link, and three times as long inside the page's own requests.
            link = "N=50&K=7&phi=0&panels=spectrum".ljust(MAX_LINK_LENGTH - 9, "&")
            page.goto(f"{base}?{link}")
            driving.wait_until_complete(page)
            assert reading(page, "spectrum")[1] == "7.00"
            assert page.request.get(base, headers={"Host": "lab.example.edu"}).status == 200
            page.close()

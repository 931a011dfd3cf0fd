"""A Redis of a test's own."""

import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import driving
import pytest
import redis


@contextmanager
def redis_serving(folder, *options):
    """Yields its address, and a client."""
    if not shutil.which("redis-server"):
        pytest.fail("This needs Redis. Run: apt install redis-server (or: brew install redis)")
    port = driving.free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", *options]
    with driving.running(command, cwd=folder, stdout=subprocess.DEVNULL):
        client = redis.Redis("127.0.0.1", port)
        for _ in range(200):
            with suppress(redis.ConnectionError):
                client.ping()
                break
            time.sleep(0.05)
        yield f"redis://127.0.0.1:{port}", client

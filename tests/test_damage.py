"""A cache that is damaged, stale or cannot be written costs time, and never a result."""

import os
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import driving
import numpy as np
import pytest
import redis

import sgen_core as sg
from sgen_core.service.backend import BoundedCache

LINK = "N=20&K=3&phi=0.1&gain=1.5&sigma=0.1"
SCRIPT = f"""
import sgen_core as sg
from numba.core.event import install_recorder
with install_recorder("numba:compile") as compiled:
    series = sg.simulate(sg.from_link({LINK!r}), 50, transient=0).series
print(sg.__file__, len(compiled.buffer), series.tobytes().hex(), sep="\\n")
"""


def start(folder, **environment):
    """Runs the copy in `folder`, checks its numbers, and says whether it compiled."""
    inherited = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    said = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=folder, env=inherited | environment, text=True
    )
    source, compiled, series = said.splitlines()
    assert Path(source).resolve().is_relative_to(folder.resolve())
    assert series == sg.simulate(sg.from_link(LINK), 50, transient=0).series.tobytes().hex()
    return int(compiled) > 0


def copy_of_the_package(folder):
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(sg.__file__).parent, folder / "sgen_core", ignore=ignore)


@pytest.fixture(scope="module")
def used_once(tmp_path_factory):
    copy_of_the_package(folder := tmp_path_factory.mktemp("installed"))
    assert start(folder)
    return folder


def with_a_hole(data):
    """It still unpickles, but its machine code is gone."""
    return data[:400] + bytes(len(data[400:2000])) + data[2000:]


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "garbage": lambda data: random.Random(0).randbytes(len(data)),
    "hole": with_a_hole,
}


@pytest.mark.parametrize(
    ("suffix", "damage"), [("nb?", "cut short"), ("nb?", "garbage"), ("nbc", "hole")]
)
def test_damaged_kernels_are_compiled_again_once(used_once, suffix, damage):
    paths = list(used_once.rglob(f"*.{suffix}"))
    assert paths
    for path in paths:
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert start(used_once)
    assert not start(used_once)


@pytest.mark.parametrize("file", ["simd.py", "models/wiring.py"])
def test_a_change_in_whatever_kernels_import_reaches_them(used_once, file):
    with (used_once / "sgen_core" / file).open("a") as file:
        file.write("# another version\n")
    assert start(used_once)


def test_an_install_with_nowhere_to_write_runs(tmp_path):
    # A file in a folder's place stops root too, which permissions would not.
    for module in copy_of_the_package(tmp_path).rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    assert start(tmp_path, **dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(home)))
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.fixture(scope="module")
def redis_url(tmp_path_factory):
    port = driving.free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with driving.running(
        command, cwd=tmp_path_factory.mktemp("redis"), stdout=subprocess.PIPE
    ) as server:
        next(line for line in server.stdout if "ready to accept" in line.lower())
        yield f"redis://127.0.0.1:{port}"


@pytest.mark.parametrize(
    "damage", [*DAMAGE.values(), lambda _: b"", lambda _: b"7", lambda _: bytes(4), lambda _: b"!."]
)
def test_garbage_in_redis_is_a_miss_and_is_written_over(redis_url, damage):
    process = partial(BoundedCache, redis_url=redis_url)
    server, values = redis.Redis.from_url(redis_url), np.arange(1000.0)
    process().set("key", values)
    server.set("sgen:key", damage(server.get("sgen:key")))
    assert process().get("key") is None
    assert not process().has("key")
    process().set("key", values)
    np.testing.assert_array_equal(process().get("key"), values)

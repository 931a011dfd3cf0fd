"""How a sweep scales with workers, on Dask, and with the number of its tasks. About six minutes."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import driving
import psutil
from distributed import Client, LocalCluster

import sgen_core as sg

from . import Row, timed

BY_NAME = True
SECONDS = 60  # on two threads
LINK = "N=400&K=13,31&gain=1.025&sigma=0.1"
CLUSTER = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}


def swept(points, **where):
    """The seconds that it took, and results.csv."""
    study = {"study": "escape", "link": LINK, "trials": 1000, "grid": {"seed": range(points)}}
    with TemporaryDirectory() as folder:
        seconds, _ = timed(partial(sg.sweep, study, folder, **where))
        return seconds, Path(folder, "results.csv").read_bytes()


def peak_megabytes(tasks):
    with TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        link = "N=60&K=7,19&gain=1.03&sigma=0.1"
        study.write_text(f'study = "escape"\nlink = "{link}"\ngrid.seed = {list(range(tasks))}')
        command = [sys.executable, driving.ROOT / "app.py", "sweep", study, "-o", folder]
        quiet, peak = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL), 0
        with psutil.Popen(command, **quiet) as process:
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
        assert Path(folder, "results.csv").exists()
    return peak / 1e6


def rows():
    swept(1)
    points = round(4 * SECONDS / swept(4, workers=2)[0])
    (two, expected), (one, alone) = swept(points, workers=2), swept(points, workers=1)
    yield Row("A sweep on two workers", f"{two:.0f} s", f"one worker, {one:.0f} s", one / two, 1.7)
    with LocalCluster(**CLUSTER) as cluster, Client(cluster) as client:
        dask, on_dask = swept(points, client=client)  # with the workers' imports
    assert expected == alone == on_dask
    yield Row(
        "The same on Dask", f"{dask:.0f} s", f"threads, {two:.0f} s", dask / two, at_most=1.15
    )
    few, many = peak_megabytes(500), peak_megabytes(5000)
    work = "A sweep's memory, 5,000 tasks"
    yield Row(work, f"{many:.0f} MB", f"500 tasks, {few:.0f} MB", many / few, at_most=1.1)

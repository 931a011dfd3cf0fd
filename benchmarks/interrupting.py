"""How soon Ctrl-C ends long work, from the signal to the exit. It needs POSIX signals."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import driving
import psutil

from . import Row

BY_NAME = True
AT_WORK = 4  # seconds of CPU time, by which the libraries and the kernels are loaded
RIVALS = "N=100&K=13,31&gain=1.5&sigma=0.01"
STUDY = f"""study = "escape"
link = "{RIVALS}"
method = "direct"
max_steps = 1e12
grid.seed = [1, 2]
"""
CALLS = {  # each function's arguments
    "escape_times": f"sg.from_link('{RIVALS}'), max_steps=10**12",
    "scan": "sg.RandomNetwork(N=900, gain=2), 'seed', range(99), 'lyapunov'",
}
COMMANDS = ["sweep study.toml -o out", "reproduce chaos --full"]


def seconds_to_stop(arguments, folder):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with driving.running([sys.executable, *arguments], cwd=folder, **quiet) as process:
        while process.poll() is None and psutil.Process(process.pid).cpu_times().user < AT_WORK:
            time.sleep(0.05)
        begin = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if (status := process.wait(60)) not in (130, -signal.SIGINT):
            raise RuntimeError(f"{arguments} ended with status {status}")
        return time.perf_counter() - begin


def rows():
    with TemporaryDirectory() as folder:
        Path(folder, "study.toml").write_text(STUDY)
        for workers in ("1", "2"):
            runs = {
                name: ["-c", f"import sgen_core as sg; sg.{name}({given}, workers={workers})"]
                for name, given in CALLS.items()
            }
            for words in map(str.split, COMMANDS):
                runs[f"sgen {words[0]}"] = [driving.ROOT / "app.py", *words, "--workers", workers]
            for name, arguments in runs.items():
                seconds = seconds_to_stop(arguments, folder)
                work = f"Ctrl-C in `{name}`, with workers = {workers}"
                yield Row(work, f"{seconds:.2f} s", "1 s", seconds, at_most=1)

"""Getting the kernels ready in the background, while the server already answers."""

import threading

from ..models.links import from_link
from ..studies.escape import escape_times
from ..studies.lyapunov import lyapunov
from ..studies.simulation import simulate
from . import series

COMPILING = "Compiling the kernels. This happens on the first start only."

_ready = threading.Event()
_started = threading.Lock()


def is_ready(wait: float = 0) -> bool:
    """Starts the work on first use, which is after any fork by a multi-process server."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_exercise_kernels, name="warm-up", daemon=True).start()
    return _ready.wait(wait)


def _exercise_kernels() -> None:
    try:
        look = series.Look(from_link(""), preview=True)
        series.band(look)
        series.dimension(look)
        escape_times(from_link("N=20&K=3,6&gain=1.05&sigma=0.3"), trials=1)
        for link in (
            "rule=parallel",
            "arch=random-perceptron",
            "arch=random-perceptron&rule=parallel",
        ):
            simulate(from_link(link), 1, transient=0)
        for arch in ("network", "random-network"):
            lyapunov(from_link(f"arch={arch}&N=20"), 16)
    finally:
        _ready.set()  # a fault shows again, with its cause, in the request that meets it

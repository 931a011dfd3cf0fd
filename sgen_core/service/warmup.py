"""Getting the kernels ready in the background, most urgent first, while the server answers."""

import gc
import logging
import sys
import threading
from enum import Enum, auto

from ..dynamics.tangent import lap_samples
from ..measures import measure
from ..models.links import from_link
from ..studies.exponents import lyapunov
from ..studies.simulation import simulate
from . import looks

COMPILING = "Compiling the kernels. This happens on the first start only."
LATER = [  # links, and how many exponents to take of each
    ("drive=0.1&drive_k=5", 1),
    ("transfer=sin", 8),
    ("transfer=sin", 1),
    ("transfer=sign", 1),
    ("arch=random-perceptron", 1),
    ("arch=random-perceptron&N=1001", 1),
]


class Stage(Enum):
    FRAMES = auto()
    PANELS = auto()
    EVERYTHING = auto()


_reached = {stage: threading.Event() for stage in Stage}
_started = threading.Lock()


def has_reached(stage: Stage, wait: float | None = 0) -> bool:
    """Starts the work on first use, which is after any fork by a multi-process server."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    return _reached[stage].wait(wait)


def _warm_up() -> None:
    sys.setswitchinterval(0.001)  # a live frame must not wait 5 ms for the GIL at every turn
    for stage, exercise in zip(Stage, (_frames, _panels, _the_rest), strict=True):
        try:
            exercise()
        except Exception:  # the page goes on, and the request that needs this meets the fault
            logging.getLogger(__name__).exception("A kernel could not be prepared")
        _reached[stage].set()
    # Each later search for cycles among the libraries' objects would stop all threads for 0.1 s.
    gc.collect()
    gc.freeze()


def _frames() -> None:
    looks.measured(looks.Look(from_link(""), preview=True), "width", {}, {})


def _panels() -> None:
    looks.measured(looks.Look(from_link(""), preview=True), "dimension", {}, {})
    measure(from_link("N=40&K=5,12&gain=1.05&sigma=0.1"), "escape", trials=1)
    simulate(from_link("arch=random-perceptron"), 1, transient=0)
    for arch in ("network", "random-network"):
        lyapunov(from_link(f"arch={arch}&N=20"), 16)


def _the_rest() -> None:
    """What a click can reach. Rarer pairings of a function and a wiring compile on first use."""
    from ..learning.pupil import one_step_spell, tracking_spell
    from ..learning.samples import FEWEST, Samples
    from ..studies.rare import rare_escape
    from ..studies.specimens import henon

    for link, count in LATER:
        model = from_link(link)
        lyapunov(model, 16 * lap_samples(model), count=count, transient=0)
    samples = Samples.of(henon(FEWEST))
    tracking_spell(samples, one_step_spell(samples, 2, 3, 1, 1, 1).pupil, 1.0, 1, 1)
    rare_escape(from_link("N=30&K=4,9&gain=1.3&sigma=0.2"))

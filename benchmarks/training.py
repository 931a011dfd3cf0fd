"""The time that training takes. `python -m benchmarks.learning` measures how well it does."""

from functools import partial

from sgen_core.learning.fit import Fit
from sgen_core.learning.fit_views import portrait_view
from sgen_core.learning.search import spells
from sgen_core.learning.training import lyapunov
from sgen_core.reading.recording import as_recording
from sgen_core.studies.specimens import lorenz

from . import Row, best_time, one_core, timed

BY_NAME = True
WHOLE, FIRST = 20, 2  # the seconds that are allowed


def first_picture(x):
    fit = Fit.untrained(as_recording(x))
    spell, _ = next(spells(fit.samples, fit.linear, 1))
    return portrait_view(fit.having_tried([spell.loop])).to_json()


def rows():
    x = lorenz(2_000_000, interval=0.05)
    with one_core():
        lyapunov(x[:400])  # to compile
        first = best_time(partial(first_picture, x[:4000]))
        usual, used, long = (timed(partial(lyapunov, x[-n:]))[0] for n in (4000, 5000, len(x)))
    yield Row("First fit, drawn", f"{first:.2f} s", f"{FIRST} s", first / FIRST, at_most=1)
    work = "Training and the exponent, Lorenz, 4,000 samples"
    yield Row(work, f"{usual:.1f} s", f"{WHOLE} s", usual / WHOLE, at_most=1)
    baseline = f"its last 5,000, {used:.1f} s"
    yield Row("The same, 2 million samples", f"{long:.1f} s", baseline, long / used, at_most=1.3)

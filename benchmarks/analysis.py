"""A whole analysis against one call of nolds, which takes many seconds and 3.5 GB.

It needs `pip install nolds==0.6.2 "setuptools<81"`; later versions do not import on Python 3.11.
"""

from functools import partial

from sgen_core.studies.specimens import coloured_noise, henon, lorenz
from sgen_core.studies.survey import analyze

from . import Row, best_time, one_core, timed

BY_NAME = True
POINTS = 20_000


def rows():
    import nolds

    series = {
        "Hénon": henon(POINTS),
        "Lorenz": lorenz(POINTS),
        "noise": coloured_noise(POINTS, 1, 0),
    }
    with one_core():
        theirs, _ = timed(partial(nolds.corr_dim, series["Hénon"], 4, fit="poly"))
        for name, x in series.items():
            ours = best_time(partial(analyze, x))
            work = f"Whole analysis with surrogates, {name}, {POINTS:,} points"
            yield Row(work, f"{ours:.2f} s", f"nolds corr_dim, {theirs:.1f} s", theirs / ours, 10)
        short, long = (best_time(partial(analyze, lorenz(n)), 1) for n in (500_000, 5_000_000))
        baseline = f"a tenth as many, {short:.2f} s"
        yield Row(
            "Whole analysis, 5 million points", f"{long:.2f} s", baseline, long / short, at_most=10
        )

"""Speed as ratios to baselines timed in the same run. `python -m benchmarks [NAME...]` runs them.

A module here with a `rows()` generator is a benchmark. One with `BY_NAME = True` takes minutes,
and runs only when it is named.
"""

import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for `driving`


class Row(NamedTuple):
    work: str
    ours: str
    baseline: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_met(self):
        return (self.at_least or 0) <= self.ratio <= (self.at_most or float("inf"))


def best_time(function, repeats=3):
    """Seconds, after one call that compiles and warms."""
    function()
    return min(timed(function)[0] for _ in range(repeats))


def timed(function):
    begin = time.perf_counter()
    result = function()
    return time.perf_counter() - begin, result


@contextmanager
def one_core():
    """Where the system can pin a process; elsewhere the work is on one thread all the same."""
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    if allowed:
        os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        if allowed:
            os.sched_setaffinity(0, allowed)

"""Pair counts at 100,000 points, where the baseline takes a minute for each series."""

from . import one_core
from .pairs import ATTRACTORS, pairs_row

BY_NAME = True


def rows():
    with one_core():
        for name in ATTRACTORS:
            yield pairs_row(name, 100_000, 25)

"""Training on a visitor's series, a few spells of work at a time."""

import time
from functools import partial

from ..learning.exponent import SeriesExponent, read_exponent
from ..learning.fit import Fit
from ..learning.pupil import Spell
from ..learning.search import spells
from . import uploads
from .budget import SLICE_SECONDS, Progress
from .cache import cached, compute, key_of, store

SEED = 1


@cached
def untrained(origin: uploads.Origin) -> Fit:
    return Fit.untrained(uploads.recording(origin))


def progress(origin: uploads.Origin, goes_on: bool = True) -> Progress[Fit]:
    """The best fit so far, which has no loop before the first spell.

    As with a study, the cache is the only state: the search is replayed from it, and then goes on
    for a moment.
    """
    fit, deadline = untrained(origin), None if goes_on else 0.0

    def run(work: partial[Spell]) -> Spell | None:
        nonlocal deadline
        if not store.has(key_of(work)):
            if deadline is not None and time.monotonic() > deadline:
                return None
            deadline = deadline or time.monotonic() + SLICE_SECONDS
        return compute(work)

    ended = list(spells(fit.samples, fit.linear, SEED, run))
    done = max((share for _, share in ended), default=0.0)
    return Progress(fit.having_tried(spell.loop for spell, _ in ended), done)


def exponent(fit: Fit) -> SeriesExponent:
    return compute(partial(read_exponent, fit.samples, fit.loops, fit.linear, fit.sampling))

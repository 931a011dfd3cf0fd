"""The search for a net: which spell of work comes next, given how the earlier ones went.

Each spell is a short, seeded task, as in a `Study`. But here a result decides what is tried next,
so the search is a generator: it yields a task, and is sent the result.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import NamedTuple

from .judging import Forecasts
from .pupil import MOST_INPUTS, Spell, one_step_spell, tracking_spell
from .samples import Samples

WINDOWS = (2, 3, 4, 6, 8, 12, 16, 22, 32, 48, 64)
SMALL, MIDDLING, LARGE, HUGE = (150, 14), (290, 32), (490, 64), (880, 110)  # most weights, units
FULL_RECORD = 3000  # taught samples; fewer get smaller nets
LINK_ROOM = 2400  # numbers
GROWN, GROWN_AGAIN = 4, 2  # how many of the best windows go on to the next size
FIRST_CALM, LEAST_CALM = 4.0, 0.1
FIRST_STEPS = (1, 1, 2, 3, 5, 18)  # so that the very first net can be watched as it learns
FALLING = 0.8  # a miss that falls to this share is not yet down to the noise
PRECISE = 1e-4  # with a smaller miss, time is better spent on polish than on more units
DOUBTS = (0.3, 0.03, 0.003, 0.0003)
FIRMNESS, FIRMER = 10, (40, 160, 600)  # how much the weights' own size is held against them
MOST_TRACKED, MOST_FIRMED = 10, 4

Size = tuple[int, int]
Span = tuple[float, float]  # the shares of the search that are done before a stage, and after it


class Task(NamedTuple):
    work: partial[Spell]
    done: float  # roughly what share of the search lies behind, once it is over


Search = Generator[Task, Spell, list[Spell]]  # which ends with the spells that are worth keeping


def spells(
    samples: Samples,
    linear: Forecasts,
    seed: int,
    run: Callable[[partial[Spell]], Spell | None] = call,
) -> Iterator[tuple[Spell, float]]:
    """Each spell as it ends, with the share of the search that is done, which is 1 at the last.

    `run` may stop it, by returning None.
    """
    search = _Course(samples, seed).whole(linear)
    task = next(search)
    while spell := run(task.work):
        done = task.done
        try:
            task = search.send(spell)
        except StopIteration:
            yield spell, 1.0
            return
        yield spell, done


@dataclass(frozen=True)
class _Course:
    samples: Samples
    seed: int

    def whole(self, linear: Forecasts) -> Search:
        """Nets grow while that lessens their miss. The best then learn through the filter."""
        small = yield from self.scouted()
        trial = yield from self.tracked(small[:1], FIRMNESS, (0.1, 0.12))
        if not (linear.lasts or max(small + trial, key=_skill).loop.forecasts.beats(linear)):
            return []  # noise, which more units would only learn by heart
        middling = yield from self.grown(small[:GROWN], MIDDLING, (3, 2), 25, (0.12, 0.3))
        large: list[Spell] = []
        best: list[Spell] = []
        if _falls(small, middling):
            large = yield from self.grown(middling[:GROWN_AGAIN], LARGE, 3 * (2,), 15, (0.3, 0.5))
        if large and _falls(middling, large):
            is_precise = large[0].miss < PRECISE
            best = yield from (self.polished if is_precise else self.enlarged)(large[0])
        if not best:  # the miss is down to the noise, where a small net can be as good as any
            rest = [*large[:1], *middling, *small[1:]][:MOST_TRACKED]
            best = trial + (yield from self.tracked(rest, FIRMNESS, (0.6, 0.96)))
        return (yield from self.firmed(best))

    def scouted(self) -> Search:
        """A small net for each window, from a quarter of the fastest period to four of them."""
        period = self.samples.period
        longest = min(max(12, 4 * period), self.samples.split / 10)
        windows = [N for N in WINDOWS if min(period, longest) / 4 <= N <= longest]
        found = []
        for k, window in enumerate(sorted(windows, key=lambda N: abs(N - 1.5 * period)), 1):
            done, (first, *more) = 0.1 * k / len(windows), FIRST_STEPS if k == 1 else (30,)
            spell = yield self.one_step(window, SMALL, FIRST_CALM, first, done)
            for iterations in more:
                spell = yield self.one_step(spell, SMALL, FIRST_CALM, iterations, done)
            found.append(spell)
        return sorted(found, key=_skill, reverse=True)

    def grown(
        self, starts: list[Spell], size: Size, calms: Sequence[float], iterations: int, span: Span
    ) -> Search:
        found, marks = [], _marks(*span, len(starts) * len(calms))
        for spell in starts:
            for calm in calms:
                spell = yield self.one_step(spell, size, calm, iterations, next(marks))
            found.append(spell)
        return sorted(found, key=_skill, reverse=True)

    def polished(self, spell: Spell) -> Search:
        """With ever less care for calm, so long as the loop stays on the attractor."""
        calm = 1.5
        for done in _marks(0.5, 0.78, 7):
            before, spell = spell, (yield self.one_step(spell, LARGE, calm, 15, done))
            is_sound = not spell.loop.lost and _skill(spell) > 0.9 * _skill(before)
            calm = max(0.75 * calm, LEAST_CALM) if is_sound else min(2 * calm, FIRST_CALM)
        once = yield from self.tracked([spell], 1, (0.78, 0.87))
        return (yield from self.tracked(once, 1, (0.87, 0.96)))

    def enlarged(self, spell: Spell) -> Search:
        """For a series that is hard to learn. It ends with nothing if more units do not help."""
        huge = yield from self.grown([spell], HUGE, 4 * (2,), 5, (0.5, 0.6))
        if not _falls([spell], huge):
            return []
        huge = yield from self.grown(huge, HUGE, 8 * (2,), 5, (0.6, 0.85))
        return (yield from self.tracked(huge, 1, (0.85, 0.96)))

    def tracked(self, starts: list[Spell], firmness: float, span: Span) -> Search:
        """Each is trusted ever more against the series, while that does it no harm."""
        best, marks = [], _marks(*span, len(starts) * len(DOUBTS))
        for spell in starts:
            found = []
            for doubt, done in [(doubt, next(marks)) for doubt in DOUBTS]:
                before, spell = spell, (yield self.tracking(spell, doubt, firmness, done))
                found.append(spell)
                if _skill(spell) <= 0.85 * _skill(before):
                    break
            best.append(max(found, key=_skill))
        return best

    def firmed(self, found: list[Spell]) -> Search:
        """Smaller weights keep a loop from being lost, at some cost to its precision."""
        best = sorted(found, key=_skill, reverse=True)[:MOST_FIRMED]
        for spell, done in zip(best, _marks(0.96, 0.99, len(best)), strict=True):
            for firmness in FIRMER:
                if spell.loop.lost:
                    spell = yield self.tracking(spell, spell.loop.doubt, firmness, done)
        return []

    def one_step(
        self, old: Spell | int, size: Size, calm: float, iterations: int, done: float
    ) -> Task:
        """`old` may be a new net's window."""
        pupil, window = (old, old) if isinstance(old, int) else (old.pupil, old.loop.net.window)
        units = min(size[1], size[0] / (min(window, MOST_INPUTS) + 2), LINK_ROOM // (window + 2))
        hidden = max(3, round(units * min(1, self.samples.split / FULL_RECORD) ** 0.7))
        work = partial(one_step_spell, self.samples, pupil, hidden, calm, iterations, self.seed)
        return Task(work, done)

    def tracking(self, old: Spell, doubt: float, firmness: float, done: float) -> Task:
        iterations = 16 if len(old.pupil.net.weights) < 1.2 * LARGE[0] else 5
        work = partial(tracking_spell, self.samples, old.pupil, doubt, firmness, iterations)
        return Task(work, done)


def _marks(begun: float, ended: float, count: int) -> Iterator[float]:
    return (begun + (ended - begun) * (k + 1) / count for k in range(count))


def _skill(spell: Spell) -> float:
    return spell.loop.forecasts.skill


def _falls(before: list[Spell], after: list[Spell]) -> bool:
    return min(one.miss for one in after) < FALLING * min(one.miss for one in before)

"""The search for a net: which spell of work comes next, given how the earlier ones went.

Each spell is a short, seeded task, as in a `Study`. But here a result decides what is tried next,
so the search is a generator: it yields a task, and is sent the result.
"""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from operator import call
from typing import NamedTuple

from .judging import Forecasts
from .pupil import MOST_INPUTS, Spell, one_step_spell, tracking_spell
from .samples import Samples

WINDOWS = (2, 3, 4, 6, 8, 12, 16, 22, 32, 48, 64)
SIZES = ((150, 14), (290, 32), (490, 64))  # small, middling, large: the most weights and units
SAMPLES_A_WEIGHT = 6
GROWN, GROWN_AGAIN = 4, 2  # how many of the best windows go on to the next size
FIRST_CALM, LEAST_CALM = 4.0, 0.1
FIRST_STEPS = (1, 1, 2, 3, 5, 18)  # so that the very first net can be watched as it learns
POLISHINGS = 7
FALLING = 0.8  # a miss that falls to this share is not yet down to the noise
DOUBTS = (0.3, 0.03, 0.003, 0.0003)
FIRMNESS, FIRMER = 10, (40, 160, 600)  # how much the weights' own size is held against them
MOST_TRACKED, MOST_FIRMED = 10, 4


class Task(NamedTuple):
    work: partial[Spell]
    done: float  # roughly what share of the search lies behind, once it is over


Search = Generator[Task, Spell, list[Spell]]


def spells(
    samples: Samples,
    linear: Forecasts,
    seed: int,
    run: Callable[[partial[Spell]], Spell | None] = call,
) -> Iterator[tuple[Spell, float]]:
    """Each spell as it ends, with the share of the search that is done, which is 1 at the last.

    `run` may stop it, by returning None.
    """
    search = _search(samples, linear, seed)
    task = next(search)
    while spell := run(task.work):
        done = task.done
        try:
            task = search.send(spell)
        except StopIteration:
            yield spell, 1.0
            return
        yield spell, done


def _search(samples: Samples, linear: Forecasts, seed: int) -> Search:
    def trained(old: Spell | int, size: int, calm: float, iterations: int, done: float) -> Task:
        pupil, window = (old, old) if isinstance(old, int) else (old.pupil, old.loop.net.window)
        hidden = _hidden(samples, window, size)
        return Task(partial(one_step_spell, samples, pupil, hidden, calm, iterations, seed), done)

    small, middling, large = [], [], []
    for k, window in enumerate(windows := _windows(samples), 1):
        done, (first, *more) = 0.1 * k / len(windows), FIRST_STEPS if k == 1 else (30,)
        spell = yield trained(window, 0, FIRST_CALM, first, done)
        for iterations in more:
            spell = yield trained(spell, 0, FIRST_CALM, iterations, done)
        small.append(spell)
    small.sort(key=_skill, reverse=True)
    trial = yield from _tracked(samples, small[:1], FIRMNESS, 0.1, 0.12)
    if not (linear.lasts or max(small + trial, key=_skill).loop.forecasts.beats(linear)):
        return []  # noise, which more units would only learn by heart

    for k, spell in enumerate(small[:GROWN], 1):
        spell = yield trained(spell, 1, 3, 25, 0.1 + 0.05 * k)
        middling.append((yield trained(spell, 1, 2, 25, 0.12 + 0.05 * k)))
    middling.sort(key=_skill, reverse=True)

    if _least_miss(middling) < FALLING * _least_miss(small):
        for k, spell in enumerate(middling[:GROWN_AGAIN]):
            for step in (1, 2, 3):
                spell = yield trained(spell, 2, 2, 15, 0.32 + 0.1 * k + 0.03 * step)
            large.append(spell)
        large.sort(key=_skill, reverse=True)
    if large and _least_miss(large) < FALLING * _least_miss(middling):
        spell, calm = large[0], 1.5
        for k in range(POLISHINGS):
            before = spell
            spell = yield trained(spell, 2, calm, 15, 0.55 + 0.25 * k / POLISHINGS)
            is_sound = not spell.loop.lost and _skill(spell) > 0.9 * _skill(before)
            calm = max(0.75 * calm, LEAST_CALM) if is_sound else min(2 * calm, FIRST_CALM)
        for done in (0.8, 0.88):
            found = yield from _tracked(samples, [spell], 1, done, done + 0.08)
            spell = max(found, key=_skill)
    else:
        rest = [*large[:1], *middling, *small[1:]][:MOST_TRACKED]
        found = trial + (yield from _tracked(samples, rest, FIRMNESS, 0.55, 0.96))
    yield from _firmed(samples, found)
    return []


def _tracked(
    samples: Samples, starts: list[Spell], firmness: float, begun: float, ended: float
) -> Search:
    """Each is trusted ever more against the series, while that does no harm; and its best spell."""
    best = []
    for k, spell in enumerate(starts):
        found = []
        for rung, doubt in enumerate(DOUBTS, 1):
            before, work = spell, partial(tracking_spell, samples, spell.pupil, doubt, firmness)
            done = begun + (ended - begun) * (k + rung / len(DOUBTS)) / len(starts)
            found.append(spell := (yield Task(work, done)))
            if _skill(spell) <= 0.85 * _skill(before):
                break
        best.append(max(found, key=_skill))
    return best


def _firmed(samples: Samples, found: list[Spell]) -> Search:
    """Smaller weights keep a loop from being lost, at some cost to its precision."""
    for k, spell in enumerate(sorted(found, key=_skill, reverse=True)[:MOST_FIRMED]):
        for firmness in FIRMER:
            if spell.loop.lost:
                work = partial(tracking_spell, samples, spell.pupil, spell.loop.doubt, firmness)
                spell = yield Task(work, 0.97 + 0.02 * k / MOST_FIRMED)
    return []


def _windows(samples: Samples) -> list[int]:
    """From a quarter of the fastest period to four of them, the likeliest first."""
    longest = min(max(12, 4 * samples.period), samples.split / 10)
    fitting = [N for N in WINDOWS if min(samples.period, longest) / 4 <= N <= longest]
    return sorted(fitting, key=lambda N: abs(N - 1.5 * samples.period))


def _hidden(samples: Samples, window: int, size: int) -> int:
    weights, units = SIZES[size]
    share = min(1, samples.split / SAMPLES_A_WEIGHT / SIZES[-1][0]) ** 0.7
    return max(3, round(share * min(units, weights / (min(window, MOST_INPUTS) + 2))))


def _skill(spell: Spell) -> float:
    return spell.loop.forecasts.skill


def _least_miss(found: list[Spell]) -> float:
    return min(spell.miss for spell in found)

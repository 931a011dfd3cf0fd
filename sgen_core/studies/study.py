"""The one shape of long work."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from operator import call
from typing import Any, Generic, TypeVar

from ..workers import map_in_order

Result = TypeVar("Result")

KEPT = "{:,} of {:,} tasks were done. Their result is in sys.last_value.finished."


@dataclass(frozen=True)
class Study(Generic[Result]):
    """Short, independent, seeded tasks and a pure reducer.

    A task is a module-level function with plain or frozen arguments, so that it can be cached by
    name and sent to another process. `reduce` takes the results of the first so many tasks (at
    least one), in order, so that an answer can be shown while it fills in.

    With `handed_on`, the tasks form a chain: each but the first gets one more argument, which that
    function takes from the result before.
    """

    tasks: Sequence[partial[Any]]
    reduce: Callable[[list[Any]], Result]
    handed_on: Callable[[Any], Any] | None = field(default=None, kw_only=True)

    def task_after(self, results: list[Any]) -> partial[Any]:
        task = self.tasks[len(results)]
        return partial(task, self.handed_on(results[-1])) if self.handed_on and results else task

    def results(self, workers: int | None = 1) -> Generator[Any, None, None]:
        if not self.handed_on:
            yield from map_in_order(call, self.tasks, workers)
            return
        done: list[Any] = []
        for _ in self.tasks:
            done.append(self.task_after(done)())
            yield done[-1]

    def run(self, workers: int | None = 1) -> Result:
        """After Ctrl-C, the KeyboardInterrupt's `finished` is the answer so far, or None."""
        done = []
        try:
            with closing(self.results(workers)) as results:
                for result in results:
                    done.append(result)
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["finished"] = self.reduce(done) if done else None
            interrupt.__notes__ = [KEPT.format(len(done), len(self.tasks))] if done else []
            raise
        return self.reduce(done)


def batches(trials: int, size: int) -> list[range]:
    return [range(first, min(first + size, trials)) for first in range(0, trials, size)]


def together(studies: Sequence[Study[Result]]) -> Study[list[Result]]:
    """A task of each in turn, so that all have a rough answer soon.

    The answer has an entry for each of those that have begun.
    """
    turns = sorted((turn, i) for i, one in enumerate(studies) for turn in range(len(one.tasks)))
    latest: dict[int, tuple[int, Result]] = {}  # a reduction can be slow, and few change at a time

    def reduce(results: list[Any]) -> list[Result]:
        shares: list[list[Any]] = [[] for _ in studies]
        for (_, i), result in zip(turns, results, strict=False):
            shares[i].append(result)
        answers = []
        for i, (study, share) in enumerate(zip(studies, shares, strict=True)):
            if study.tasks and not share:
                break
            known = latest.get(i)
            if known is None or known[0] != len(share):
                known = latest[i] = len(share), study.reduce(share)
            answers.append(known[1])
        return answers

    return Study([studies[i].tasks[turn] for turn, i in turns], reduce)

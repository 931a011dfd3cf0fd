"""The one shape of long work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any, Generic, TypeVar

from ..workers import map_in_order

Result = TypeVar("Result")


@dataclass(frozen=True)
class Study(Generic[Result]):
    """Short, independent, seeded tasks and a pure reducer.

    A task is a module-level function with plain or frozen arguments, so that it can be cached by
    name and sent to another process. `reduce` takes the results of the first so many tasks (at
    least one), in order, so that an answer can be shown while it fills in.
    """

    tasks: Sequence[partial[Any]]
    reduce: Callable[[list[Any]], Result]

    def results(self, workers: int | None = 1) -> Iterator[Any]:
        return map_in_order(call, self.tasks, workers)

    def run(self, workers: int | None = 1) -> Result:
        return self.reduce(list(self.results(workers)))


def batches(trials: int, size: int) -> list[range]:
    return [range(first, min(first + size, trials)) for first in range(0, trials, size)]


def together(studies: Sequence[Study[Result]]) -> Study[list[Result]]:
    """One after another. The answer has an entry for each of those that have begun."""

    def reduce(results: list[Any]) -> list[Result]:
        answers, done = [], 0
        for study in studies:
            if study.tasks and done >= len(results):
                break
            answers.append(study.reduce(results[done : done + len(study.tasks)]))
            done += len(study.tasks)
        return answers

    return Study([task for study in studies for task in study.tasks], reduce)

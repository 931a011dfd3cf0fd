"""Running a sweep: what is still to do, what it will cost, and doing it."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import RefusalError
from ..measures import Quantity
from ..measures.kinds import Samples
from ..measures.registry import sample, task_size
from ..models.model import Model
from ..version import VERSION
from .definition import Definition, Source, SweepPoint, define
from .executors import pool_of
from .folder import RESULTS, Folder

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Forecast:
    points: int
    trials: int
    remaining: int  # trials
    seconds: float  # for those, on one core of the reference machine

    def describe(self, threads: int) -> str:
        done = f", of which {self.trials - self.remaining:,} are done" * (
            self.remaining < self.trials
        )
        work = f"{self.points:,} point{'s' * (self.points > 1)} and {self.trials:,} trials{done}."
        if not self.remaining:
            return work
        if not threads:
            return f"{work} Waiting for workers, with {_duration(self.seconds)} of work for one."
        time = f"{_duration(self.seconds / threads)} on {threads} thread{'s' * (threads > 1)}"
        return f"{work} Expect about {time}."


def sweep(
    study: Source,
    folder: str | os.PathLike[str],
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
) -> "DataFrame":
    """Run a measure over a grid, into a folder. Only what the folder lacks is computed.

    Parameters
    ----------
    study : a TOML file's path, or a mapping with the same keys: `study`, which names a measure,
        `link`, `grid`, `trials`, `scale_K` and the measure's options. In a mapping, `study` may be
        your own function, as for `sg.scan`, and `model` may take the place of `link`.
    folder : gets results.csv, and the samples from which a later call goes on.
    workers : threads; by default one for each core.
    client : a `distributed.Client`, to run on its cluster instead.
    progress : whether to show a forecast and a progress bar.

    Returns
    -------
    The results as a DataFrame, with a row for each point.

    Examples
    --------
    >>> study = {"study": "amplitude", "link": "N=50&K=7", "grid": {"gain": [0.5, 1.5]}}
    >>> sg.sweep(study, "out").amplitude.round(2).tolist()
    [0.0, 1.53]
    """
    import pandas as pd

    run(Folder(Path(folder), define(study)), workers, client, progress)
    words = dict.fromkeys(("note", "link", "samples"), str)
    table = pd.read_csv(Path(folder) / RESULTS, dtype=words)
    return table.fillna({"note": "", "link": ""})


def forecast(folder: Folder) -> Forecast:
    """This visits every point, and so refuses a study with any that cannot be measured."""
    study, remaining, cost = folder.definition, 0, 0.0
    folder.versions()
    for point in study.points():
        missing = study.trials - len(folder.finished(point))
        remaining, cost = remaining + missing, cost + missing * point.job.cost
    return Forecast(study.size, study.size * study.trials, remaining, cost / 1e9)


def run(folder: Folder, workers: int | None, client: Any, progress: bool) -> None:
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    expected = forecast(folder)
    # A threaded BLAS adds in an order that depends on the machine; Dask's workers have none either.
    with pool_of(workers, client) as pool, folder.claimed(), threadpool_limits(1):
        if progress:
            print(expected.describe(pool.threads()), file=sys.stderr, flush=True)
        shown = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} to go"
        hidden, interval = not (progress and expected.remaining), 0.1 if sys.stderr.isatty() else 10
        with tqdm(
            total=expected.seconds, bar_format=shown, disable=hidden, mininterval=interval
        ) as bar:

            def keep(label: tuple[SweepPoint, range], samples: Samples) -> None:
                point, trials = label
                folder.file_of(point).append(trials, samples)
                bar.update(min(len(trials) * point.job.cost / 1e9, bar.total - bar.n))

            pool.run(_tasks(folder), keep)
        folder.finish(folder.definition.points())


def compute(
    version: str, quantity: Quantity, options: dict[str, Any], model: Model, trials: range
) -> Samples:
    """One task, in whichever process."""
    if version != VERSION:
        raise RefusalError(f"a worker has SGen Lab {VERSION}, and this sweep is run by {version}")
    return sample(quantity, model, options, trials)


def _tasks(folder: Folder) -> Iterator[tuple[tuple[SweepPoint, range], Callable[[], Samples]]]:
    study = folder.definition
    task = partial(compute, VERSION, study.quantity, study.options)
    for point in study.points():
        for trials in _missing(study, point, folder.finished(point, mend=True)):
            yield (point, trials), partial(task, point.model, trials)


def _missing(study: Definition, point: SweepPoint, done: Collection[int]) -> Iterator[range]:
    """Each gap between the finished trials, in tasks of about equal size."""
    size = task_size(point.job, brief=False)
    edges = np.array([-1, *sorted(done), study.trials])
    for gap in np.flatnonzero(np.diff(edges) > 1):
        first, count = int(edges[gap]) + 1, int(edges[gap + 1] - edges[gap]) - 1
        parts = max(1, round(count / size))
        for part in range(parts):
            yield range(first + count * part // parts, first + count * (part + 1) // parts)


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(1, round(seconds))} s"

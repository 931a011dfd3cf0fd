"""Handing tasks to threads or to Dask, a few at a time, so that memory does not grow with them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from cachetools.func import ttl_cache

from ..models.parameters import ParameterError
from ..threads import Arrivals, Threads
from ..workers import worker_count

Label = TypeVar("Label")
Result = TypeVar("Result")

AHEAD = 4  # tasks handed over for each thread
LOOK_AGAIN = 2  # seconds after which a cluster may have grown


@dataclass(frozen=True)
class Pool:
    executor: Executor
    threads: Callable[[], int]

    def run(
        self,
        tasks: Iterable[tuple[Label, Callable[[], Result]]],
        keep: Callable[[Label, Result], None],
    ) -> None:
        """`keep` gets each result as it comes, and after an interruption all that are finished."""
        waiting, arrivals = iter(tasks), Arrivals()
        pending: dict[Future[Result], Label] = {}
        try:
            while True:
                room = AHEAD * max(1, self.threads()) - len(pending)
                for label, task in islice(waiting, max(0, room)):
                    pending[arrivals.watch(self.executor.submit(task))] = label
                if not pending:
                    return
                if future := arrivals.next():
                    keep(pending[future], future.result())
                    del pending[future]
        except BaseException as fault:
            begun = [future for future in pending if not future.cancel()]
            if not isinstance(fault, OSError):  # after a failed write, the file must end there
                for future in begun:
                    if future.done() and future.exception() is None:
                        keep(pending[future], future.result())
            raise


@contextmanager
def pool_of(workers: int | None, client: Any) -> Iterator[Pool]:
    if client is None:
        threads = worker_count(workers)
        with Threads(threads) as executor:
            yield Pool(executor, lambda: threads)
        return
    if workers is not None:
        raise ParameterError("workers", "cannot be given together with a Dask client")
    if not hasattr(client, "get_executor"):
        raise ParameterError("client", "must be a distributed.Client")
    from distributed import KilledWorker

    count = ttl_cache(ttl=LOOK_AGAIN)(lambda: sum(client.nthreads().values()))
    try:
        yield Pool(client.get_executor(pure=False), count)
    except (CancelledError, KilledWorker) as error:
        raise ConnectionError(f"the cluster dropped a task ({error!r:.200})") from error

"""`sgen sweep`: a measurement over a grid, resumed where it was left."""

import argparse
import logging
import sys
import warnings
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from ..errors import RefusalError
from ..sweeps import running
from ..sweeps.definition import define
from ..sweeps.folder import RESULTS, Folder
from ..workers import worker_count
from . import Commands

RESUME = "Finished trials are kept, and the same command resumes."
CONNECT_SECONDS = 15


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("sweep")
    parser.add_argument("study", type=Path, metavar="STUDY.toml", help="what to measure, and where")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", required=True, help=f"gets {RESULTS}"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, help="threads; by default one for each core")
    where.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler, as tcp://HOST:PORT"
    )
    parser.add_argument("--check", action="store_true", help="check it, give the cost, and stop")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"sgen: {message}", file=sys.stderr)
        folder = Folder(options.output, define(options.study))
        if options.check:
            print(running.forecast(folder).describe(worker_count(options.workers)))
            return
        with _client(options.scheduler) as client:
            _run(folder, options.workers, client)
    print(options.output / RESULTS)


def _run(folder: Folder, workers: int | None, client: Any) -> None:
    try:
        running.run(folder, workers, client, progress=True)
    except KeyboardInterrupt:
        print(f"Stopped. {RESUME}", file=sys.stderr)
        raise
    except OSError as error:
        raise OSError(f"the sweep into {folder.path} stopped: {error}. {RESUME}") from error


def _client(address: str | None) -> AbstractContextManager[Any]:
    if address is None:
        return nullcontext()
    try:
        from distributed import Client
    except ImportError:
        raise RefusalError("--scheduler needs Dask: pip install distributed") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # faults reach us as exceptions
    return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)

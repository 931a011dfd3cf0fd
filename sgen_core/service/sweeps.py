"""Sweeps' results, and other tables, for the page."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import RefusalError
from ..sweeps.definition import define
from ..sweeps.folder import RESULTS, Folder
from ..sweeps.results import Results
from ..sweeps.running import run
from ..sweeps.tables import open_table
from . import shelf
from .cache import cached, compute, remember
from .memory import make_room
from .weighing import expect, expect_to_read

MAX_BYTES = 30 << 20
CELL = 300  # nominal nanoseconds, to list or plot one
MEMORY_A_BYTE = 9  # of a file, from its arrival in base 64 until it is read
EXAMPLE = "example"
EXAMPLE_STUDY = """study = "diffusion"
link = "N=50&K=15&phi=0.123&gain=1.434"
trials = 384
scale_K = true

[grid]
N = [20, 50, 100, 200]
sigma = [0.02, 0.05, 0.1]
"""


def receive(data: bytes) -> str:
    """Keep a file for a while, and return its ticket."""
    if len(data) > MAX_BYTES:
        raise RefusalError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    opened, ticket = _prepared(data), shelf.keep(data)
    remember(partial(_opened, ticket), opened, local=True)
    return ticket


def is_kept(ticket: str) -> bool:
    return ticket == EXAMPLE or shelf.holds(ticket)


def results(ticket: str) -> Results:
    if not is_kept(ticket):
        raise RefusalError(shelf.EXPIRED)
    opened = compute(partial(_opened, ticket), local=True)
    expect(CELL * len(opened.columns["link"]) * len({*opened.columns, *opened.values}))
    return opened


def _opened(ticket: str) -> Results:
    return _prepared(_example() if ticket == EXAMPLE else shelf.fetch(ticket))


def _prepared(data: bytes) -> Results:
    """With its numbers read, so that each plot finds them in the cache."""
    expect_to_read(len(data))
    make_room(MEMORY_A_BYTE * len(data))
    opened = open_table(data)
    for name in (*opened.axes, *opened.quantities):
        opened.numbers(opened.error_of(name))
    return opened


@cached
def _example() -> bytes:
    with TemporaryDirectory() as name:
        study = Path(name, "study.toml")
        study.write_text(EXAMPLE_STUDY)
        run(Folder(Path(name), define(study)), workers=1, client=None, progress=False)
        return Path(name, RESULTS).read_bytes()

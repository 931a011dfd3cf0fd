"""Sweeps' results, and other tables, for the page."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import RefusalError
from ..sweeps.definition import define
from ..sweeps.folder import RESULTS, Folder
from ..sweeps.results import Results
from ..sweeps.running import run
from ..sweeps.tables import open_table
from . import shelf
from .cache import cached

MAX_BYTES = 30 << 20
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
    open_table(data)
    return shelf.keep(data)


def is_kept(ticket: str) -> bool:
    return ticket == EXAMPLE or shelf.holds(ticket)


def results(ticket: str) -> Results:
    return open_table(_example() if ticket == EXAMPLE else shelf.fetch(ticket))


@cached
def _example() -> bytes:
    with TemporaryDirectory() as name:
        study = Path(name, "study.toml")
        study.write_text(EXAMPLE_STUDY)
        run(Folder(Path(name), define(study)), workers=1, client=None, progress=False)
        return Path(name, RESULTS).read_bytes()

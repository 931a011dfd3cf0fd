"""Results files for the page."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from ..analysis.fits import LineFit, exp_of
from ..errors import RefusalError
from ..sweeps.definition import define
from ..sweeps.folder import RESULTS, Folder
from ..sweeps.results import DERIVED, LAWS, Law, Results, read_results
from ..sweeps.running import run
from .cache import LIFETIME, cached, store

__all__ = ["DERIVED", "LAWS", "Law", "LineFit", "Results", "exp_of"]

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
    """Keep a file for a while, and return the unguessable ticket that opens it."""
    if len(data) > MAX_BYTES:
        raise RefusalError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    read_results(data)
    ticket = secrets.token_hex(16)
    store.set(f"sweep:{ticket}", data, LIFETIME)
    return ticket


def results(ticket: str) -> Results:
    data = _example() if ticket == EXAMPLE else store.get(f"sweep:{ticket}")
    if data is None:
        raise RefusalError("The server no longer has this file. Open it again.")
    return read_results(data)


@cached
def _example() -> bytes:
    with TemporaryDirectory() as name:
        study = Path(name, "study.toml")
        study.write_text(EXAMPLE_STUDY)
        run(Folder(Path(name), define(study)), workers=1, client=None, progress=False)
        return Path(name, RESULTS).read_bytes()

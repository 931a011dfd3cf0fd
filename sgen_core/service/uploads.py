"""Series that visitors bring, and what the Analyze page measures on them."""

import hashlib
import secrets
from dataclasses import dataclass

from ..analysis.embedding import scattered
from ..analysis.limits import MAX_BYTES, MAX_SAMPLES, check_size
from ..analysis.spectrum import Spectrum
from ..analysis.surrogates import SurrogateTest
from ..arrays import Floats
from ..errors import RefusalError
from ..reading.recording import Recording, candidates, pick
from ..studies import survey as series
from ..studies.matching import Match
from ..studies.specimens import SPECIMENS, example_series
from ..studies.survey import Settings, Survey
from .budget import Progress, advance
from .cache import cached, cached_locally, store

__all__ = ["MAX_BYTES", "MAX_SAMPLES", "SPECIMENS", "Match", "Settings", "Survey", "check_size"]

UPLOAD_MINUTES = 60
EXPIRED = "This upload has expired, or was made in another browser. Choose the file again."


@dataclass(frozen=True)
class Origin:
    """An example's name; or an upload's ticket and a column, counted from 1."""

    key: str
    column: int = 0


@dataclass(frozen=True)
class Upload:
    ticket: str
    columns: dict[int, str]  # all that hold numbers
    likely: list[int]  # those that could be the series


def _ticket(visitor: str, number: str) -> str:
    seal = hashlib.blake2b(repr((visitor, number)).encode(), digest_size=16).hexdigest()
    return f"{number}-{seal}"


def is_owner(visitor: str, ticket: str) -> bool:
    """A ticket is sealed with a secret of the browser that it was given to."""
    return secrets.compare_digest(ticket.encode(), _ticket(visitor, ticket[:32]).encode())


def receive(visitor: str, data: bytes) -> Upload:
    """Keep a file in memory for a while, if it can be read."""
    from ..reading.tables import read_table

    table, key = read_table(data), _ticket(visitor, secrets.token_hex(16))
    likely = list(candidates(table))
    store.set(f"{key}:file", data, 60 * UPLOAD_MINUTES)
    if len(likely) == 1:  # spares reading the file again
        store.set(f"{key}:{likely[0]}", pick(table, likely[0]), 60 * UPLOAD_MINUTES)
    store.set(f"{key}:open", True, 60 * UPLOAD_MINUTES)
    return Upload(key, table.numeric_labels(), likely)


def upload(ticket: str, column: int) -> Origin:
    """Results outlive an upload in the cache, so every request passes here first."""
    if not store.get(f"{ticket}:open"):
        raise RefusalError(EXPIRED)
    return Origin(ticket, column)


@cached_locally
def _specimen(name: str) -> Recording:
    return Recording(example_series(name))


def _recording(origin: Origin) -> Recording:
    from ..reading.tables import read_table

    if origin.key in SPECIMENS:
        return _specimen(origin.key)
    key = f"{origin.key}:{origin.column}"
    if (recording := store.get(key)) is None:
        if (data := store.get(f"{origin.key}:file")) is None:
            raise RefusalError(EXPIRED)
        recording = pick(read_table(data), origin.column)
        store.set(key, recording, 60 * UPLOAD_MINUTES)
    return recording


@cached
def survey(origin: Origin, settings: Settings) -> Survey:
    return series.survey(_recording(origin), settings)


def surrogates(found: Survey) -> Progress[SurrogateTest] | None:
    study = series.surrogate_study(found)
    return advance(study) if study else None


@dataclass(frozen=True)
class Imitation:
    """A matching generator, with its portrait and spectrum to lay over the series'."""

    match: Match
    portrait: Floats | None = None
    spectrum: Spectrum | None = None


@cached
def imitation(origin: Origin, settings: Settings, N: int | None) -> Imitation:
    found = survey(origin, settings)
    match = series.matching(_recording(origin), found, N)
    if match.series is None or found.spectrum is None:
        return Imitation(match)
    portrait = scattered(match.series, series.PORTRAIT_POINTS // 4, (0, found.delay))
    return Imitation(match, portrait, series.spectrum_of(match.series))

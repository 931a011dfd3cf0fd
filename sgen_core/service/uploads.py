"""Series that visitors bring, and what the Analyze page measures on them."""

import hashlib
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from cachetools import TTLCache

from ..analysis.surrogates import SurrogateTest
from ..charts import View
from ..errors import RefusalError
from ..reading.columns import candidates, is_years_by_months
from ..reading.options import Options, UnclearError
from ..reading.preview import first_rows
from ..reading.recording import Recording, as_recording, pick
from ..reading.table import Table
from ..studies import survey as series
from ..studies.matching import Match
from ..studies.specimens import example_series
from . import shelf
from .budget import Progress, advance
from .cache import cached, cached_locally
from .memory import make_room
from .weighing import BYTE, expect

BY_MONTHS = 0  # in place of a column's number, for a table of years by months
# Bytes. A larger table is kept on disk, and counts as this large.
LARGEST_IN_MEMORY, ROOM_FOR_TABLES = 6 * 2**20, 24 * 2**20
BYTES_A_ROW = 44  # of memory, while a series is analysed

_tables = TTLCache[tuple[str, Options], Table](
    ROOM_FOR_TABLES,
    60 * shelf.MINUTES,
    getsizeof=lambda table: min(table.columns.nbytes + 1000 * len(table.names), LARGEST_IN_MEMORY),
)
_tables_lock = threading.Lock()


@dataclass(frozen=True)
class Upload:
    """A file, and how it is to be read."""

    ticket: str
    options: Options
    column: int | None = None  # counted from 1


Origin = Upload | str  # or an example's name


@dataclass(frozen=True)
class Menu:
    columns: dict[int, str]  # all that hold numbers, the likeliest first
    obvious: int | None  # the series, if only one can be


def _sealed(visitor: str, number: str) -> str:
    seal = hashlib.blake2b(repr((visitor, number)).encode(), digest_size=16).hexdigest()
    return f"{number}-{seal}"


def _number(ticket: str) -> str:
    return ticket.partition("-")[0]


def is_owner(visitor: str, ticket: str) -> bool:
    """A ticket is sealed with a secret of the browser that it was given to."""
    return secrets.compare_digest(ticket.encode(), _sealed(visitor, _number(ticket)).encode())


def receive(visitor: str, data: bytes, replacing: str = "") -> str:
    """Keep a file for a while, if it can be read or options may mend it, and return its ticket."""
    file, table = shelf.File(data), None
    del data  # which would otherwise lie in memory beside its table
    with suppress(UnclearError):
        candidates(table := _read(file.read, Options()))
    earlier = _number(replacing) if is_owner(visitor, replacing) else ""
    ticket = _sealed(visitor, shelf.keep(file.read(), earlier))
    if table:
        _keep_table(ticket, Options(), table)
    return ticket


def upload(ticket: str, options: Options, column: int | None = None) -> Upload:
    """Results outlive an upload in the cache, so every request passes here first."""
    if not shelf.holds(_number(ticket)):
        raise RefusalError(shelf.EXPIRED)
    return Upload(ticket, options, column)


def _read(contents: Callable[[], bytes], options: Options) -> Table:
    from ..reading.files import memory_to_read, read_table

    make_room(memory_to_read(contents()))
    table = read_table(contents(), options)
    if table.columns.nbytes > LARGEST_IN_MEMORY:
        table.columns.move_to_disk()
    return table


def _keep_table(ticket: str, options: Options, table: Table) -> None:
    with _tables_lock:
        _tables[ticket, options] = table


def _table(file: Upload) -> Table:
    options = replace(file.options, missing=None)
    with _tables_lock:
        table = _tables.get((file.ticket, options))
    if table is None:
        table = _read(partial(shelf.fetch, _number(file.ticket)), options)
        _keep_table(file.ticket, options, table)
    expect(BYTE * table.columns.nbytes / 2)
    return table


@cached
def menu(file: Upload) -> Menu:
    table = _table(file)
    likely = candidates(table)
    numeric = filter(table.holds_numbers, range(len(table.names)))
    columns = {k + 1: f"Column {k + 1}: {table.label(k)[:60]}" for k in [*likely, *numeric]}
    if is_years_by_months(table):
        return Menu({BY_MONTHS: "The months, row after row"} | columns, BY_MONTHS)
    return Menu(columns, likely[0] + 1 if len(likely) == 1 else None)


def recording(origin: Origin) -> Recording:
    """Not cached, since it takes a moment to pick, and could fill a third of the cache."""
    if isinstance(origin, str):
        return _example(origin)
    table = _table(origin)
    make_room(BYTES_A_ROW * len(table.columns[0]))
    return pick(table, origin.column or None, origin.options.missing)


@cached_locally
def _example(name: str) -> Recording:
    return as_recording(example_series(name))


@cached
def preview(origin: Origin) -> View:
    if isinstance(origin, Upload) and origin.column is None:
        return first_rows(_table(origin))
    return recording(origin).view()


@cached
def survey(origin: Origin, settings: series.Settings) -> series.Survey:
    return series.survey(recording(origin), settings)


def surrogates(found: series.Survey) -> Progress[SurrogateTest] | None:
    study = series.surrogate_study(found)
    return advance(study) if study else None


@cached
def match(origin: Origin, settings: series.Settings, N: int | None) -> Match:
    return replace(series.matching(recording(origin), survey(origin, settings), N), series=None)

"""Series that visitors bring, and what the Analyze page measures on them."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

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
from .cache import cached, cached_locally, compute, remember

BY_MONTHS = 0  # in place of a column's number, for a table of years by months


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
    from ..reading.files import read_table

    table = None
    with suppress(UnclearError):
        candidates(table := read_table(data))
    earlier = _number(replacing) if is_owner(visitor, replacing) else ""
    ticket = _sealed(visitor, shelf.keep(data, earlier))
    if table:
        remember(partial(_read, ticket, Options()), table, local=True)
    return ticket


def upload(ticket: str, options: Options, column: int | None = None) -> Upload:
    """Results outlive an upload in the cache, so every request passes here first."""
    if not shelf.holds(_number(ticket)):
        raise RefusalError(shelf.EXPIRED)
    return Upload(ticket, options, column)


def _read(ticket: str, options: Options) -> Table:
    from ..reading.files import read_table

    return read_table(shelf.fetch(_number(ticket)), options)


def _table(file: Upload) -> Table:
    return compute(partial(_read, file.ticket, replace(file.options, missing=None)), local=True)


@cached
def menu(file: Upload) -> Menu:
    table = _table(file)
    likely = candidates(table)
    numeric = filter(table.holds_numbers, range(len(table.names)))
    columns = {k + 1: f"Column {k + 1}: {table.label(k)[:60]}" for k in [*likely, *numeric]}
    if is_years_by_months(table):
        return Menu({BY_MONTHS: "The months, row after row"} | columns, BY_MONTHS)
    return Menu(columns, likely[0] + 1 if len(likely) == 1 else None)


@cached_locally
def recording(origin: Origin) -> Recording:
    if isinstance(origin, str):
        return as_recording(example_series(origin))
    return pick(_table(origin), origin.column or None, origin.options.missing)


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

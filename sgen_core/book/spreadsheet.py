"""A lab book as CSV, and that file's way back into the book."""

import csv
import hashlib
import io
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import NamedTuple

from ..charts.table import as_cell
from ..errors import RefusalError
from ..models.links import read_query, versioned, write_query
from ..sweeps.results import require_small
from ..sweeps.tables import BOOKKEEPING, MOST_COLUMNS, PlainTable, linked_columns
from ..sweeps.titles import is_setting
from .book import HIDDEN, IN_WORDS, Book
from .entries import FORMAT, MOST_ROWS, Entry, as_line, settings_in

ID = re.compile(r"r[0-9a-z-]{4,40}")  # with a letter first, so that no spreadsheet sees a number
GUARD = re.compile(r"(?:^|(?<=[;,]))'(?=\s*[-=+@'])")


class Merged(NamedTuple):
    changed: dict[str, Entry]  # the rows to store, by their ids
    message: str


def to_csv(book: Book, decimal_comma: bool = False) -> str:
    """Where decimals follow a comma, spreadsheets expect semicolons between the cells."""
    separator, decimal = (";", ",") if decimal_comma else (",", ".")
    table, entries = book.table, book.entries.values()
    columns = {
        "id": list(map(_guarded, book.entries)),
        "recorded": [_guarded(entry.recorded) for entry in entries],
        **{
            _guarded(name): [text.replace(".", decimal) for text in table.texts(name)]
            for name in table.values
        },
        **{key: list(map(_guarded, table.texts(key))) for key in IN_WORDS if key in table.columns},
        "note": [_guarded(entry.note) for entry in entries],
        "link": [as_cell(entry.link) for entry in entries],
        "lab_book": [str(FORMAT)] * len(entries),
    }
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def _guarded(text: str) -> str:
    """No part of it is a formula, at whichever mark a spreadsheet parts the cells."""
    parts = re.split("(?<=[;,])", text)
    return "".join(f"'{one}" if one.lstrip().startswith("'") else as_cell(one) for one in parts)


def merged(book: Book, data: bytes) -> Merged:
    """A file adds rows, columns and notes. It never takes any away, nor changes a reading."""
    columns = _columns(data)
    table = PlainTable.of_cells(columns)
    changed, added, differing = {}, 0, 0
    for id, entry in _entries(table):
        if id in book.unread:  # a sound copy goes beside the damaged one
            id += "-c"
        if (own := book.entries.get(id)) is None:
            changed[id], added = entry, added + 1
            continue
        ours, theirs = own.values or {}, entry.values or {}
        differing += any(not _are_alike(ours[k], theirs[k]) for k in ours.keys() & theirs.keys())
        values = {**ours, **theirs, **ours}  # ours come first, and prevail
        both = replace(own, note=_both(own.note, entry.note), values=values or own.values)
        changed |= {id: both} if both != own else {}
    if len(book.entries) + added > MOST_ROWS:
        raise RefusalError(f"a lab book holds at most {MOST_ROWS:,} rows")
    names = {
        name for one in (*book.entries.values(), *changed.values()) for name in one.values or ()
    }
    if len(names) > MOST_COLUMNS:
        raise RefusalError(f"a lab book holds at most {MOST_COLUMNS} columns")
    known = (*BOOKKEEPING, *table.values, *filter(is_setting, columns))  # the links have these
    words = [name[:40] for name, cells in columns.items() if name not in known and any(cells)]
    said = {
        "Rows added: {}.": added or "none",
        "Rows given a note or a column: {}.": len(changed) - added,
        "Rows that keep the book's numbers, though the file's differ: {}.": differing,
        "Cells left out, since they hold no number: {}.": _unreadable(table),
        "Columns left out, since they hold no numbers: {}.": ", ".join(words[:5]),
    }
    return Merged(changed, " ".join(text.format(what) for text, what in said.items() if what))


def _unreadable(table: PlainTable) -> int:
    readings = [name for name in table.values if not is_setting(name)]
    pairs = (zip(table.columns[name], table.values[name], strict=True) for name in readings)
    return sum(bool(cell) and math.isnan(number) for cell, number in chain.from_iterable(pairs))


def _columns(data: bytes) -> dict[str, list[str]]:
    require_small(data)
    columns = {
        as_line(GUARD.sub("", name)): [as_line(GUARD.sub("", cell)) for cell in cells]
        for name, cells in linked_columns(data).items()
    }
    if not columns:
        raise RefusalError("it is not a table with a column of links, as a lab book is")
    if len(columns["link"]) > MOST_ROWS:
        raise RefusalError(f"a lab book holds at most {MOST_ROWS:,} rows")
    if any(
        not re.fullmatch(rf"({FORMAT}([.,]0*)?)?", cell) for cell in columns.get("lab_book", ())
    ):
        raise RefusalError("a later version of SGen Lab wrote it")
    return columns


def _entries(table: PlainTable) -> Iterator[tuple[str, Entry]]:
    seen, now = set(), datetime.now(UTC)
    for row in range(len(table.columns["link"])):
        cells = {name: column[row] for name, column in table.columns.items()}
        pairs = {k: text for k, text in read_query(cells["link"]).items() if k not in HIDDEN}
        # A spreadsheet may have taken a setting such as 1.5 for a date. The link still has it.
        settings = settings_in(pairs)
        numbers = {name: float(column[row]) for name, column in table.values.items()}
        values = {name: settings[name] for name in cells if name in settings}
        values |= {name: x for name, x in numbers.items() if not math.isnan(x)}
        id = cells.get("id", "")
        if not ID.fullmatch(id) or id in seen:  # a row that was typed, or copied
            id = "r" + hashlib.blake2b(ascii(cells).encode(), digest_size=8).hexdigest()
        seen.add(id)
        recorded = _time(cells.get("recorded", ""), now + timedelta(milliseconds=row))
        link = write_query(versioned(pairs)) if pairs else ""
        is_waiting = link and not values
        yield id, Entry(recorded, link, cells.get("note", ""), None if is_waiting else values)


def _time(text: str, otherwise: datetime) -> str:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = otherwise
    return f"{time.replace(tzinfo=None).isoformat(timespec='milliseconds')}Z"


def _are_alike(ours: float, theirs: float) -> bool:
    """A spreadsheet saves what it shows, which may be three digits."""
    return math.isclose(ours, theirs, rel_tol=0.005)


def _both(ours: str, theirs: str) -> str:
    return ours if theirs in ours else theirs if ours in theirs else f"{ours} / {theirs}"

"""A whole lab book, as a table and as a chart."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..charts import View
from ..charts.view import NOTHING
from ..errors import RefusalError
from ..models.links import read_query, versioned, write_query
from ..models.parameters import PARAMETERS
from ..scans.laws import LAWS
from ..sweeps.plotting import listing, plot, titled
from ..sweeps.tables import PlainTable
from ..sweeps.titles import is_setting
from .entries import MOST_ROWS, Entry, as_line

NO_FIT = "none"
TOO_FEW = "Change a setting, and record again: a chart needs two rows."
IN_WORDS = (
    "arch",
    *(key for key, one in PARAMETERS.items() if one.words),
    "signal",
    "unit",
    "trial",
)
HIDDEN = {"answers": "hidden"}


class Unread(NamedTuple):
    """What is stored as a row, and cannot be read as one."""

    problem: str
    text: str


class Menu(NamedTuple):
    titles: dict[str, str]
    chosen: str


@dataclass(frozen=True)
class Book:
    entries: Mapping[str, Entry]  # by their ids, the oldest first
    unread: Mapping[str, Unread]

    @classmethod
    def read(cls, stored: Mapping[str, str]) -> Self:
        """From the browser's texts, by their ids."""
        if len(stored) > 2 * MOST_ROWS:  # two tabs may each have added the last row
            raise RefusalError(f"A lab book holds at most {MOST_ROWS:,} rows.")
        entries, unread = {}, {}
        for id, text in stored.items():
            try:
                entries[id] = Entry.read(text)
            except RefusalError as error:
                unread[id] = Unread(str(error), as_line(text))
        return cls(dict(sorted(entries.items(), key=lambda it: (it[1].recorded, it[0]))), unread)

    def without_answers(self) -> Self:
        """Record takes no prediction, but a file may have brought some, and a link leads to all."""

        def hidden(entry: Entry) -> Entry:
            link = entry.link and write_query(versioned(read_query(entry.link) | HIDDEN))
            values = {k: x for k, x in (entry.values or {}).items() if not k.endswith("_theory")}
            return replace(entry, link=link, values=values or entry.values)

        return replace(self, entries={id: hidden(entry) for id, entry in self.entries.items()})

    @cached_property
    def table(self) -> PlainTable:
        entries = self.entries.values()
        rows, links = [one.values or {} for one in entries], [one.link for one in entries]
        names = sorted({name: 0 for row in rows for name in row}, key=lambda n: not is_setting(n))
        values = {name: np.array([row.get(name, np.nan) for row in rows]) for name in names}
        pairs = list(map(read_query, links))
        words = {key: [one.get(key, "") for one in pairs] for key in IN_WORDS}
        words = {key: cells for key, cells in words.items() if any(cells) and key not in values}
        return PlainTable("", words | {"link": links}, values)

    def listing(self) -> dict[str, list[str]]:
        """The columns that differ from row to row, as text, by their titles."""
        return listing(self.table, len(self.entries))

    def common(self) -> str:
        """The settings that the listing leaves out."""
        table = self.table
        named = [f"{table.title(key)}: {table.texts(key)[0] or NOTHING}" for key in table.fixed]
        return f"In every row. {' · '.join(named)}" if named else ""

    def menus(self, wanted: Mapping[str, str]) -> dict[str, Menu]:
        """What can be plotted and fitted, and the visitor's choice where it is among them."""
        table = self.table
        menus = {
            "y": titled(table, table.quantities),
            "x": titled(table, table.axes),
            "fit": {NO_FIT: "No fit"} | {name: law.title for name, law in LAWS.items()},
            "series": {"apart": "A series for each setting", "together": "All points as one"},
        }
        return {
            key: Menu(titles, wanted[key] if wanted.get(key) in titles else next(iter(titles), ""))
            for key, titles in menus.items()
        }

    def view(self, wanted: Mapping[str, str]) -> View:
        if sum(bool(entry.values) for entry in self.entries.values()) < 2:
            return View(note=TOO_FEW)
        y, x, law, series = (menu.chosen for menu in self.menus(wanted).values())
        return plot(self.table, x, y, law, series == "together")

"""Tables that no sweep wrote: a lab book, a scan's export, or any file of x, y and an error."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats
from ..errors import RefusalError
from ..models.parameters import PARAMETERS
from ..reading.options import UnclearError
from ..scans.points import MOST_POINTS
from .results import LARGEST, MARKS_OF_A_SWEEP, Results, read_cells, require_small, results_of
from .titles import is_setting, title_of

MOST_COLUMNS = 100
FEWEST_TO_FIT = 3
PLAINLY = "do that by saving it as plain CSV, with decimal points and no thousands marks"
# Beside the numbers, in the tables that SGen Lab writes.
BOOKKEEPING = ("id", "recorded", "note", "reason", "link", "lab_book")
LINKS_HEADING = r'(?i)(^|[,;\t])[ "]*link[ "]*($|[,;\t\r])'
ERROR = re.compile(r"±|\+/?-|(?<![a-z])(y?err(ors?)?|uncertainty|s[de]|sem|std|[dδ]y)\b", re.I)


@dataclass(frozen=True)
class PlainTable(Results):
    """Its `values` are complete. Its `columns` hold any words, and each row's link or nothing."""

    @classmethod
    def of_cells(cls, columns: Mapping[str, Sequence[str]]) -> Self:
        """From a table with links, as a spreadsheet in any locale may have saved it."""
        others = [name for name in columns if name and name not in BOOKKEEPING]
        _require_narrow(len(others))
        figures = Results("", {name: columns[name] for name in [*others, "link"]})
        return cls("", columns, _filled({name: figures.numbers(name) for name in others}))

    @classmethod
    def of_file(cls, data: bytes) -> Self:
        from ..reading.files import read_table  # slow to import

        try:
            table = read_table(data)
        except UnclearError as error:  # it asks for an option, and this page has none
            raise RefusalError(f"{error}. Here, {PLAINLY}") from None
        kept = [k for k in range(len(table.columns)) if table.holds_numbers(k)]
        _require_narrow(len(kept))
        lengths = {len(table.columns[k]) for k in kept}
        if len(kept) < 2 or len(lengths) > 1:
            raise RefusalError("it needs two columns of numbers, x and y, of the same length")
        if max(lengths) > MOST_POINTS:
            raise RefusalError(f"it has more than {MOST_POINTS:,} rows")
        numbers = np.array([table.columns[k] for k in kept], float)
        numbers[~(abs(numbers) < LARGEST)] = np.nan
        numbers = numbers[:, np.isfinite(numbers).any(axis=0)]
        values = dict(zip(_named([table.names[k] for k in kept]), numbers, strict=True))
        strays = (f"{table.strays[k]!r} is not a number." for k in kept if k in table.strays)
        return cls("", {"link": [""] * numbers.shape[1]}, values, (*table.notes, *strays))

    @cached_property
    def axes(self) -> list[str]:
        """Settings come first, led by the one with the most values."""
        settings = list(filter(is_setting, self._plotted)) if self.has_links else []
        rank = {key: k for k, key in enumerate(PARAMETERS)}  # N, rather than the K that follows it
        settings.sort(key=lambda name: (-len(set(self.texts(name))), rank.get(name, len(rank))))
        return list(dict.fromkeys([*settings, *self._plotted]))

    @cached_property
    def quantities(self) -> list[str]:
        first = self.axes[:1]
        return sorted(self._plotted, key=lambda name: (name in first, name in self._settings))

    @cached_property
    def fixed(self) -> list[str]:
        """The settings that are the same in every row."""
        return [name for name in self._settings if len(set(self.texts(name))) == 1]

    @property
    def listed(self) -> list[str]:
        varied = [name for name in self._settings if name not in self.fixed]
        others = [name for name in self.values if name not in self._settings]
        return [*varied, *(name for name in others if name not in self._errors.values())]

    def numbers(self, name: str) -> Floats:
        return self.values.get(name, np.full(len(self.columns["link"]), np.nan))

    def texts(self, name: str) -> Sequence[str]:
        if name not in self.values:
            return self.columns[name]
        return ["" if np.isnan(x) else f"{x:.10g}" for x in self.values[name].tolist()]

    def title(self, name: str) -> str:
        """In someone else's table, R is no amplitude and D no diffusion."""
        return title_of(name) if self.has_links else name

    def error_of(self, name: str) -> str:
        """By its name; or, in a table of just three columns, the last, if it could be one."""
        if name in self._errors or list(self.values)[1:-1] != [name]:
            return self._errors.get(name, "")
        last, errors = list(self.values.items())[-1]
        is_known = is_setting(last) or title_of(last) != last[:40]
        is_small = np.nansum(errors) < np.nansum(abs(self.values[name]))
        return last if is_small and not is_known and not (errors < 0).any() else ""

    def series_keys(self, across: str) -> list[str]:
        """Each setting that parts the rows further, and leaves most in series long enough to fit.

        One that only follows x, as K follows N, would leave each row alone.
        """
        keys: list[str] = []
        count, x = 1, self.texts(across)
        for key in [key for key in self._settings if key not in (*self.fixed, "seed", "trial")]:
            groups = defaultdict(list)
            for place, *setting in zip(x, *map(self.texts, [*keys, key]), strict=True):
                groups[tuple(setting)].append(place)
            fitted = sum(len(one) for one in groups.values() if len(set(one)) >= FEWEST_TO_FIT)
            if len(groups) > count and 2 * fitted > len(x):
                keys, count = [*keys, key], len(groups)
        return keys

    @cached_property
    def _settings(self) -> list[str]:
        return [name for name in dict.fromkeys([*self.values, *self.columns]) if is_setting(name)]

    @cached_property
    def _plotted(self) -> list[str]:
        names = [name for name in self.values if name not in self._errors.values()]
        varied = [name for name in names if name not in self.fixed]
        return varied if len(varied) > 1 else names

    @cached_property
    def _errors(self) -> dict[str, str]:
        """The column that is named as each one's error, or that follows it and is named as one."""
        names = list(self.values)
        named = {name: f"{name}_error" for name in names if f"{name}_error" in names}
        loose = [name for name in names[2:] if ERROR.search(name) and name not in named.values()]
        return {names[names.index(name) - 1]: name for name in loose} | named


def open_table(data: bytes) -> Results:
    """A sweep's results, or else any table of numbers."""
    require_small(data)
    columns = linked_columns(data)
    if all(map(columns.get, MARKS_OF_A_SWEEP)):
        return results_of(columns)
    return PlainTable.of_cells(columns) if columns else PlainTable.of_file(data)


def linked_columns(data: bytes) -> dict[str, Sequence[str]]:
    """Of a table that has a column of links, under any title; none for any other file."""
    try:
        cells = read_cells(data, LINKS_HEADING)
    except RefusalError:
        return {}
    columns = {name.lower() if name.lower() in BOOKKEEPING else name: one for name, one in cells}
    return columns if columns.get("link") else {}


def _require_narrow(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise RefusalError(f"it has more than {MOST_COLUMNS} columns")


def _filled(values: dict[str, Floats]) -> dict[str, Floats]:
    return {name: numbers for name, numbers in values.items() if np.isfinite(numbers).any()}


def _named(heads: Sequence[str]) -> list[str]:
    """A name of its own for each column."""
    usual = ["x", "y", "third column"] if len(heads) <= 3 else []
    names: list[str] = []
    for k, head in enumerate(heads):
        name = head[:60] or (usual[k] if usual else f"column {k + 1}")
        while name in names:
            name += f" ({k + 1})"
        names.append(name)
    return names

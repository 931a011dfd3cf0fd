"""A results.csv read back, as a sweep wrote it or as a spreadsheet saved it again."""

import csv
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, dropwhile, islice

import numpy as np

from ..arrays import Floats
from ..errors import RefusalError
from ..models.parameters import PARAMETERS
from ..scans.points import MOST_POINTS
from .cells import in_columns
from .definition import FORMAT, require_format
from .titles import title_of

DERIVED = ("depth", "barrier")  # functions of the parameters, against which points collapse
ALWAYS_GIVEN = ("K", "gain")
MARKS_OF_A_SWEEP = ("format", "study", "link")  # its columns
LARGEST = 1e100  # of the numbers that are read
MOST_CELLS = 3_000_000
ROWS_JUDGED, COLUMNS_JUDGED = 200, 50
SEPARATORS = ",;\t"
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
NOT_RESULTS = (*DERIVED, *PARAMETERS, "trials", "format", "link", "samples")


@dataclass(frozen=True)
class Results:
    study: str
    columns: Mapping[str, Sequence[str]]  # as text
    values: dict[str, Floats] = field(default_factory=dict)  # the columns read as numbers so far
    remarks: tuple[str, ...] = ()  # on how the file was read

    @cached_property
    def grid(self) -> list[str]:
        """The parameters that were varied, in whatever order the columns now are.

        Every point also gives its K and gain, which count only if they vary of themselves.
        """
        keys = [name for name in self.columns if name in PARAMETERS and name not in ALWAYS_GIVEN]
        for name in ALWAYS_GIVEN:
            if name in self.columns and not self._follows(name, keys):
                keys.append(name)
        return [name for name in self.columns if name in keys]

    @cached_property
    def axes(self) -> list[str]:
        """What a result can be plotted against: those that vary come first."""
        following = [name for name in ALWAYS_GIVEN if self._varies(name)]
        names = dict.fromkeys([*self.grid, *DERIVED, *following])
        return sorted(filter(self._has_numbers, names), key=lambda name: not self._varies(name))

    @cached_property
    def quantities(self) -> list[str]:
        """The study's own result comes first, wherever a user has put other columns."""
        names = [name for name in self.columns if name not in NOT_RESULTS]
        names = [name for name in names if not name.endswith("_error") and self._has_numbers(name)]
        own = list(filter(self.error_of, names))[:1]
        return list(dict.fromkeys([*own, *names]))

    @property
    def listed(self) -> list[str]:
        """The columns to show in a table of the points."""
        given = dict.fromkeys([*self.grid, "gain", "K"])
        settings = [name for name in given if any(self.columns.get(name, ()))]
        return [*settings, *list(filter(self.error_of, self.quantities))[:2]]

    @cached_property
    def has_links(self) -> bool:
        return any(self.columns["link"])

    def title(self, name: str) -> str:
        return title_of(name)

    def error_of(self, name: str) -> str:
        """The column that has this one's errors, or ""."""
        return f"{name}_error" if f"{name}_error" in self.columns else ""

    def series_keys(self, across: str) -> list[str]:
        """A series is one setting of these. A derived axis stands in for the last key."""
        varied = list(filter(self._varies, self.grid))
        if across in DERIVED:
            return varied[:-1]
        return [key for key in varied if not self._follows(key, [across])]

    def texts(self, name: str) -> Sequence[str]:
        return self.columns[name]

    def numbers(self, name: str) -> Floats:
        """NaN where there is none."""
        if name in self.columns and name not in self.values:
            self.values[name] = self._read(name)
        return self.values.get(name, np.full(len(self.columns["link"]), np.nan))

    def _read(self, name: str) -> Floats:
        from ..reading.dialect import Dialect  # slow to import

        cells = self.columns[name]
        read = float if self._is_as_in_link(name) else Dialect("", self._decimal, True).number
        different = {cell: _number(cell, read) for cell in set(cells)}
        return np.array([different[cell] for cell in cells])

    def _is_as_in_link(self, name: str) -> bool:
        """Then a comma parts the entries of a list."""
        rows = zip(self.columns[name][:ROWS_JUDGED], self.columns["link"], strict=False)
        is_copied = name in PARAMETERS and all(f"{name}={cell}&" in link for cell, link in rows)
        return name == "K" or is_copied

    @cached_property
    def _decimal(self) -> str:
        """The file's mark. The other one may part thousands."""
        from ..reading.dialect import decimal_mark

        names = [name for name in self.columns if not self._is_as_in_link(name)][:COLUMNS_JUDGED]
        rows = zip(*(self.columns[name][:ROWS_JUDGED] for name in names), strict=True)
        try:
            return decimal_mark([list(row) for row in rows], ",")
        except RefusalError:
            raise RefusalError(
                "its commas could be decimal marks or part thousands; save it with decimal points "
                "and no thousands marks"
            ) from None

    def _varies(self, name: str) -> bool:
        return len(set(self.columns.get(name, ()))) > 1

    def _follows(self, name: str, keys: list[str]) -> bool:
        """Whether rows that agree in those columns agree in this one."""
        rows = set(zip(*(self.columns[key] for key in (name, *keys)), strict=True))
        return len(rows) == len({row[1:] for row in rows})

    def _has_numbers(self, name: str) -> bool:
        return bool(np.isfinite(self.numbers(name)).any())


def read_columns(data: bytes) -> dict[str, Sequence[str]]:
    return dict(read_cells(data))


def read_cells(data: bytes, heading: str = "") -> list[tuple[str, Sequence[str]]]:
    """Each column with its name, which another may share.

    Lines above the first in which the pattern `heading` is found are passed over.
    """
    from ..reading.encoding import decoded  # slow to import

    every = (found[0] for found in LINE.finditer(decoded(data)))
    filled = (line for line in every if line.strip(f'{SEPARATORS}" \r\n'))
    lines = dropwhile(lambda line: not re.search(heading, line), filled)
    first = list(islice(lines, 1))
    rows = csv.reader(chain(first, lines), delimiter=max(SEPARATORS, key="".join(first).count))
    try:
        [header] = islice(rows, 1)
        return list(zip(map(str.strip, header), in_columns(rows, len(header)), strict=True))
    except (ValueError, csv.Error) as error:
        raise RefusalError("it is not a table of comma-separated values") from error


def require_small(data: bytes) -> None:
    if max(data.count(b"\n"), data.count(b"\r")) > MOST_POINTS + 1:
        raise RefusalError(f"it has more than {MOST_POINTS:,} rows")
    if max(data.count(mark.encode()) for mark in SEPARATORS) > MOST_CELLS:
        raise RefusalError(f"it has too many rows and columns: over {MOST_CELLS:,} cells")


def results_of(columns: dict[str, Sequence[str]]) -> Results:
    """From columns that have the marks of a sweep."""
    for found in set(columns["format"]):
        require_format(FORMAT if _number(found.replace(",", "."), float) == FORMAT else found, "it")
    if len(set(columns["study"])) > 1:
        raise RefusalError("it mixes different studies")
    return Results(columns["study"][0][:40], columns)


def _number(text: str, read: Callable[[str], float]) -> float:
    top, _, bottom = " ".join(text.split()).partition("/")  # any kind of space
    try:
        # A spreadsheet with decimal commas leaves as it was what it could not read.
        value = (float(top) if math.isnan(number := read(top)) else number) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return math.nan
    return value if abs(value) < LARGEST else math.nan

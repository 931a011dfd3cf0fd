"""A results.csv read back, as a sweep wrote it or as a spreadsheet saved it again."""

import csv
import io
import math
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ..arrays import Floats
from ..errors import RefusalError
from ..models.parameters import PARAMETERS
from ..scans.points import MOST_POINTS
from .definition import require_format

DERIVED = ("depth", "barrier")  # functions of the parameters, against which points collapse
MOST_CELLS = 3_000_000
SEPARATORS = ",;\t"
NOT_RESULTS = (*DERIVED, *PARAMETERS, "trials", "format")


@dataclass(frozen=True)
class Results:
    study: str
    columns: dict[str, list[str]]  # as text

    @property
    def grid(self) -> list[str]:
        """The parameters that were varied. Each point's gain and K follow the results."""
        before = takewhile(lambda name: not name.endswith("_error"), self.columns)
        return [name for name in before if name in PARAMETERS]

    @property
    def axes(self) -> list[str]:
        """What a result can be plotted against: those that vary come first."""
        names = [name for name in (*self.grid, *DERIVED) if self._has_numbers(name)]
        return sorted(names, key=lambda name: len(set(self.columns[name])) == 1)

    @property
    def quantities(self) -> list[str]:
        names = [name for name in self.columns if name not in NOT_RESULTS]
        return [name for name in names if not name.endswith("_error") and self._has_numbers(name)]

    def numbers(self, name: str) -> Floats:
        """NaN where there is none."""
        cells = self.columns.get(name) or [""] * len(self.columns["link"])
        # A comma is a decimal mark, unless it parts the entries of a list.
        is_list = name == "K" or (
            name in PARAMETERS and f"{name}={cells[0]}&" in self.columns["link"][0]
        )
        return np.array([_number(cell if is_list else cell.replace(",", ".")) for cell in cells])

    def _has_numbers(self, name: str) -> bool:
        return bool(np.isfinite(self.numbers(name)).any())


def read_columns(data: bytes) -> dict[str, list[str]]:
    from ..reading.encoding import decoded  # slow to import

    text = decoded(data)
    lines = [line for line in io.StringIO(text, newline="") if line.strip(f'{SEPARATORS}" \r\n')]
    separator = max(SEPARATORS, key=(lines[0] if lines else "").count)
    try:
        header, *rows = csv.reader(lines, delimiter=separator)
        return {name.strip(): cells for name, *cells in zip(header, *rows, strict=True)}
    except (ValueError, csv.Error) as error:
        raise RefusalError("it is not a table of comma-separated values") from error


def read_results(data: bytes) -> Results:
    if max(data.count(b"\n"), data.count(b"\r")) > MOST_POINTS + 1:
        raise RefusalError(f"it has more than {MOST_POINTS:,} rows")
    if max(data.count(mark.encode()) for mark in SEPARATORS) > MOST_CELLS:
        raise RefusalError(f"it has too many rows and columns: over {MOST_CELLS:,} cells")
    columns = read_columns(data)
    if missing := [name for name in ("format", "study", "link") if not columns.get(name)]:
        raise RefusalError(f"it has no {missing[0]} column, so it is not a sweep's results.csv")
    for found in set(columns["format"]):
        require_format(found, "it")
    if len(set(columns["study"])) > 1:
        raise RefusalError("it mixes different studies")
    return Results(columns["study"][0][:40], columns)


def _number(text: str) -> float:
    top, _, bottom = text.partition("/")
    try:
        value = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return math.nan
    return value if abs(value) < 1e100 else math.nan

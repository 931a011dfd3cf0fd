"""How a text writes its cells: what parts them, and which mark is the decimal one."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import pairwise, zip_longest

from .dates import DATE, TIME
from .options import SEPARATORS, Options, UnclearError

CELLS_JUDGED = 16  # of each row
ONE_COLUMN = "\x1f"  # a separator that no file holds
GAPS = ("", "NaN", "nan", "NAN", "NA", "N/A", "n/a", "null", "NULL", "None", "#N/A")
GAP = re.compile(r"[-+]?inf|nan?|n/a|null|none|#.*|[-*?.]*", re.IGNORECASE)
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class Kind(Enum):
    GAP, WORD, NUMBER, DATE, TIME = range(5)


@cache
def number_pattern(decimal: str, grouped: bool = True) -> re.Pattern[str]:
    thousands = "," if decimal == "." else "."
    groups = rf"[1-9]\d{{0,2}}(?:[{thousands}'’ ]\d{{3}})+|" if grouped else ""
    digits = rf"(?:{groups}\d*)[{decimal}]\d+|{groups}\d+" + r"\.?" * (decimal == ".")
    return re.compile(rf"[-+]?(?:{digits})(?:[eEdD][-+]?\d+)?")


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str = "."
    grouped: bool = False  # whether thousands are marked

    def split(self, line: str) -> list[str]:
        line = line.replace("\t", " ").strip() if self.separator == " " else line.strip(" ")
        cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        return [cell.strip() for cell in cells]

    def kind(self, cell: str) -> Kind:
        if number_pattern(self.decimal, self.grouped).fullmatch(cell):
            return Kind.NUMBER
        patterns = {Kind.GAP: GAP, Kind.TIME: TIME, Kind.DATE: DATE}
        return next((kind for kind, one in patterns.items() if one.fullmatch(cell)), Kind.WORD)

    def number(self, cell: str) -> float:
        """NaN for a cell that holds none."""
        if not number_pattern(self.decimal, self.grouped).fullmatch(cell := cell.strip()):
            return float("nan")
        return float(cell.translate(_plain(self.decimal)))


@cache
def _plain(decimal: str) -> dict[int, str]:
    return str.maketrans(dict.fromkeys(".,'’ ", "") | {decimal: ".", "d": "e", "D": "e"})


def find_dialect(lines: Sequence[str], options: Options) -> Dialect:
    """From lines of data, taken throughout the file."""
    lines = [line[: 30 * CELLS_JUDGED] for line in lines]
    separator = options.separator or _separator(lines, options.decimal)
    rows = [Dialect(separator).split(line)[:CELLS_JUDGED] for line in lines]
    decimal = options.decimal or decimal_mark(rows, separator)
    plain, grouped = (number_pattern(decimal, marked).fullmatch for marked in (False, True))
    marked = [cell for row in rows for cell in row if grouped(cell) and not plain(cell)]
    return Dialect(separator, decimal, len(marked) > 1)


def _separator(lines: Sequence[str], decimal: str | None) -> str:
    """The one under which the most digits are in numbers and dates."""
    readable = [number_pattern("."), number_pattern(","), DATE]

    def digits_read(separator: str) -> int:
        cells = (cell for line in lines[::4] for cell in Dialect(separator).split(line))
        read = "".join(cell for cell in cells if any(one.fullmatch(cell) for one in readable))
        return sum(map(str.isdigit, read))

    if decimal != "." and _is_one_column_of_decimal_commas(lines, decimal):
        return ONE_COLUMN
    common = [
        mark
        for mark in SEPARATORS.values()
        if 2 * sum(mark in line.strip(' "') for line in lines) > len(lines)
    ]
    return max(common, key=digits_read) if len(common) > 1 else [*common, ONE_COLUMN][0]


def _is_one_column_of_decimal_commas(lines: Sequence[str], decimal: str | None) -> bool:
    """Whether lines such as 0,63 are one number each, and not an index and a count."""
    numbers = [line.strip(' "') for line in lines]
    numbers = [number for number in numbers if number_pattern(",").fullmatch(number)]
    if len(numbers) < 0.8 * len(lines) or any(" " in number for number in numbers):
        return False
    wholes, _, fractions = zip(*(number.partition(",") for number in numbers), strict=True)
    rises = all((len(a), a) < (len(b), b) for a, b in pairwise(wholes))
    is_no_pair = "-0" in wholes or any(re.match(r"0\d|\d+[eE]|$", one) for one in fractions)
    return decimal == "," or lines[-1].startswith('"') or (is_no_pair and not rises)


def decimal_mark(rows: list[list[str]], separator: str) -> str:
    """By the cells that can be read one way only. 1.234 and 1,234 can be read in both."""
    cells = [cell for row in rows for cell in row if "." in cell or "," in cell]
    unsure = [cell for cell in cells if EITHER_WAY.fullmatch(cell)]
    sure = [cell for cell in cells if not EITHER_WAY.fullmatch(cell)]
    votes = {mark: sum(bool(number_pattern(mark).fullmatch(c)) for c in sure) for mark in ".,"}
    if not unsure:
        return max(votes, key=votes.__getitem__)
    mark, other = (".", ",") if "." in unsure[0] else (",", ".")
    hundreds = max(map(_hundreds_among_thousands, zip_longest(*rows, fillvalue="")))
    if votes[mark] > votes[other]:
        return mark
    if votes[other] > len(unsure) / 10 or hundreds >= 5:
        return other
    if not votes[other] and not hundreds and (mark == ",") == (separator == ";"):
        return mark
    whole = unsure[0].replace(mark, "")
    raise UnclearError(
        f"{unsure[0]!r} could be {unsure[0].replace(',', '.')} or {whole}; "
        "give the decimal mark, a point or a comma"
    )


def _hundreds_among_thousands(column: Sequence[str]) -> int:
    """The different numbers such as 987 in a column of ones such as 1.234. 999 is a code."""
    if not any(re.fullmatch(r"-?\d[.,]\d{3}", cell) for cell in column):
        return 0
    return len({cell for cell in column if re.fullmatch(r"-?(?!999)[1-9]\d\d", cell)})

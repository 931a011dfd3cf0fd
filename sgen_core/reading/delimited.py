"""Text as a table: where it begins, what parts its columns, and how it writes its numbers."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice, product, takewhile, zip_longest

import numpy as np
import pandas as pd

from ..analysis.limits import MAX_CELLS, MAX_COLUMNS, MAX_SAMPLES, check_columns, check_samples
from ..errors import RefusalError

Reporter = Callable[[float], object]  # told the share of the work that is done

SEPARATORS = ("\t", ";", ",", "|", " ")
LINES_SAMPLED = 400
CELLS_PER_CHUNK = 300_000
COMMENT = re.compile(r"\n[ \t]*\"?(?:#(?!N/A|[A-Z/0]+[!?])|%|//)[^\n]*")  # but not Excel's errors
FILLED_LINE = re.compile(r"^[\t ,;|\"]*[^\s,;|\"].*", re.MULTILINE)
MISSING = re.compile(r"-?inf|nan?|n/a|null|none|#.*|", re.IGNORECASE)
_DAY = r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}|\d\d? [A-Za-z]+ \d{2,4}|\d{4}-\d\d|[A-Za-z]+ \d\d?, \d{4}"
_TIME = r"\d\d?:\d\d[\d:.]* ?(?:[AP]M|Z|UTC|[-+][\d:]+)?"
DATE = re.compile(f"(?:{_DAY})(?:[T ]{_TIME})?|{_TIME}")


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    thousands: str | None = None

    @property
    def pattern(self) -> re.Pattern[str]:
        grouped = rf"[1-9]\d{{0,2}}(?:[{self.thousands}]\d{{3}})+|" if self.thousands else ""
        point = f"[{self.decimal}]"
        return re.compile(rf"[-+]?(?:(?:{grouped}\d+)(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")

    def numbers(self, cells: pd.Series) -> pd.Series:
        """NaN for a cell that is no number."""
        text = cells.astype("str").str.strip()
        text = text.where(text.str.fullmatch(self.pattern))
        if self.thousands:
            text = text.str.replace(self.thousands, "")
        return text.str.replace(self.decimal, ".").astype(float)


NOTATIONS = (
    Notation(),
    Notation(","),
    *(Notation(".", mark) for mark in ",' "),
    *(Notation(",", mark) for mark in ". "),
)


@dataclass(frozen=True)
class Table:
    """Columns of numbers, with NaN where a cell holds none. Dates are seconds."""

    names: list[str]  # empty where the file gives none
    columns: list[np.ndarray]
    dates: frozenset[int] = frozenset()
    notes: tuple[str, ...] = ()
    strays: dict[int, str] = field(default_factory=dict)  # by column, the first text among numbers

    def label(self, k: int) -> str:
        """A column's name, or else its first values."""
        return self.names[k] or ", ".join(f"{value:g}" for value in self.columns[k][:2]) + ", …"

    def numeric_labels(self) -> dict[int, str]:
        """Of the columns that hold any number, by their places counted from 1."""
        numeric = (k for k, column in enumerate(self.columns) if np.isfinite(column).any())
        return {k + 1: self.label(k) for k in numeric if k not in self.dates}


@dataclass(frozen=True)
class Layout:
    separator: str
    notation: Notation
    names: list[str]
    begin: int  # where in the text the first row of data is
    dates: frozenset[int]
    doubtful: list[str]  # rows just above the data that may be damaged data, and not a header


def read_text(text: str, progress: Reporter) -> Table:
    text = "\n" + text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    text = text.replace("−", "-").replace("\xa0", " ").replace("\u202f", " ")
    text = COMMENT.sub("", text).rstrip("\n\x1a ")
    if text.count("\n") > 2 * MAX_SAMPLES + LINES_SAMPLED:
        check_samples(text.count("\n"))
    lines = list(islice(FILLED_LINE.finditer(text), LINES_SAMPLED))
    if not lines:
        raise RefusalError("the file is empty")
    row = lines[-1][0]
    if len(lines) <= 2 and re.match(r"(?:[^;\t, ]+[;\t, ]+){100}", row):  # a series written across
        between = "[;\t] *" if re.search("[;\t]", row) else ", *| +"
        check_samples(max(row.count(mark) for mark in ";\t, "))
        return read_text(re.sub(between, "\n", row), progress)
    layout = _layout(lines)
    data = text[layout.begin :].encode()
    del text, lines
    if data.count(b"\n") * len(layout.names) > MAX_CELLS:
        raise RefusalError(f"the table has more than {MAX_CELLS:,} cells")
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return _parse(data, layout, progress)
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        detail = str(error).rpartition(": ")[2].strip()
        raise RefusalError(
            f"the rows do not form one table ({detail}, counting data rows)"
        ) from None


def _layout(lines: list[re.Match[str]]) -> Layout:
    texts = [line[0][: 40 * MAX_COLUMNS] for line in lines]
    separator, notation = _punctuation(texts)
    rows, number = _split(texts, separator), notation.pattern.fullmatch
    check_columns(max(map(len, rows[len(rows) // 2 :])))  # before every cell is looked at
    kinds = [[bool(number(cell) or DATE.fullmatch(cell)) for cell in row] for row in rows]
    usual = max(kinds[len(kinds) // 2 :], key=sum)
    if not any(usual):
        shown = texts[-1][:40]
        raise RefusalError(f"the file holds no column of numbers; it has text such as {shown!r}")
    # Data begin at the first row that is like the later ones, or at rows with gaps just above it.
    first = next(k for k, kind in enumerate(kinds) if _like(kind, usual))
    while first and (
        all(MISSING.fullmatch(cell) for cell in rows[first - 1])
        or kinds[first - 1][0]
        or (first > 1 and any(kinds[first - 1]) and len(rows[first - 2]) == len(usual))
    ):
        first -= 1
    width = max(len(row) for row in rows[first:])
    check_columns(width)
    columns = enumerate(zip_longest(*rows[first:], fillvalue=""))
    dates = frozenset(
        k
        for k, cells in columns
        if sum(-1 if number(cell) else bool(DATE.fullmatch(cell)) for cell in cells) > 0
    )
    names = _names(rows[:first], width, len(usual))
    doubtful = takewhile(lambda k: _may_be_data(rows[k]), reversed(range(first)))
    above = [texts[k] for k in sorted(doubtful)]
    return Layout(separator, notation, names, lines[first].start(), dates, above)


def _may_be_data(row: list[str]) -> bool:
    """Whether a cell is more digits than letters, unless the cells only number the columns."""
    counting = [str(k) for k in range(len(row))]
    if not row[0] and row[1:] == counting[:-1]:
        return False
    return any(sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell)) for cell in row)


def _punctuation(lines: list[str]) -> tuple[str, Notation]:
    """The separator and the notation under which the most cells are numbers or dates."""
    body = lines[len(lines) // 2 :][:100]
    present = [mark for mark in SEPARATORS if any(mark in line.strip(" ") for line in body)]
    if _has_commas_in_numbers(lines):
        present = [";"]
    split = {mark: _split(body, mark) for mark in present or "\t"}
    forms = product(split, NOTATIONS)
    separator, notation = max(forms, key=lambda form: _understood(split[form[0]], form[1]))
    if not notation.thousands and _groups_thousands(split[separator], notation.decimal):
        return separator, Notation("," if notation.decimal == "." else ".", notation.decimal)
    return separator, notation


def _split(lines: list[str], separator: str) -> list[list[str]]:
    stripped = [line.strip(" ") for line in lines]
    if separator == " ":
        stripped = [line.replace("\t", " ").strip() for line in stripped]
    rows = (
        next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in stripped
    )
    return [[cell.strip() for cell in row] for row in rows]


def _understood(rows: list[list[str]], notation: Notation) -> tuple[bool, float]:
    """Whether some cells are numbers, and how many of those with digits are numbers or dates."""
    cells = [cell[:99] for row in rows for cell in row[:50] if re.search(r"\d", cell)]
    numbers = sum(map(bool, map(notation.pattern.fullmatch, cells)))
    dates = sum(map(bool, map(DATE.fullmatch, cells)))
    words = sum(bool(re.fullmatch(r"[^\t;]*[^\W\d_eE]{2}[^\t;]*", cell)) for cell in cells)
    return numbers > len(rows) / 4, min(1, (numbers + dates) / max(1, len(cells) - words))


def _like(kind: list[bool], usual: list[bool]) -> bool:
    return len(kind) >= len(usual) and all(
        has for has, wanted in zip(kind, usual, strict=False) if wanted
    )


def _names(above: list[list[str]], width: int, usual_width: int) -> list[str]:
    """The nearest row above the data that has a cell for each column; units may lie between."""
    headers = [row for row in above[-2:] if usual_width - 1 <= len(row) <= width + 1]
    if len(headers) == 2 and not (all(headers[0]) and len(headers[0]) == usual_width > 1):
        del headers[0]
    header = headers[0] if headers else []
    return ([""] * (usual_width - len(header)) + header + [""] * width)[:width]


def _has_commas_in_numbers(lines: list[str]) -> bool:
    """Whether lines such as 0,63 are one number each, and not two whole ones."""
    pairs = [line for line in lines if re.fullmatch(r"\s*-?\d+(,\d+([eE][-+]?\d+)?)?\s*", line)]
    if len(pairs) < 0.8 * len(lines) or not any("," in line for line in pairs):
        return False
    header = lines[: lines.index(pairs[0])][-1:]
    if header:
        return "," not in header[0]
    return any(re.search(r"^\s*-0,|,0\d", line) for line in pairs)


def _groups_thousands(rows: list[list[str]], mark: str) -> bool:
    """Whether a column mixes 1,234 with 987, and a mark always has three digits after it."""
    marked = [cell for row in rows for cell in row if mark in cell]
    if len(marked) < 10 or not all(re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", c) for c in marked):
        return False
    columns = zip(*rows, strict=False)
    return any(len({mark in cell for cell in column if cell}) == 2 for column in columns)


def _parse(data: bytes, layout: Layout, progress: Reporter) -> Table:
    """In chunks, so that cells of text are never all in memory."""
    source, width, notation = io.BytesIO(data), len(layout.names), layout.notation
    chunks = pd.read_csv(
        source,
        sep=r"\s+" if layout.separator == " " else layout.separator,
        names=range(width),
        index_col=False,
        decimal=notation.decimal,
        dtype="str" if notation.thousands else dict.fromkeys(layout.dates, "str"),
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        chunksize=CELLS_PER_CHUNK // width,
    )
    parts: list[list[np.ndarray]] = [[] for _ in range(width)]
    rows = empty = 0
    formats: dict[int, str] = {}
    strays: dict[int, str] = {}
    for chunk in chunks:
        filled = chunk.dropna(how="all")
        rows, empty = rows + len(filled), empty + len(chunk) - len(filled)
        check_samples(rows)
        for (k, cells), part in zip(filled.items(), parts, strict=True):
            if k in layout.dates:
                formats[k] = formats.get(k) or _date_format(cells)
                part.append(_seconds(cells, formats[k]))
            elif cells.dtype.kind in "iuf" and not notation.thousands:
                part.append(cells.to_numpy(float))
            else:
                part.append(notation.numbers(cells).to_numpy(float))
                for stray in cells[np.isnan(part[-1])].dropna().iloc[:1]:
                    strays.setdefault(k, str(stray)[:40])
        progress(source.tell() / len(data))
    notes = []
    if layout.doubtful:
        notes.append(
            f"Rows above the data were read as a header, though they hold figures "
            f"({len(layout.doubtful):,}), first {layout.doubtful[0][:40]!r}. If they are data, "
            "mend them."
        )
    if empty and width == 1:
        notes.append(f"Empty rows were skipped ({empty:,}). If they are missing values, write NaN.")
    columns = [np.concatenate(parts.pop(0)) for _ in range(width)]
    return Table(layout.names, columns, layout.dates, tuple(notes), strays)


def _date_format(cells: pd.Series) -> str:
    """Day first or month first, whichever reads more dates and spaces them more evenly."""
    sample = cells.dropna().str.strip()[:2000]
    with warnings.catch_warnings(action="ignore"):
        guess = pd.tseries.api.guess_datetime_format
        guesses = [guess(cell, dayfirst=first) for cell in sample[:1] for first in (False, True)]

    def faults(form: str) -> tuple[float, float]:
        seconds = _seconds(sample, form)
        return np.isnan(seconds).sum(), np.nansum(abs(np.diff(seconds)))

    short = ["%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%b-%y", "%H:%M", "%H:%M:%S", "%H:%M:%S.%f"]
    return min(["ISO8601", *filter(None, guesses), *short], key=faults)


def _seconds(cells: pd.Series, form: str) -> np.ndarray:
    times = pd.to_datetime(cells.str.strip(), format=form, errors="coerce", utc=True)
    # An epoch in nanoseconds would overflow on any date outside 1678 to 2262.
    return (times - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds().to_numpy(float)

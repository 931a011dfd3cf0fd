"""Text as a table."""

import io
import re
import threading
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from ..analysis.limits import MAX_CELLS, check_samples
from ..arrays import Floats
from ..errors import RefusalError
from ..stopping import stop_point
from .dates import MONTH_NUMBERS, Dates, numbers_of_months, seconds_of_times
from .dialect import GAPS, Kind
from .layout import COMMENT_MARK, Layout, find_layout
from .options import Options, UnclearError
from .positions import Ruler
from .spool import Spool
from .table import ROWS_SHOWN, Table

CELLS_PER_CHUNK, FEWEST_ROWS_PER_CHUNK = 300_000, 2000
CELLS_PER_DATE = 8  # its parts, while it is read
SPELLINGS = {"\0": "", "\r\n": "\n", "\r": "\n", "\ufeff": ""}  # loggers pad with zeros
SPELLINGS |= {"−": "-", "–": "-", "\xa0": " ", "\u202f": " "}
PIECE, LINE_END = 100_000, re.compile(r".(?=\n)")
UNPLACED = (
    "Rows that lack a cell, with nothing to show which, are taken as gaps ({:,}). Write NaN in "
    "the empty places."
)
# pandas swaps the warning filters as it works, which two threads at once would leave changed.
_PANDAS = threading.Lock()


def read_text(text: str, options: Options) -> Table:
    if any(odd[0] in text for odd in SPELLINGS):
        pieces = list(map(_plain, _pieces(text, "\n")))
        del text  # one character outside Latin-1 makes all of it two or four times as large
        text = "".join(pieces)
        del pieces
    text = _down_the_page(text, options)
    layout = find_layout(text, options)
    rows = _Rows(text, layout)
    del text
    try:
        with _PANDAS:
            return _parse(rows, layout)
    except pd.errors.ParserError as error:
        detail = str(error).rpartition(": ")[2].strip()
        raise UnclearError(
            f"the rows do not form one table ({detail}, counting data rows)"
        ) from None


def _pieces(text: str, mark: str) -> Iterator[str]:
    """Each ends with the mark, or with the text."""
    start = 0
    while start < len(text):
        end = text.find(mark, start + PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _plain(text: str) -> str:
    for odd, plain in SPELLINGS.items():
        if odd[0] in text:  # which is far quicker to find
            text = text.replace(odd, plain)
    return text


class _Rows(io.RawIOBase):
    """The data without their comments, a piece at a time: a whole copy is slow to make."""

    def __init__(self, text: str, layout: Layout) -> None:
        self._text, self._place, self._end = text, layout.begin, layout.end
        self._width, self._rows = len(layout.names), 1
        head = text[layout.begin : min(layout.end, layout.begin + PIECE)]
        self._is_double_spaced = "\n\n" in head and not re.search(r"\n.+\n.", "\n" + head)
        self.has_spaces = text.find(" ", layout.begin, layout.end) >= 0
        usual, self.ruler = layout.usual, None
        if layout.dialect.separator == " ":
            self.ruler = Ruler(layout.sample, usual.kinds, len(usual.cells), layout.dialect)

    def read(self, size: int = -1) -> bytes:
        piece = ""
        while not piece and self._place < self._end:
            start = self._place
            line_end = LINE_END.search(self._text, start + PIECE, self._end)
            self._place = line_end.end() if line_end else self._end
            piece = self._text[start : self._place]
            if any(mark in piece for mark in "#%/"):
                piece = re.sub(rf"\n{COMMENT_MARK}.*", "", piece)
        if self._place >= self._end:
            self._text = ""  # which makes room for the columns
        data = (piece.replace("\n\n", "\n") if self._is_double_spaced else piece).encode()
        self._rows += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
        check_samples(self._rows)
        if self._rows * self._width > MAX_CELLS:
            raise RefusalError(f"the table has more than {MAX_CELLS:,} cells")
        return self.ruler.filled(data) if self.ruler else data


def _down_the_page(text: str, options: Options) -> str:
    """A series that is written across, or as a list or array([…]), with one value on each line."""
    *above, last = text[:PIECE].strip().split("\n", 2)
    is_one_row = not above or (len(above) == 1 and len(last) > 500)
    if re.match(r"\s*(?:[\w.]{1,20}\()?\[[-+.\d\s]", text) and text.count("[") == 1:
        row = text.partition("[")[2].rsplit("]", 1)[0].replace("\n", " ")
    elif is_one_row and re.match(r'[-+.\d"]', last) and "\n" not in text[PIECE:].rstrip():
        row = text.strip().rpartition("\n")[2]
    else:
        return text
    marks = [options.separator] if options.separator else [";", "\t", ", ", " ", ","]
    if not (mark := next((mark for mark in marks if mark in row), None)):
        return row
    check_samples(row.count(mark))
    if mark != " ":
        return row.replace(mark, "\n")
    return "\n".join(filter(None, ("\n".join(piece.split()) for piece in _pieces(row, " "))))


def _parse(rows: _Rows, layout: Layout) -> Table:
    """In chunks, so that a word among the numbers slows only its neighbours."""
    dialect, width = layout.dialect, len(layout.names)
    usual = layout.usual
    months = tuple(k for k, cell in enumerate(usual.cells) if cell.lower() in MONTH_NUMBERS)
    dates = {k: Dates() for k, kind in enumerate(usual.kinds) if kind is Kind.DATE}
    of_day = tuple(k for k, kind in enumerate(usual.kinds) if kind is Kind.TIME)
    times: dict[int, Callable[[pd.Series], Floats]] = {k: dates[k].add for k in dates}
    times |= dict.fromkeys(of_day, seconds_of_times) | dict.fromkeys(months, numbers_of_months)
    chunks = pd.read_csv(
        rows,
        sep=r"\s+" if dialect.separator == " " else dialect.separator,
        names=range(width),
        decimal=dialect.decimal,
        dtype=dict.fromkeys(times, "str") or None,
        skipinitialspace=rows.has_spaces,  # it costs a fifth of the time
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=GAPS,
        low_memory=False,
        chunksize=max(
            CELLS_PER_CHUNK // (width + CELLS_PER_DATE * len(dates)), FEWEST_ROWS_PER_CHUNK
        ),
    )
    parts = Spool()  # chunk after chunk, with one for each column
    words: dict[int, list[str]] = {}
    strays: dict[int, str] = {}
    for chunk in chunks:
        stop_point()
        is_first = not parts
        for k, (_, cells) in enumerate(chunk.items()):
            if k in times:
                part = times[k](cells)
            elif cells.dtype.kind in "iuf":
                part = cells.to_numpy(float)
            else:
                places, different = pd.factorize(cells, use_na_sentinel=False)
                part = np.array([dialect.number(str(cell)) for cell in different.tolist()])[places]
                for stray in cells[np.isnan(part)].dropna().iloc[:1]:
                    strays.setdefault(k, str(stray)[:40])
            if is_first and (k in times or (k in strays and np.isnan(part).all())):
                words[k] = [str(cell)[:40] for cell in cells.iloc[:ROWS_SHOWN].fillna("")]
            parts.append(part)
    columns = Spool(
        np.concatenate(dates[k].completed(parts[k::width]) if k in dates else parts[k::width])
        for k in range(width)
    )
    _refuse_extra_cells(columns, layout)
    units = dict(enumerate(layout.units))
    notes = tuple(layout.notes)
    if rows.ruler and rows.ruler.unplaced:
        notes += (UNPLACED.format(rows.ruler.unplaced),)
    return Table(layout.names, columns, units, tuple(dates), of_day, words, strays, notes, months)


def _refuse_extra_cells(columns: Spool, layout: Layout) -> None:
    """A stray separator, such as a decimal comma, would shift a row's values."""
    rare = np.inf if layout.dialect.separator == " " else 0.05  # spaces keep no cell's place
    for k in range(len(layout.usual.cells), len(columns)):
        filled = np.flatnonzero(np.isfinite(columns[k]))
        if not layout.names[k] and 0 < len(filled) < rare * len(columns[k]):
            raise UnclearError(
                f"the rows do not form one table (data row {filled[0] + 1:,} has more numbers "
                "than the others)"
            )

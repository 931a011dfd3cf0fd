"""Where in a text the table lies, between a preamble and a footer, and what names its columns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from ..analysis.limits import MAX_COLUMNS, check_columns
from ..errors import RefusalError
from .dialect import CELLS_JUDGED, Dialect, Kind, find_dialect
from .options import Options, UnclearError
from .table import ROWS_SHOWN

LINES_SAMPLED, LONGEST_PREAMBLE, LONGEST_LINE = 120, 5000, 40 * MAX_COLUMNS
VALUES = (Kind.NUMBER, Kind.DATE, Kind.TIME)
# Excel's errors are no comments, and nor is a column named #.
COMMENT_MARK = r"[ \t]*\"?(?:#(?!N/A|[A-Z/0]+[!?]|\"?[,;]\"?\w)|%|//)"
COMMENT = re.compile(rf"{COMMENT_MARK}|[-=+| ]{{5,}}$")
FILLED_LINE = re.compile(r"^[\t ,;|\"]*[^\s,;|\"].*", re.MULTILINE)
UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/°%²^].*|deg.*|\d+[sdn]|[pnuµμmckh]?(s|v|a|hz|g|m|w|pa|n|k|c|f|bar)|"
    r"(volt|amp|ampere|second|sec|count|met[er]{2}|rad|unit)s?|sequence|db|rpm|ppm|utc|a\.?u\.?|"
    r"[hms]+:[hms:.]+|ts|rn|avg|smp|tot|yr|mo|dy|hr|mn|-?",
    re.IGNORECASE,
)


class Line(NamedTuple):
    start: int
    end: int
    cells: list[str]
    kinds: tuple[Kind, ...]  # of the first cells
    is_comment: bool


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    begin: int  # where the rows of data lie in the text
    end: int
    names: list[str]  # one for each cell of the longest row
    units: list[str]
    usual: Line  # a typical row
    notes: list[str]
    sample: list[str]  # rows from all over the data


def find_layout(text: str, options: Options) -> Layout:
    top, bottom = _end_of_line(text, options.header or 0), _before_empty_rows(text)
    sample = _sample(text, top, bottom)
    try:
        dialect = find_dialect([match[0] for match in sample], options)
    except UnclearError as error:
        first_lines = islice(FILLED_LINE.finditer(text, sample[0].start()), ROWS_SHOWN)
        error.lines = tuple(match[0][:80] for match in first_lines)
        raise
    rows = [_line(match, dialect) for match in sample]
    usual = _usual(rows, dialect)
    above, first = _preamble(text, top, dialect, usual)
    last = next(line for line in _upwards(text, bottom, dialect) if _ends_table(line, usual))
    within = [row for row in rows if first.start <= row.start <= last.start]
    fitting = sum(_fits(row, usual) for row in within)
    if fitting < len(within) / 2 or fitting < min(8, len(rows) - fitting):
        raise _no_numbers(rows)

    if options.header:
        named = text[_end_of_line(text, options.header - 1) : top].rstrip("\n")
        names, units = _heading(named, dialect, usual), list[str]()
    else:
        names, units = _names(text, above if options.header is None else [], dialect, usual)
    width = max(len(names), *(len(row.cells) for row in (first, last, *within)))
    check_columns(width - 1)  # a separator may trail
    is_heading = options.header or (above and _numbers_the_columns(above[-1].cells))
    beside = [line for line in above[-1:] if not is_heading and line.cells != units]
    beside += [_line(match, dialect) for match in islice(FILLED_LINE.finditer(text, last.end), 1)]
    notes = [
        f"A line beside the data holds figures, {text[line.start : line.end][:40]!r}. It was left "
        "out; if it is data, mend it."
        for line in beside
        if _has_figures(line)
    ]
    if options.header is None and not any(names) and _may_be_names(first, within):
        notes.append(
            f"The first row, {text[first.start : first.end][:40]!r}, was read as data. If it "
            "numbers the columns, as pandas does, give its line as the header."
        )
    names = (names + [""] * width)[:width]
    lines = [text[row.start : row.end] for row in within]
    return Layout(dialect, first.start, last.end, names, units, usual, notes, lines)


def _may_be_names(first: Line, rows: list[Line]) -> bool:
    """Whether it counts from 0, above rows that hold fractions."""
    whole = sum(all(cell.lstrip("-").isdecimal() for cell in row.cells) for row in rows[1:])
    return first.cells == [str(k) for k in range(len(first.cells))] and whole < len(rows) / 10


def _end_of_line(text: str, number: int) -> int:
    place = 0
    for _ in range(number):
        if not (place := text.find("\n", place) + 1):
            raise UnclearError(f"there are no data below the header's line, {number:,}")
    return place


def _before_empty_rows(text: str) -> int:
    """A spreadsheet may write a million of them below the data."""
    end = len(text)
    while end > 1000 and not text[end - 1000 : end].strip('\n\t ,;|"'):
        end -= 1000
    return end


def _sample(text: str, top: int, bottom: int) -> list[re.Match[str]]:
    """Lines from all over the text; those that begin with a figure, if they are common."""
    found: dict[int, re.Match[str]] = {}
    reached = -1
    for k in range(LINES_SAMPLED):
        place = top + k * max(0, bottom - top) // LINES_SAMPLED
        if place > reached and (match := FILLED_LINE.search(text, place, place + 3 * LONGEST_LINE)):
            found[reached := match.start()] = match
    lines = [match for match in found.values() if not COMMENT.match(match[0])]
    if not lines:
        raise RefusalError("the file is empty, or holds only comments")
    lines = lines[:: 1 + min(len(lines[-1][0]) // 1000, len(lines) // 12)]  # fewer, if long
    figures = [match for match in lines if re.match(r"[\s\",;|]*[-+.]*\d", match[0])]
    return figures if len(figures) >= min(8, len(lines) / 4) else lines


def _line(match: re.Match[str], dialect: Dialect) -> Line:
    cells = dialect.split(match[0][:LONGEST_LINE])
    kinds = tuple(dialect.kind(cell[:99]) for cell in cells[: 4 * CELLS_JUDGED])
    return Line(*match.span(), cells, kinds, bool(COMMENT.match(match[0])))


def _usual(rows: list[Line], dialect: Dialect) -> Line:
    """A row of the commonest shape that has a number, without the empty cells that end it."""
    shapes = Counter(row.kinds for row in rows if Kind.NUMBER in row.kinds)
    if not shapes:
        raise _no_numbers(rows)
    shape = max(shapes, key=shapes.__getitem__)
    if dialect.separator == " ":  # a blank cell leaves no trace, so the fullest rows are the rule
        common = [one for one, count in shapes.items() if count > max(2, len(rows) / 10)]
        shape = max([shape, *common], key=lambda one: one.count(Kind.NUMBER))
    if dialect.separator == " " and shape.count(Kind.WORD) > 3 * sum(map(shape.count, VALUES)):
        raise _no_numbers(rows)  # sentences, with a number in them
    row = next(row for row in rows if row.kinds == shape)
    width = max(k for k, cell in enumerate(row.cells, 1) if cell)
    check_columns(width)
    return row._replace(cells=row.cells[:width], kinds=row.kinds[:width])


def _no_numbers(rows: list[Line]) -> RefusalError:
    shown = " ".join(rows[len(rows) // 2].cells)[:40]
    problem = f"the file holds no column of numbers; it has text such as {shown!r}"
    if all(map(_has_figures, rows[len(rows) // 2 :])):
        return UnclearError(f"{problem}. Give the separator, if it is an unusual one")
    return RefusalError(problem)


def _has_figures(line: Line) -> bool:
    """Whether a cell has more digits than letters, as damaged data would."""
    return not line.is_comment and any(
        sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell)) for cell in line.cells[:99]
    )


def _fits(line: Line, usual: Line) -> bool:
    """Whether it is a row of data, if perhaps one with gaps."""
    pairs = [pair for pair in zip(line.kinds, usual.kinds, strict=False) if pair[1] in VALUES]
    if line.is_comment or not pairs or _numbers_the_columns(line.cells):
        return False
    key = usual.kinds.index(pairs[0][1])
    if key and (line.kinds[key - 1], usual.kinds[key - 1]) == (Kind.WORD, Kind.GAP):
        return False  # a setting's label, and its value for each channel
    return pairs[0][0] == pairs[0][1] or all(has in (wanted, Kind.GAP) for has, wanted in pairs)


def _ends_table(line: Line, usual: Line) -> bool:
    return _fits(line, usual) and len(line.cells) >= min(2, len(usual.cells))


def _numbers_the_columns(cells: list[str]) -> bool:
    counting = [str(k) for k in range(min(len(cells), 13))]
    is_counting = len(cells) > 1 and cells[1:13] in (counting[:-1], counting[1:])
    return is_counting and not re.search(r"\d", cells[0]) and (len(cells) > 2 or not cells[0])


def _preamble(text: str, top: int, dialect: Dialect, usual: Line) -> tuple[list[Line], Line]:
    """The lines above the data, and the first row. Settings can look like data, but a header
    follows them."""
    lines: list[Line] = []
    first = None
    for match in islice(FILLED_LINE.finditer(text, top), LONGEST_PREAMBLE):
        line = _line(match, dialect)
        is_whole = len(line.cells) >= len(usual.cells) or (lines and _is_header(lines[-1], usual))
        if first is None and is_whole and _ends_table(line, usual):
            first = len(lines)
        elif _is_header(line, usual) and all(line.cells != above.cells for above in lines[-50:]):
            first = None
        lines.append(line)
        if first is not None and len(lines) - first > 12:
            break
    if first is None:
        raise _no_numbers(lines)
    return lines[:first], lines[first]


def _is_header(line: Line, usual: Line) -> bool:
    is_words = Kind.WORD in line.kinds and not any(kind in VALUES for kind in line.kinds)
    is_whole = len(line.cells) >= len(usual.cells) and len({*line.cells} - {""}) > 1
    return is_words and is_whole and not line.is_comment


def _upwards(text: str, end: int, dialect: Dialect) -> Iterator[Line]:
    for _ in range(LONGEST_PREAMBLE):
        start = text.rfind("\n", 0, max(end, 0)) + 1
        if match := FILLED_LINE.match(text, start, end):
            yield _line(match, dialect)
        end = start - 1
    raise UnclearError("the rows do not form one table: the last ones are unlike the others")


def _names(
    text: str, above: list[Line], dialect: Dialect, usual: Line
) -> tuple[list[str], list[str]]:
    """The nearest heading that is not a row of units, and the units if there are any."""
    width, headings = len(usual.cells), []
    for line in reversed(above[-10:]):
        cells = _heading(text[line.start : line.end], dialect, usual)
        if len(cells) < width or not re.search(r"\w", "".join(cells)):
            continue
        is_loose = line.is_comment or dialect.separator == " "  # any sentence splits into cells
        is_remark = line.is_comment and width == 1 and " " in cells[0]
        if is_remark or (is_loose and len(cells) > width):
            continue
        has_values = any(dialect.kind(cell[:99]) in VALUES for cell in cells[: min(width, 50)])
        if not has_values or _numbers_the_columns(cells):
            headings.append(cells)
    units = list(takewhile(lambda cells: _are_units(cells[:width]), headings))
    farthest_units = units[-1] if units else []
    return [*headings[len(units) :], farthest_units][0], farthest_units


def _heading(line: str, dialect: Dialect, usual: Line) -> list[str]:
    line = re.sub(f"^{COMMENT_MARK}+", "", line[:LONGEST_LINE]) or " "
    if dialect.separator == " " and '"' not in line:
        cells = re.split(r"\s\s+|\t", line.strip())
        if len(cells) != len(usual.cells):
            cells = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)  # as in Time (s)
    else:
        cells = dialect.split(line)
    cells = [re.sub(r"^'(.*)'$", r"\1", cell) for cell in cells]
    # A heading that is one cell short has none for the rows' own labels, as R writes it.
    is_short = len(cells) == len(usual.cells) - 1 and usual.kinds[-1] == Kind.NUMBER
    return ["", *cells] if is_short and " " not in "".join(cells[:1]) else cells


def _are_units(cells: list[str]) -> bool:
    cells = cells[:CELLS_JUDGED]
    plain = [cell for cell in cells if not re.search(r"\w ?[(\[]|\w\w\w ?/", cell)]  # not x (m/s)
    is_repeated = len(cells) > 2 and len(set(cells[1:])) == 1
    return is_repeated or 2 * sum(bool(UNIT.fullmatch(cell)) for cell in plain) > len(cells)

"""Which of a table's columns is the series."""

from enum import IntEnum

import numpy as np

from ..errors import RefusalError
from .clock import CLOCK_NAME, advances, counts, find_clock, is_whole, one_way
from .table import Table

MONTHS = 12


class Rank(IntEnum):
    """How likely a column is to be the series."""

    TIME, INDEX, CONSTANT, RAMP, VARYING = range(5)


class SeveralColumnsError(RefusalError):
    """More than one column could be the series. `choices` has their numbers, from 1, and names."""

    def __init__(self, choices: dict[int, str]) -> None:
        super().__init__(f"several columns could be the series; choose a column: {_menu(choices)}")
        self.choices = choices


@np.errstate(over="ignore", invalid="ignore")  # columns that are not chosen may hold anything
def candidates(table: Table) -> list[int]:
    """The columns that could be the series: not an index, a time, a constant or mostly words."""
    numeric = filter(table.holds_numbers, range(len(table.columns)))
    filled = {k: np.count_nonzero(np.isfinite(table.columns[k])) for k in numeric}
    longest = max(filled.values(), default=0)
    found = [k for k in filled if filled[k] > 0.05 * longest]
    if len(table.columns) > 1:
        clock = find_clock(table)
        ranks = {
            k: _rank(table.names[k], table.columns[k])
            for k in found
            if not (clock and k in clock.columns)
        }
        best = max([Rank.INDEX if clock else Rank.CONSTANT, *ranks.values()])
        found = [k for k in ranks if ranks[k] == best]
    if not found:
        raise RefusalError("the file holds no column of numbers, other than an index or a time")
    return found


def _rank(name: str, column: np.ndarray) -> Rank:
    finite = column[np.isfinite(column)].astype(float, copy=False)
    if CLOCK_NAME.fullmatch(name) and advances(finite):
        return Rank.TIME
    if counts(finite):
        return Rank.INDEX
    if not np.ptp(finite):
        return Rank.CONSTANT
    return Rank.RAMP if one_way(np.diff(finite)) else Rank.VARYING


def choose(table: Table, column: str | int | None) -> int:
    """The place, from 0, of a column that is given by name, by its number from 1, or not at all."""
    found = candidates(table) if column is None else _called(table, column)
    if len(found) > 1:
        raise SeveralColumnsError({k + 1: table.label(k) for k in found})
    if not table.holds_numbers(found[0]):
        raise RefusalError(f"column {str(column)[:40]!r} holds text or dates, not numbers")
    return found[0]


def is_years_by_months(table: Table) -> bool:
    """A row for each year, and a column for each month. Seasons and means may follow."""
    if len(table.columns) <= MONTHS or len({len(column) for column in table.columns}) > 1:
        return False
    years, names = table.columns[0], [name.lower() for name in table.names[1 : MONTHS + 1]]
    is_named = (names[0][:2], names[-1][:1]) == ("ja", "d") or names[::11] == ["1", "12"]
    is_bare = not any(names) and sum(map(table.holds_numbers, range(len(table.names)))) <= 14
    return (is_named or is_bare) and is_whole(years, 1000, 2999) and counts(years)


def _called(table: Table, column: str | int) -> list[int]:
    text = str(column).strip()
    names = list(enumerate(table.names)) if isinstance(column, str) and text else []
    exact = [k for k, name in names if name == text]
    any_case = [k for k, name in names if name.casefold() == text.casefold()]
    is_number = text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(table.names)
    if found := exact or any_case or ([int(text) - 1] if is_number else []):
        return found
    menu = _menu({k + 1: table.label(k) for k in range(len(table.names))})
    raise RefusalError(f"there is no column {text[:40]!r}; the columns are {menu}")


def _menu(choices: dict[int, str]) -> str:
    items = [f"{k} ({name[:40]!r})" for k, name in choices.items()]
    return ", ".join(items[:30]) + (", …" if len(items) > 30 else "")

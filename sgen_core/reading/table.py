"""Any file, once it is read: columns of numbers with their names."""

from dataclasses import dataclass, field

import numpy as np

from .spool import Spool

ROWS_SHOWN = 6


@dataclass(frozen=True)
class Table:
    """A cell that holds no number is NaN. Dates and times of day are in seconds."""

    names: list[str]  # empty where the file gives none
    columns: Spool
    units: dict[int, str] = field(default_factory=dict)
    dates: tuple[int, ...] = ()  # the columns that hold a date, with or without its time
    times: tuple[int, ...] = ()  # those that hold a time of day, or a duration
    words: dict[int, list[str]] = field(default_factory=dict)  # the first cells, if not numbers
    strays: dict[int, str] = field(default_factory=dict)  # the first text among a column's numbers
    notes: tuple[str, ...] = ()
    months: tuple[int, ...] = ()  # the columns that name a month or a quarter, as 1 to 12
    rate: float | None = None  # samples a second, if the file states it

    def label(self, k: int) -> str:
        """A column's name, or else its first values."""
        return self.names[k] or ", ".join(self.first_cells(k)[:2]) + ", …"

    def first_cells(self, k: int) -> list[str]:
        numbers = self.columns[k][:ROWS_SHOWN]
        return self.words.get(k) or ["" if np.isnan(x) else f"{x:.10g}" for x in numbers]

    def holds_numbers(self, k: int) -> bool:
        is_time = k in self.dates + self.times + self.months
        return not is_time and bool(np.isfinite(self.columns[k]).any())

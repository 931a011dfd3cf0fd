"""From a file, an array or a pandas Series to one evenly sampled, unbroken series."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..analysis.embedding import values_of
from ..analysis.limits import MAX_BYTES, check_magnitude, check_samples
from ..charts import Drawn, View
from ..errors import RefusalError
from ..notation import format_number
from .clock import SECONDS, Clock, Sampling, find_clock
from .codes import missing_codes
from .columns import MONTHS, choose, is_years_by_months
from .options import Options
from .pace import Pace, pace_of
from .preview import first_rows, whole_series_chart
from .table import Table

BY_MONTHS = "The table has a row for each year, so its months are read row after row."


@dataclass(frozen=True)
class Recording(Drawn):
    """`values` is the series: the longest unbroken stretch of `column`, in order of time."""

    column: np.ndarray  # in the number type that it came in, unless it has gaps
    stretch: slice
    name: str = ""
    notes: tuple[str, ...] = ()  # what was found on the way: gaps, uneven sampling
    sampling: Sampling | None = None  # if there was a time column
    is_backwards: bool = False
    rows: View = field(default_factory=View)  # the first ones of its file

    @property
    def values(self) -> np.ndarray:
        return self.column[self.stretch][:: -1 if self.is_backwards else 1]

    @property
    def summary(self) -> str:
        name = f" of “{self.name[:60]}”" if self.name else ""
        every = f", at intervals of {self.sampling.duration(1)}" if self.sampling else ""
        return f"{len(self):,} sample{'s' * (len(self) > 1)}{name}{every}."

    def one_series(self) -> np.ndarray:
        return self.values

    def __len__(self) -> int:
        return len(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        return "\n  ".join(["Recording", self.summary, *self.notes])

    def view(self) -> View:
        chart = whole_series_chart(self.column, self.stretch, self.name[:24] or "x")
        return replace(self.rows, charts=[chart], note="\n".join([self.summary, *self.notes]))


def read_series(
    path: str | os.PathLike[str],
    column: str | int | None = None,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    missing: Iterable[float] | None = None,
) -> Recording:
    """The series in a file. Whatever is left at None is found from the file.

    Parameters
    ----------
    path : a text, .xlsx, .npy, .npz or .wav file.
    column : a name in any letter case, or a number from 1. Needed if several could be the series.
    separator : the mark between cells; " " stands for any run of spaces and tabs.
    decimal : "." or ",". The other one may then mark thousands.
    header : the line that names the columns, counted from 1; or 0 if none does.
    missing : the numbers that stand for a missing value. With [], every number is data.

    Returns
    -------
    A Recording, which goes straight into any analysis. `values` is the longest unbroken stretch,
    `notes` say what was left out, and `sampling` has the `interval` and `unit` of a time column.

    Examples
    --------
    >>> with open("level.csv", "w") as file:
    ...     print("time (s);level", "0;2,5", "2;3,1", "4;2,9", "6;-1", sep="\\n", file=file)
    >>> series = sg.read_series("level.csv", "level", missing=[-1])
    >>> print(series.values, series.sampling.interval)
    [2.5 3.1 2.9] 2.0
    """
    from .files import read_table  # pandas is slow to import

    options = Options.of(separator, decimal, header, missing)
    return pick(read_table(contents(path), options), column, options.missing)


def contents(path: str | os.PathLike[str]) -> bytes:
    """No more of a file than shows that it is too large."""
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


def as_recording(data: Any) -> Recording:
    """An array, a list or a run; or a pandas Series, whose index is checked like a time column."""
    if isinstance(data, Recording):
        return data
    clock, name = None, ""
    if hasattr(data, "iloc") and data.ndim == 1:
        name = "" if data.name is None else str(data.name)
        index = data.index.to_timestamp() if hasattr(data.index, "to_timestamp") else data.index
        if index.dtype.kind in "Mm" and len(index):
            clock = Clock((index - index[0]).total_seconds().to_numpy(), seconds=1)
        elif index.dtype.kind in "iuf":
            clock = Clock(index.to_numpy(float), is_index=index.dtype.kind != "f")
        data = data.infer_objects().to_numpy()
    values = values_of(data)
    if values.dtype.kind not in "iuf":
        raise RefusalError(f"the series must hold real numbers, not values of type {values.dtype}")
    if values.ndim != 1:
        raise RefusalError(f"the series must be one column, not an array of shape {values.shape}")
    check_samples(len(values))
    if np.ma.is_masked(data):
        values = np.where(data.mask, np.nan, values)
    return replace(_unbroken(values, clock), name=name)


@np.errstate(over="ignore", invalid="ignore")
def pick(
    table: Table, column: str | int | None = None, missing: Iterable[float] | None = None
) -> Recording:
    notes = list(table.notes)
    clock: Clock | None
    if column is None and is_years_by_months(table):
        chosen, name = list(range(1, MONTHS + 1)), ""
        values = np.column_stack(table.columns[1 : MONTHS + 1]).ravel()
        years = np.add.outer(table.columns[0], np.arange(MONTHS) / MONTHS)
        if np.nanmedian(np.diff(years[:, 0])) < 0:  # the latest year is at the top
            values, years = values.reshape(years.shape)[::-1].ravel(), years[::-1]
        clock = Clock(years.ravel(), seconds=SECONDS["year"])
        notes.append(BY_MONTHS)
    else:
        chosen = [k := choose(table, column)]
        name = table.names[k] or (f"column {k + 1}" if len(table.columns) > 1 else "")
        values, clock = table.columns[k], find_clock(table, k)
    if clock and (is_blank := np.isnan(clock.times) & np.isnan(values)).any():
        # The times tell whether anything is missing at an empty row.
        values, clock = values[~is_blank], replace(clock, times=clock.times[~is_blank])
    for code in missing_codes(values) if missing is None else missing:
        if (is_code := values == code).any():
            values = np.where(is_code, np.nan, values)
            notes.append(f"{format_number(code, 7)} was taken as the code for a missing value.")
    found = _unbroken(values, clock, table.strays.get(chosen[0]))
    return replace(
        found,
        name=name,
        notes=(*notes, *found.notes),
        sampling=Sampling.of_seconds(1 / table.rate) if table.rate else found.sampling,
        rows=first_rows(table, chosen),
    )


def _unbroken(values: np.ndarray, clock: Clock | None, stray: str | None = None) -> Recording:
    """The longest stretch with no missing value and no jump in time, and notes on the rest."""
    present, notes = np.isfinite(values), []
    if clock and len(values):  # rows beyond the first and the last time are settings, or totals
        is_timed = np.isfinite(clock.times)
        present[: np.argmax(is_timed)] = False
        present[len(values) - np.argmax(is_timed[::-1]) :] = False
    if not present.any():
        raise RefusalError(f"the series {'holds no finite number' if len(values) else 'is empty'}")
    joined = present[:-1] & present[1:]
    if missing := len(values) - np.count_nonzero(present):
        kind = f"missing, or text such as {stray!r}" if stray else "missing or not finite"
        kind = kind if missing == np.sum(~np.isfinite(values)) else f"without a time, or {kind}"
        first = np.argmin(present) + 1
        notes.append(f"Gaps: values are {kind} ({missing:,}), first in data row {first:,}.")
    pace = pace_of(clock.times) if clock else Pace()
    notes += pace.notes
    joined[pace.jumps] = False
    edges = np.r_[0, np.flatnonzero(~joined) + 1, len(values)]
    longest = np.argmax(np.diff(edges) * present[edges[:-1]])
    begin, end = edges[longest : longest + 2].tolist()
    check_magnitude(max(abs(float(extreme(values[begin:end]))) for extreme in (np.min, np.max)))
    if end - begin < len(values):
        rows = f"data rows {begin + 1:,} to {end:,} of {len(values):,}"
        notes.append(f"Only the longest unbroken stretch is analysed: {rows}.")
    if pace.is_backwards:
        notes.append("Time runs backwards in the rows, so they are read from the last.")
    taken = pace.steps[begin : end - 1][np.isfinite(pace.steps[begin : end - 1])]
    sampling = clock.sampling(abs(float(taken.mean()))) if clock and len(taken) else None
    return Recording(values, slice(begin, end), "", tuple(notes), sampling, pace.is_backwards)

"""From a file, an array or a pandas Series to one evenly sampled, unbroken series."""

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.embedding import values_of
from ..analysis.limits import MAX_BYTES, check_magnitude, check_samples
from ..arrays import Floats
from ..errors import RefusalError

if TYPE_CHECKING:
    from .delimited import Reporter, Table

CLOCK_NAME = re.compile(
    r"(t|time|timestamp|date|datetime|index|step|sample|year|month|day|hour)\s*([(\[_].*)?",
    re.IGNORECASE,
)
JITTER = 0.15  # steps may differ from the usual one by this share, as calendar months do


@dataclass(frozen=True)
class Recording:
    values: np.ndarray  # in the number type that they came in
    name: str = ""
    notes: tuple[str, ...] = ()  # what was found on the way: gaps, uneven sampling

    def one_series(self) -> np.ndarray:
        return self.values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)


class SeveralColumnsError(RefusalError):
    """More than one column could be the series. `choices` has their numbers, from 1, and names."""

    def __init__(self, choices: dict[int, str]) -> None:
        super().__init__(f"several columns could be the series; choose a column: {_menu(choices)}")
        self.choices = choices


def read_series(
    path: str | os.PathLike[str], column: str | int | None = None, progress: "Reporter" = float
) -> Recording:
    """The series in a text, .xlsx or .npy file. `column` is a name, or a number from 1."""
    from .tables import read_table

    with open(path, "rb") as file:
        return pick(read_table(file.read(MAX_BYTES + 1), progress), column)


def as_recording(data: Any) -> Recording:
    """An array or a list; or a pandas Series, whose index is checked like a time column."""
    if isinstance(data, Recording):
        return data
    times, name = None, ""
    if hasattr(data, "iloc") and data.ndim == 1:
        name = "" if data.name is None else str(data.name)
        index = data.index.to_timestamp() if hasattr(data.index, "to_timestamp") else data.index
        if index.dtype.kind in "Mm" and len(index):
            times = (index - index[0]).total_seconds().to_numpy()
        elif index.dtype.kind in "iuf":
            times = index.to_numpy(float)
        data = data.infer_objects().to_numpy()
    values = values_of(data)
    if values.dtype.kind not in "iuf":
        raise RefusalError(f"the series must hold real numbers, not values of type {values.dtype}")
    if values.ndim != 1:
        raise RefusalError(f"the series must be one column, not an array of shape {values.shape}")
    check_samples(len(values))
    if np.ma.is_masked(data):
        values = np.where(data.mask, np.nan, values)
    return _unbroken(values, times, name, ())


@np.errstate(over="ignore", invalid="ignore")  # columns that are not chosen may hold anything
def candidates(table: "Table") -> dict[int, str]:
    """The columns that could be the series, by their numbers from 1."""
    numeric = [k for k in _filled(table) if k not in table.dates]
    if len(table.columns) > 1:
        unnamed = [k for k in numeric if not CLOCK_NAME.fullmatch(table.names[k])]
        plain = [k for k in unnamed if not _counts(table.columns[k])]
        varying = [k for k in plain if np.ptp(_finite(table.columns[k]))]
        numeric = [k for k in varying if not _one_way(table.columns[k])] or varying or plain
    if not numeric:
        raise RefusalError("the file holds no column of numbers, other than an index or a time")
    return {k + 1: table.label(k) for k in numeric}


@np.errstate(over="ignore", invalid="ignore")
def pick(table: "Table", column: str | int | None = None) -> Recording:
    if column is not None:
        k = _find(table, column)
    elif len(choices := candidates(table)) > 1:
        raise SeveralColumnsError(choices)
    else:
        k = min(choices) - 1
    name = table.names[k] or (f"column {k + 1}" if len(table.columns) > 1 else "")
    return _unbroken(table.columns[k], _clock(table, k), name, table.notes, table.strays.get(k))


def _find(table: "Table", column: str | int) -> int:
    text = str(column).strip()
    found = [k for k, name in enumerate(table.names) if name == text and isinstance(column, str)]
    if len(found) > 1:
        raise SeveralColumnsError({k + 1: text for k in found})
    if not found and text.isdecimal() and 1 <= int(text) <= len(table.names):
        found = [int(text) - 1]
    if not found:
        menu = _menu({k + 1: table.label(k) for k in range(len(table.names))})
        raise RefusalError(f"there is no column {text[:40]!r}; the columns are {menu}")
    if found[0] + 1 not in table.numeric_labels():
        raise RefusalError(f"column {text[:40]!r} holds text or dates, not numbers")
    return found[0]


def _menu(choices: dict[int, str]) -> str:
    items = [f"{k} ({name[:40]!r})" for k, name in choices.items()]
    return ", ".join(items[:30]) + (", …" if len(items) > 30 else "")


def _finite(column: np.ndarray) -> Floats:
    return column[np.isfinite(column)].astype(float, copy=False)


def _filled(table: "Table") -> list[int]:
    """Columns with a fair share of numbers; a stray one among words does not count."""
    counts = [int(np.isfinite(column).sum()) for column in table.columns]
    return [k for k, count in enumerate(counts) if count > 0.05 * max(counts)]


def _one_way(column: np.ndarray) -> bool:
    steps = np.diff(_finite(column))
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def _counts(column: np.ndarray) -> bool:
    """Whether it mostly goes up in equal steps, as an index or the number of a month does."""
    steps = np.diff(_finite(column[:100_000]))
    usual = np.median(steps) if len(steps) else 0
    return bool(usual and np.mean(abs(steps - usual) <= 1e-3 * abs(usual)) > 0.8)


def _clock(table: "Table", series: int) -> Floats | None:
    """The column that tells the time: one of dates, one named so, or one that only advances."""
    found = []
    for k in _filled(table):
        times = _finite(table.columns[k])
        if k != series and len(times) > 2:
            steps = np.diff(times)
            named = k in table.dates or bool(CLOCK_NAME.fullmatch(table.names[k]))
            advancing = max(np.mean(steps > 0), np.mean(steps < 0))
            if advancing > 0.99 and (named or k < series or _counts(times)):
                is_row_number = bool((steps == 1).all())
                found.append((is_row_number, not named, k))
    return table.columns[min(found)[2]].astype(float, copy=False) if found else None


def _unbroken(
    values: np.ndarray,
    times: Floats | None,
    name: str,
    notes: tuple[str, ...],
    stray: str | None = None,
) -> Recording:
    """The longest stretch with no missing value and no jump in time, and notes on the rest."""
    present = np.isfinite(values)
    if times is not None and len(times) and np.isnan(times[-1]):  # a footer, such as a total
        present[len(times) - np.argmax(np.isfinite(times[::-1])) :] = False
    if not present.any():
        raise RefusalError(
            "the series " + ("holds no finite number" if len(values) else "is empty")
        )
    joined = present[:-1] & present[1:]
    found = list(notes)
    if missing := int(np.sum(~present)):
        first = int(np.argmin(present)) + 1
        kind = f"missing, or text such as {stray!r}" if stray else "missing or not finite"
        found.append(f"Gaps: values are {kind} ({missing:,}), first in data row {first:,}.")
    steps = np.diff(times) if times is not None else np.ones(1)
    usual = float(np.median(_finite(steps))) if np.isfinite(steps).any() else 1.0
    if (odd := abs(steps - usual) > JITTER * abs(usual)).any():
        where = f"({odd.sum():,} of {len(odd):,}), first after data row {np.argmax(odd) + 1:,}"
        if odd.mean() <= 0.01:
            found.append(f"Gaps in time: steps unlike the usual one {where}.")
            joined &= ~odd
        else:
            found.append(
                f"Uneven sampling: steps unlike the usual one {where}. The values are taken as if "
                "evenly spaced, which can blur the spectrum and raise the dimension."
            )
    edges = np.r_[0, np.flatnonzero(~joined) + 1, len(values)]
    longest = np.argmax(np.diff(edges) * present[edges[:-1]])
    begin, end = edges[longest : longest + 2]
    check_magnitude(max(abs(float(extreme(values[begin:end]))) for extreme in (np.min, np.max)))
    if end - begin < len(values):
        rows = f"data rows {begin + 1:,} to {end:,} of {len(values):,}"
        found.append(f"Only the longest unbroken stretch is analysed: {rows}.")
    if usual < 0:
        found.append("Time runs backwards in the rows, so they are read from the last.")
    return Recording(values[begin:end][:: -1 if usual < 0 else 1], name, tuple(found))

"""The time of each row: from dates, from calendar columns, or from a column that only advances."""

import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..notation import format_number
from .table import Table

DAY = 86_400
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "year": 365.25 * DAY}
UNIT_NAMES = {
    "ns|nanoseconds?": 1e-9,
    "[uµμ]s|microseconds?": 1e-6,
    "ms|msec|millis|milliseconds?": 1e-3,
    "s|secs?|seconds?": 1,
    "min|minutes?": 60,
    "h|hrs?|hours?": 3600,
    "days?": DAY,
    "yrs?|years?": SECONDS["year"],
}
CLOCK_NAME = re.compile(
    r"((?-i:t)|time|timestamp|date|datetime|index|step|sample|year|month|day|hour)\s*([(\[_].*)?",
    re.IGNORECASE,
)
CALENDAR = {  # each part's names, and its range
    "year": (("year", "yr", "yy", "yyyy"), 1000, 2999),
    "month": (("month", "mon", "mo", "mn", "mm"), 1, 12),
    "day": (("day", "dy", "dd", "doy", "day of year"), 0, 366),
    "hour": (("hour", "hr", "hh", "h"), 0, 24),
    "minute": (("minute", "min", "mn", "mm", "mi"), 0, 59),
    "second": (("second", "sec", "ss"), 0, 60),
}
ROWS_JUDGED = 20_000


@dataclass(frozen=True)
class Sampling:
    """The time between samples. With no `unit`, it is in that of the time column."""

    interval: float
    unit: str = ""

    @classmethod
    def of_seconds(cls, seconds: float) -> "Sampling":
        """In the unit that suits the interval; months are counted in years."""
        fitting = [unit for unit, length in SECONDS.items() if length <= 1.01 * seconds]
        unit = "year" if seconds > 27 * DAY else ["second", *fitting][-1]
        return cls(seconds / SECONDS[unit], unit)

    @property
    def frequency_unit(self) -> str:
        special = {"second": "Hz", "hour": "cycles an hour", "": "cycles a unit of time"}
        return special.get(self.unit, f"cycles a {self.unit}")

    def frequency(self, cycles_a_sample: float) -> str:
        return f"{format_number(cycles_a_sample / self.interval)} {self.frequency_unit}"

    def duration(self, samples: float) -> str:
        length, unit = samples * self.interval, self.unit
        if unit == "year" and length < 0.99:
            length, unit = round(12 * length, 1), "month"
        number = format_number(length)
        plural = "" if number == "1" else "s"
        return f"{number} {unit}{plural}" if unit else f"{number} unit{plural} of time"


def in_cycles(frequency: float, sampling: Sampling | None) -> str:
    """A frequency in cycles a sample, and in the units of time if there are any."""
    text = f"{format_number(frequency, 5)} cycles a sample"
    return f"{text} ({sampling.frequency(frequency)})" if sampling else text


def in_samples(lag: int, sampling: Sampling | None) -> str:
    return f"{lag:,} ({sampling.duration(lag)})" if sampling else f"{lag:,}"


@dataclass(frozen=True)
class Clock:
    times: Floats
    columns: tuple[int, ...] = ()  # of a table, that it was read from
    seconds: float | None = None  # in a unit of `times`, if that is known
    is_index: bool = False  # it only numbers the rows

    def sampling(self, interval: float) -> Sampling | None:
        if self.is_index or not 1e-100 < interval < 1e100:
            return None
        return Sampling.of_seconds(interval * self.seconds) if self.seconds else Sampling(interval)


def find_clock(table: Table, series: int | None = None) -> Clock | None:
    """`series` is the column that is to be analysed, if that is known."""
    calendar = _calendar(table)
    found = []  # best first: a time that advances, one that does not, and an index
    if calendar and series not in calendar.columns:
        if advances(calendar.times):
            return calendar
        found.append((1, False, -1, calendar))
    for k, name in enumerate(table.names):
        named = bool(CLOCK_NAME.fullmatch(name))
        if k != series and (named or k < 4) and table.holds_numbers(k):
            times = table.columns[k].astype(float, copy=False)
            is_before = series is not None and k < series
            is_as_long = series is None or len(times) == len(table.columns[series])
            seconds = _seconds_in(f"{name} {table.units.get(k, '')}")
            if is_as_long and advances(times) and (named or is_before or counts(times)):
                is_index = not seconds and bool(np.median(_steps(times)) == 1)
                found.append((2 * is_index, not named, k, Clock(times, (k,), seconds, is_index)))
            elif is_as_long and named and _steps(times).any() and one_way(_steps(times)):
                found.append((1, False, k, Clock(times, (k,), seconds)))
    return min(found)[-1] if found else None


def counts(column: np.ndarray) -> bool:
    """Whether it mostly goes up in equal steps, as an index or the number of a month does."""
    steps = _steps(column)
    usual = np.median(steps) if len(steps) else 0
    return bool(usual and np.mean(abs(steps - usual) <= 1e-3 * abs(usual)) > 0.8)


def one_way(steps: np.ndarray) -> bool:
    return not ((steps < 0).any() and (steps > 0).any())


def is_whole(column: np.ndarray, low: float, high: float) -> bool:
    x = column[np.isfinite(column)]
    return bool(len(x) and x.min() >= low and x.max() <= high and (x == x.round()).all())


def _steps(column: np.ndarray) -> Floats:
    head = column[:ROWS_JUDGED].astype(float)
    return np.diff(head[np.isfinite(head)])


def advances(times: Floats) -> bool:
    """Forwards or backwards, but for a rare row that is out of place."""
    steps = _steps(times)
    astray = len(steps) - max(np.sum(steps > 0), np.sum(steps < 0))
    return len(steps) > 1 and bool(astray <= len(steps) / 20)


def _seconds_in(heading: str) -> float | None:
    words = re.findall(r"[^\W\d_]+", heading.lower())
    return next(
        (n for word in words[::-1] for names, n in UNIT_NAMES.items() if re.fullmatch(names, word)),
        None,
    )


def _calendar(table: Table) -> Clock | None:
    """Dates, with as many finer columns as it takes to tell the rows apart.

    If nothing does, only the columns that the file itself shows to be of time.
    """
    used = [*table.dates[:1], *table.times[:1]]
    stamps = sum((table.columns[k] for k in used), np.zeros(1))
    if table.times and not table.dates:  # a time of day begins again at midnight
        known = np.isfinite(stamps)
        stamps[known] += DAY * np.cumsum(np.diff(stamps[known], prepend=0) < -0.8 * DAY)
    stated = Clock(stamps, tuple(used), 1)
    parts: dict[str, np.ndarray] = {}
    if len({len(column) for column in table.columns}) > 1:
        return None
    for k in range(0 if table.dates else min(4, len(table.columns))):
        if not parts and (parts := _unpacked(table.columns[k])):
            used.append(k)
    for part, (names, low, high) in CALENDAR.items():
        if (used and advances(stamps + _seconds(parts))) or len(table.columns) == len(used) + 1:
            break
        if part in parts or (table.dates and part in ("year", "month", "day")):
            continue
        places = [k for k, name in enumerate(table.names) if name.lower() in names]
        places += table.months if part == "month" else ()
        following = max(used, default=-1) + 1
        if (used or part == "year") and table.names[following : following + 1] == [""]:
            places.append(following)
        for k in places:
            if k not in used and part not in parts and is_whole(table.columns[k], low, high):
                parts[part] = table.columns[k].astype(float)
                used.append(k)
        if part in ("month", "day") and "year" in parts and all(table.names[k] for k in used):
            stated = Clock(stamps + _seconds(parts), tuple(used), 1)
    if used and not advances(stamps + _seconds(parts)):
        for k, name in enumerate(table.names):
            if name.lower() in ("time", "hhmm") and is_whole(table.columns[k], 0, 2400):
                parts["hour"], parts["minute"] = np.divmod(table.columns[k].astype(float), 100)
                used.append(k)
    times = stamps + _seconds(parts)
    is_calendar = len(parts) > 1 or bool(table.dates or table.times) or "year" in parts
    if is_calendar and advances(times):
        return Clock(times, tuple(used), 1)
    return stated if _steps(stated.times).any() else None


def _unpacked(column: np.ndarray) -> dict[str, np.ndarray]:
    """The parts of dates that are written as one number, such as 20240314."""
    for count in range(2, 7):
        scale = 100 ** (count - 1)
        if is_whole(column[:100], 1700 * scale, 2200 * scale) and is_whole(column, 0, 3e3 * scale):
            digits = [column.astype(float) // 100**k for k in reversed(range(count))]
            parts = dict(zip(CALENDAR, [digits[0], *(x % 100 for x in digits[1:])], strict=False))
            if all(is_whole(x, *CALENDAR[part][1:]) for part, x in parts.items()):
                return parts
    return {}


def _seconds(parts: dict[str, np.ndarray]) -> Floats:
    months = np.atleast_1d(12.0 * (parts.get("year", 1970) - 1970) + parts.get("month", 1) - 1)
    first = np.nan_to_num(months).astype(int).astype("datetime64[M]").astype("datetime64[s]")
    within = sum(x * SECONDS[part] for part, x in parts.items() if part not in ("year", "month"))
    return np.where(np.isnan(months), np.nan, first.astype(float)) + within

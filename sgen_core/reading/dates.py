"""Dates, times of day and durations, from text to seconds."""

import re

import numpy as np
import pandas as pd

from ..arrays import Floats

DAYS_JUDGED = 1000
TIME = re.compile(
    r"(?:(\d+) days?,? )?(\d+):(\d\d)(?::(\d\d))?(?:[.,:](\d+))? ?([AaPp][Mm])?"
    r" ?(?:[A-Z]{1,4}|[-+][\d:]+)?"
)
_DAY = (
    r"\d{1,4}[-/. ] ?(?:\d\d?|[A-Za-z]{3,9})[-/.] ?\d{1,4}|\d\d? [A-Za-z]{3,9} \d{2,4}"
    r"|[A-Za-z]{3,9}(?: \d\d?,? |[- ])\d{4}|\d{4}[-/]\d\d?|\d\d?/\d{4}|\d{8}(?=[T ])"
    r"|\d{4}[-/ ]?Q[1-4]|Q[1-4][-/ ]\d{4}"
)
DATE = re.compile(rf"(?:[A-Za-z]{{3,9}},? )??({_DAY})(?:(?:T|,? +)({TIME.pattern}))?")
DAY_FORMS = [
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d", "%Y%m%d"),
    *("%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %b %d", "%Y %m", "%m %Y", "%b %Y"),
]
MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTH_NUMBERS = {
    name[:letters]: month
    for month, name in enumerate(MONTH_NAMES.split(), 1)
    for letters in (3, 4, 9)
} | {"q1": 1, "q2": 4, "q3": 7, "q4": 10}


def numbers_of_months(cells: pd.Series) -> Floats:
    """A quarter is its first month."""
    return cells.str.strip(" .").str.lower().map(MONTH_NUMBERS).to_numpy(float)


def seconds_of_times(cells: pd.Series) -> Floats:
    """12:34 is hours and minutes, and 12:34.5 minutes and seconds."""
    places, different = pd.factorize(cells, use_na_sentinel=False)
    return np.array([_seconds_of_time(str(cell).strip()) for cell in different.tolist()])[places]


def _seconds_of_time(cell: str) -> float:
    if not (match := TIME.fullmatch(cell)):
        return np.nan
    days, hours, minutes, seconds, fraction, half = match.groups("")
    if fraction and not seconds:
        hours, minutes, seconds = "0", hours, minutes
    hour = float(hours) % 12 + 12 * (half.lower() == "pm") if half else float(hours)
    hour += 24 * float(days or 0)
    return 3600 * hour + 60 * float(minutes) + float(f"0{seconds}.{fraction}")


class Dates:
    """A column of dates as seconds since 1970, read a chunk at a time to spare memory.

    How the days are written may show only in a later chunk, so they are added at the end.
    """

    def __init__(self) -> None:
        # For each chunk, its different days, a line each, and which of them each row has.
        self._days: list[tuple[str, np.ndarray] | None] = []
        self._first_days: dict[str, None] = {}

    def add(self, cells: pd.Series) -> Floats:
        """The seconds that are plain already."""
        cells = cells.str.strip()
        seconds = _parsed(cells, "ISO8601")
        if np.isfinite(seconds).sum() > 0.9 * cells.count():
            self._days.append(None)
            return seconds
        parts = cells.str.extract(f"^{DATE.pattern}$")
        places, different = pd.factorize(parts[0].fillna(""))
        days = _in_plain_parts(pd.Series(different)).tolist()
        if len(self._first_days) < DAYS_JUDGED:
            self._first_days |= dict.fromkeys(days[:DAYS_JUDGED])
        self._days.append(("\n".join(days), places.astype(np.int32)))
        return seconds_of_times(parts[1].fillna("0:00"))

    def completed(self, added: list[Floats]) -> list[Floats]:
        """From all that `add` returned."""
        if not self._first_days:
            return added
        first = pd.Series(list(self._first_days)[:DAYS_JUDGED])
        form = min(DAY_FORMS, key=lambda form: _faults(_parsed(first, form)))
        return [
            seconds + _parsed(pd.Series(days[0].split("\n")), form)[days[1]] if days else seconds
            for seconds, days in zip(added, self._days, strict=True)
        ]


def _in_plain_parts(days: pd.Series) -> pd.Series:
    """With spaces between them, and a month's name in three letters."""
    days = days.str.replace(r"([A-Za-z]{3})[A-Za-z]+", r"\1", regex=True)
    days = days.str.replace(r"Q[1-4]", lambda q: f" {MONTH_NUMBERS[q[0].lower()]} ", regex=True)
    return days.str.replace(r"[-/., ]+", " ", regex=True).str.strip()


def _faults(seconds: Floats) -> tuple[float, ...]:
    """Day first or month first? The right way reads more dates, and spaces them more evenly."""
    steps = abs(np.diff(seconds[np.isfinite(seconds)]))
    uneven = (steps > 4 * np.median(steps)).sum() if len(steps) else 0
    return np.isnan(seconds).sum(), uneven, steps.sum()


def _parsed(cells: pd.Series, form: str) -> Floats:
    times = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
    # An epoch in nanoseconds would overflow on any date outside 1678 to 2262.
    return (times - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds().to_numpy(float)

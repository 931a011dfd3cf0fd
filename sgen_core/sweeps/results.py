"""A results.csv read back, and the laws that can be fitted to it."""

import csv
import io
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..analysis.estimate import Estimate
from ..analysis.fits import LineFit, fit_line, log_of
from ..arrays import Floats
from ..errors import RefusalError
from ..models.parameters import PARAMETERS
from .definition import MOST_POINTS, STUDY, require_format
from .measures import MEASURES

DERIVED = ("depth", "barrier")  # functions of the parameters, against which points collapse
MOST_CELLS = 3_000_000
NOT_RESULTS = (*DERIVED, "method")


@dataclass(frozen=True)
class Results:
    study: str
    columns: dict[str, list[str]]  # as text

    @property
    def grid(self) -> list[str]:
        return [name for name in self.columns if name in PARAMETERS]

    @property
    def axes(self) -> list[str]:
        """What a result can be plotted against: those that vary come first."""
        names = [name for name in (*self.grid, *DERIVED) if self._has_numbers(name)]
        return sorted(names, key=lambda name: len(set(self.columns[name])) == 1)

    @property
    def quantities(self) -> list[str]:
        names = [name for name in MEASURES[self.study].columns if name not in NOT_RESULTS]
        return [name for name in names if not name.endswith("_error") and self._has_numbers(name)]

    def numbers(self, name: str) -> Floats:
        """NaN where there is none."""
        cells = self.columns.get(name) or [""] * len(self.columns["link"])
        return np.array(list(map(_number, cells)))

    def _has_numbers(self, name: str) -> bool:
        return bool(np.isfinite(self.numbers(name)).any())


@dataclass(frozen=True)
class Law:
    """A straight line, once x has been bent and y perhaps made its logarithm."""

    title: str
    slope: str  # what the slope is called
    bend: Callable[[Floats], Floats]
    log_y: bool

    def fit(self, x: Floats, y: Floats, errors: Floats) -> LineFit | None:
        """Points that have no errors at all are fitted with equal weights."""
        with np.errstate(all="ignore"):
            usable = np.isfinite(self.bend(x) + (np.log(y) if self.log_y else y))
        x, y, errors = self.bend(x[usable]), y[usable], errors[usable]
        if (errors > 0).any():
            estimates = list(map(Estimate, y, errors))
            return fit_line(x, list(map(log_of, estimates)) if self.log_y else estimates)
        y = np.log(y) if self.log_y else y
        if len(set(x)) < 3:
            return None
        scatter = float(np.std(y - np.polyval(np.polyfit(x, y, 1), x), ddof=2))
        return fit_line(x, [Estimate(value, max(scatter, 1e-15)) for value in y])

    def curve(self, line: LineFit, x: Floats) -> Floats:
        y = line(self.bend(x))
        return np.exp(np.minimum(y, 700)) if self.log_y else y


LAWS = {
    "power": Law("Power law, a xᵇ", "Exponent b", np.log, True),
    "exponential": Law("Exponential, a exp(b x)", "Rate b", np.positive, True),
    "kramers": Law("Kramers, a exp(b x²)", "Coefficient b", np.square, True),
    "line": Law("Line, a + b x", "Slope b", np.positive, False),
}


def read_results(data: bytes) -> Results:
    if max(data.count(b"\n"), data.count(b"\r")) > MOST_POINTS + 1:
        raise RefusalError(f"it has more than {MOST_POINTS:,} rows")
    if data.count(b",") > MOST_CELLS:
        raise RefusalError(f"it has too many rows and columns: over {MOST_CELLS:,} cells")
    try:
        header, *rows = filter(None, csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
        columns = {name: cells for name, *cells in zip(header, *rows, strict=True)}
    except (ValueError, csv.Error) as error:
        raise RefusalError("it is not a table of comma-separated values") from error
    if missing := [name for name in ("format", "study", "link") if not columns.get(name)]:
        raise RefusalError(
            f"it has no {missing[0]} column, so it is not the results.csv of a sweep"
        )
    for found in set(columns["format"]):
        require_format(found, "it")
    if len(set(columns["study"])) > 1:
        raise RefusalError("it mixes different studies")
    return Results(STUDY.check(columns["study"][0]), columns)


def _number(text: str) -> float:
    top, _, bottom = text.partition("/")
    try:
        value = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return math.nan
    return value if abs(value) < 1e100 else math.nan

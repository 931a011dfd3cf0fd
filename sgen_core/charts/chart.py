"""What a chart can hold. All text is plain; a short lower-case tail, as in β_c, is a subscript."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike


class Colour(StrEnum):
    """Mid tones that read on light and dark alike, after Okabe and Ito's colour-blind-safe set."""

    MEASURED = "#2f86e0"
    THEORY = "#e06c00"
    SECOND = "#00a07a"
    THIRD = "#c86aa6"
    FOURTH = "#a89000"
    MUTED = "#858e9c"
    # Greys for a pinned state, each with a trace of the colour that it stands for.
    PAST = "#7b7f87"
    PAST_SECOND = "#4f6b63"
    PAST_THIRD = "#bfa9b7"
    PAST_FOURTH = "#a39e82"

    @classmethod
    def nth(cls, index: int) -> "Colour":
        """For series of equal standing; the colour of theory is never among them."""
        return (cls.MEASURED, cls.SECOND, cls.THIRD, cls.FOURTH, cls.MUTED)[index % 5]


@dataclass(frozen=True)
class Axis:
    title: str
    range: tuple[float, float] | None = None  # by default, that of the data
    log: bool = False


@dataclass(frozen=True)
class Series:
    """A trace with a name is listed in the legend."""

    x: ArrayLike
    y: ArrayLike
    name: str = ""
    colour: Colour = Colour.MEASURED


@dataclass(frozen=True)
class Curve(Series):
    """NaN breaks the line."""

    _: KW_ONLY
    dashed: bool = False
    width: float = 1.6
    family: str = ""  # the one entry in the legend of several curves, which keep their own names


@dataclass(frozen=True)
class Points(Series):
    _: KW_ONLY
    error: ArrayLike | None = None
    joined: bool = False
    hollow: bool = False
    faint: bool = False  # as small as a cloud's dots
    links: Sequence[str] | None = None  # for each point, the link that a click opens in Explore

    @property
    def places(self) -> list[float]:
        return np.ravel(self.x).tolist()


@dataclass(frozen=True)
class Cloud(Series):
    """Thousands of small dots."""

    _: KW_ONLY
    z: ArrayLike | None = None


@dataclass(frozen=True)
class Bars(Series):
    """A histogram: `x` has the edges, one more than the heights in `y`."""


@dataclass(frozen=True)
class Image:
    """z[row, column] at (x[column], y[row]); NaN is left blank."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    name: str
    _: KW_ONLY
    range: tuple[float, float] | None = None
    diverging: bool = False  # about zero
    contours: bool = False
    links: Sequence[Sequence[str]] | None = None


@dataclass(frozen=True)
class Mark:
    """A dashed line across the chart at one x, or at one y."""

    at: float
    name: str = ""
    colour: Colour = Colour.THEORY
    _: KW_ONLY
    horizontal: bool = False


@dataclass(frozen=True)
class Band:
    """A shaded range of x."""

    low: float
    high: float
    name: str = ""
    colour: Colour = Colour.MUTED


Trace = Curve | Points | Cloud | Bars | Image | Mark | Band


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    traces: Sequence[Trace]
    _: KW_ONLY
    z: Axis | None = None  # makes it a 3D view of its clouds
    square: bool = False
    size: float = 1  # its share of the room among the charts it is shown with

    @property
    def point_count(self) -> int:
        return sum(np.size(trace.y) for trace in self.traces if isinstance(trace, Series))

    def relinked(self, changed: Callable[[str], str]) -> "Chart":
        """With every link that a click would open passed through a function."""

        def linked(trace: Trace) -> Trace:
            if isinstance(trace, Points) and trace.links:
                return replace(trace, links=list(map(changed, trace.links)))
            if isinstance(trace, Image) and trace.links:
                return replace(trace, links=[list(map(changed, row)) for row in trace.links])
            return trace

        return replace(self, traces=list(map(linked, self.traces)))

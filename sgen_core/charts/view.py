"""A result as it is shown: charts, a table of numbers under them, and a note."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .chart import Chart
from .figure import markup, to_figure

NOTHING, NO_PREDICTION = "–", "no prediction"


class Row(NamedTuple):
    """A row of the table under the charts."""

    label: str
    measured: str
    predicted: str = NOTHING


class Offer(NamedTuple):
    """A button that opens this link in Explore."""

    label: str
    link: str


@dataclass(frozen=True)
class View:
    charts: Sequence[Chart] = ()
    readings: Sequence[Sequence[str]] = ()  # a label, and a cell for each of the columns
    note: str = ""  # alone, it takes the place of the charts
    offer: Offer | None = None
    progress: float = 1.0  # below 1, the browser asks again
    arrangement: Literal["lead", "row"] = "lead"  # the first chart above the rest, or all abreast
    columns: Sequence[str] = ("Measured", "Predicted")
    caption: str = ""  # the parameters, for an exported picture
    script: str = ""  # Python for the same numbers
    plain_note: str = ""  # stands for the note while answers are hidden, so gives no result away
    hint: str = ""  # a sentence under the title that fits this state
    quantities: Sequence[str] = ()  # what a scan calls each of the first readings, or ""
    # Each measured value and its error, unrounded and by name, for the lab book.
    numbers: Mapping[str, tuple[float | None, float | None]] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # its own exports, by their endings

    @property
    def table(self) -> list[Sequence[str]]:
        """The heads, and then the rows."""
        return [("", *self.columns), *self.readings]

    def in_words(self) -> list[str]:
        """A line for each row, and then the note."""
        lines = []
        for label, first, *others in self.readings:
            named = zip(self.columns[1:], others, strict=False)
            said = [
                f"{head.lower()} {cell}"
                for head, cell in named
                if cell not in ("", NOTHING, NO_PREDICTION)
            ]
            lines.append(f"{label}: {first}" + (f" ({'; '.join(said)})" if said else ""))
        return lines + self.note.splitlines()

    def to_json(self, sketch: bool = False) -> dict[str, Any]:
        """The browser shows text as HTML, so all of it passes through `markup`."""
        return {
            "figures": [to_figure(chart, sketch) for chart in self.charts],
            "table": [list(map(markup, row)) for row in self.table],
            "note": markup(self.note),
            "offer": self.offer and {"label": markup(self.offer.label), "link": self.offer.link},
            "progress": self.progress,
            "arrangement": self.arrangement,
            "caption": self.caption,
            "hint": markup(self.hint),
            "quantities": list(self.quantities),
            "files": [ending for ending, text in self.files.items() if text],
        }

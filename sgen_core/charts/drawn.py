"""What every result can do once it has described its view: print itself, and draw itself."""

from abc import ABC, abstractmethod
from typing import Any

from .figure import markup
from .view import View

LONGEST_REPR = 12  # lines


class Drawn(ABC):
    """A result that describes its charts and numbers once, for the page, notebooks and papers."""

    def __init_subclass__(cls) -> None:
        # A dataclass writes a repr of all its arrays, unless the class has one of its own.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    @abstractmethod
    def view(self) -> View:
        """The charts, the table and the note, as plain data."""

    def plot(self, ax: Any = None) -> Any:
        """The page's charts as one Plotly figure; or drawn on Matplotlib axes, which are returned.

        One `ax` gets the main chart. A list of axes gets a chart each, in the page's order.
        """
        if ax is None:
            from .on_plotly import whole_figure

            return whole_figure(self.view())
        from .on_matplotlib import draw

        return draw(self.view(), ax)

    def __repr__(self) -> str:
        lines = self.view().in_words()
        shown = lines if len(lines) <= LONGEST_REPR else [*lines[: LONGEST_REPR - 1], "…"]
        return "\n  ".join([type(self).__name__, *shown])

    def _ipython_display_(self) -> None:
        from IPython import get_ipython
        from IPython.display import display

        from .on_plotly import whole_figure

        view = self.view()
        # In a terminal, Plotly would open a browser for every result.
        if view.charts and hasattr(get_ipython(), "kernel"):
            display(whole_figure(view))
        display({"text/html": as_html(view), "text/plain": repr(self)}, raw=True)


def as_html(view: View) -> str:
    """The table and the note."""
    notes = "".join(f"<p>{markup(line)}</p>" for line in view.note.splitlines())
    if not view.readings:
        return notes
    head, *body = ([markup(cell) for cell in row] for row in view.table)
    rows = [_cells("th", head), *(_cells("th", row[:1]) + _cells("td", row[1:]) for row in body)]
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>{notes}"


def _cells(tag: str, cells: list[str]) -> str:
    return "".join(f"<{tag}>{cell}</{tag}>" for cell in cells)

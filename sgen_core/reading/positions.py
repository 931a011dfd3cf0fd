"""Rows that lack a cell, where only spaces part the cells and so nothing marks its place."""

import re
from collections.abc import Sequence

import numpy as np

from .dialect import Dialect, Kind

CELL = re.compile(r"\S+")


class Ruler:
    """Puts a short row's cells under their columns if those are aligned, or makes it a gap."""

    def __init__(self, lines: Sequence[str], kinds: Sequence[Kind], width: int, dialect: Dialect):
        self._dialect, self._kinds, self._width = dialect, kinds, width
        self.unplaced = 0  # rows that were made gaps
        spans = [[cell.span() for cell in CELL.finditer(line)] for line in lines]
        full = np.array([row for row in spans if len(row) == width]).reshape(-1, width, 2)
        is_shared = (full == full[:1]).all(axis=0)
        self._columns: dict[tuple[int, int], int] = {}  # by a side, left or right, and its place
        if len(full) and is_shared.any(axis=1).all():
            self._columns = {(side, full[0, k, side]): k for k, side in np.argwhere(is_shared)}

    def filled(self, data: bytes) -> bytes:
        codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
        is_blank = codes <= ord(" ")
        starts = np.flatnonzero(is_blank[:-1] & ~is_blank[1:])
        counts = np.diff(np.searchsorted(starts, np.flatnonzero(codes == ord("\n"))))
        short = np.flatnonzero((counts > 0) & (counts < self._width))
        if not len(short):
            return data
        lines = data.split(b"\n")
        for row in short.tolist():
            lines[row] = self._placed(lines[row].decode()).encode()
        return b"\n".join(lines)

    def _placed(self, line: str) -> str:
        cells = list(CELL.finditer(line))
        placed = {
            self._columns.get((1, cell.end()), self._columns.get((0, cell.start()))): cell[0]
            for cell in cells
        }
        if None not in placed and len(placed) == len(cells):
            return " ".join(placed.get(k, "NaN") for k in range(self._width))
        kinds = [self._dialect.kind(cell[0][:99]) for cell in cells[: len(self._kinds)]]
        lacks_only_words = len(cells) < len(self._kinds) and all(
            kind == Kind.WORD for kind in self._kinds[len(cells) :]
        )
        if Kind.NUMBER not in kinds or (lacks_only_words and kinds[-1] == Kind.NUMBER):
            return line
        self.unplaced += 1
        return "NaN"

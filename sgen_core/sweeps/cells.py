"""A table's cells, kept compactly. As separate strings they take seven times their file's size."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

CELLS_AT_A_TIME = 50_000


class Cells(Sequence[str]):
    """One column, as a single text and the places where its cells end."""

    def __init__(self, text: str, edges: Sequence[int]) -> None:
        self._text, self._edges = text, edges

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __getitem__(self, row: Any) -> Any:
        chosen = range(len(self))[row]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        return self._text[self._edges[chosen] : self._edges[chosen + 1]]

    def __iter__(self) -> Iterator[str]:
        return (self._text[begin:end] for begin, end in pairwise(self._edges))


def in_columns(rows: Iterator[list[str]], width: int) -> list[Cells]:
    """Raises ValueError if any row has another width."""
    texts: list[list[str]] = [[] for _ in range(width)]
    lengths = [array("I", [0]) for _ in range(width)]
    while batch := list(islice(rows, 1 + CELLS_AT_A_TIME // width)):
        for text, sizes, cells in zip(texts, lengths, zip(*batch, strict=True), strict=True):
            text.append("".join(cells))
            sizes.extend(map(len, cells))
    return [
        Cells("".join(text), array("I", accumulate(sizes)))
        for text, sizes in zip(texts, lengths, strict=True)
    ]

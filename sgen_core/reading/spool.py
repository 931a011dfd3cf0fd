"""A list of arrays that moves to a temporary file when it grows large."""

import tempfile
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

MOST_IN_MEMORY = 48 * 2**20  # bytes: more than the longest column


class _Place(NamedTuple):
    offset: int
    dtype: np.dtype
    length: int


class Spool(Sequence[np.ndarray]):
    """Of a table that is four times its file's size, only the columns in use take up memory."""

    def __init__(self, arrays: Iterable[np.ndarray] = ()) -> None:
        self.nbytes = 0
        self._items: list[np.ndarray | _Place] = []
        self._file: Any = None
        for array in arrays:
            self.append(array)

    def append(self, array: np.ndarray) -> None:
        self.nbytes += array.nbytes
        if self.nbytes > MOST_IN_MEMORY:
            self.move_to_disk()
        self._items.append(self._stored(array))

    def move_to_disk(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            self._items = [self._stored(np.asarray(array)) for array in self._items]

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, k: Any) -> Any:
        if isinstance(k, slice):
            return [self[each] for each in range(len(self))[k]]
        item = self._items[k]
        if isinstance(item, np.ndarray):
            return item
        return np.asarray(np.memmap(self._file, item.dtype, "c", item.offset, item.length))

    def _stored(self, array: np.ndarray) -> np.ndarray | _Place:
        if self._file is None or not array.size:
            return array
        place = _Place(self._file.seek(0, 2), array.dtype, len(array))
        self._file.write(np.ascontiguousarray(array).view(np.uint8).data)
        self._file.flush()
        return place

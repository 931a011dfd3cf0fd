"""Whether writing the results anew would lose anything that a user has put in them."""

import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..errors import RefusalError
from ..files import replacing
from .results import read_cells
from .samples import SAMPLES

Cell = tuple[str, str]  # its row's point, and its text
SAMPLES_FILE = re.compile(rf"{SAMPLES}/[0-9a-f]{{16}}\.csv")  # renamed since version 0.1


def checksums(data: bytes) -> dict[str, str]:
    """One for each column. Sorting the rows, or spelling a number otherwise, changes none."""
    return {name: _checksum(cells) for name, cells in _columns(data)}


def is_any_lost(old: bytes, new: bytes, written: Mapping[str, str]) -> bool:
    """`written` has the checksums of the columns that the last run wrote itself."""
    kept = dict(_columns(new))
    try:
        return any(
            cells - kept.get(name, set()) and _checksum(cells) != written.get(name)
            for name, cells in _columns(old)
        )
    except RefusalError:
        return True


def set_aside(path: Path) -> Path:
    names = (path.with_suffix(f".earlier-{number}.csv") for number in count(1))
    kept = next(name for name in names if not name.exists())
    with replacing(kept) as file:
        file.write(path.read_bytes())
    return kept


def _columns(data: bytes) -> Iterator[tuple[str, set[Cell]]]:
    columns = read_cells(data)
    named = dict(columns)
    for name, cells in columns:
        links, files = (named.get(key, [""] * len(cells)) for key in ("link", "samples"))
        yield (
            name,
            {
                (link or file, _plain(cell))
                for link, file, cell in zip(links, files, cells, strict=True)
                if cell and not SAMPLES_FILE.fullmatch(cell)
            },
        )


def _plain(cell: str) -> str:
    with suppress(ValueError):
        return f"{float(cell.replace(',', '.')):.12g}"
    return cell


def _checksum(cells: set[Cell]) -> str:
    return f"{zlib.crc32(ascii(sorted(cells)).encode()):08x}"

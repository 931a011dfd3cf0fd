"""Files as tables: text, Excel workbooks, NumPy arrays and sound, within limits of size."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

import numpy as np

from ..analysis.limits import (
    MAX_CELLS,
    MAX_UNPACKED_BYTES,
    check_columns,
    check_samples,
    check_size,
)
from ..errors import RefusalError
from ..stopping import stop_point
from .delimited import read_text
from .encoding import decoded
from .options import Options
from .spool import Spool
from .table import Table

Reporter = Callable[[float], object]  # is told the share of the work that is done

AUTOMATIC = Options()
ARCHIVE = b"PK\x03\x04"
PICTURE_OR_DOCUMENT = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|P[1-6]\n|%PDF|%!PS|{\\rtf|\s*<(?i:\?xml|svg|html|!doctype)"
)
DAMAGED_ARCHIVE = "the file is damaged, or an archive other than .xlsx or .npz"
KINDS = "text, .xlsx, .npy, .npz or .wav"


def read_table(
    data: bytes, options: Options = AUTOMATIC, progress: Reporter | None = None
) -> Table:
    """The kind of file is told by its first bytes, whatever its name."""
    check_size(len(data))
    if not data:
        raise RefusalError("the file is empty")
    if data.startswith(np.lib.format.MAGIC_PREFIX):
        return _from_array(_load(io.BytesIO(data)))
    if data.startswith(ARCHIVE):
        return _from_archive(data, options, progress)
    if data[8:12] == b"WAVE":
        return _from_sound(data)
    if PICTURE_OR_DOCUMENT.match(data):
        raise RefusalError("the file is a picture or a document, and not a table of numbers")
    file = io.BytesIO(data)
    del data  # so that the bytes and the text are each let go as soon as they have served
    return read_text(_as_text(file), options)


def memory_to_read(data: bytes) -> int:
    """Roughly the most bytes that `read_table` will hold."""
    if data.startswith(ARCHIVE):
        with suppress(Exception):  # a damaged one is refused before it takes any
            return len(data) + 3 * _unpacked_size(zipfile.ZipFile(io.BytesIO(data))) // 2
    return 11 * len(data) // 2


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(part.file_size for part in archive.infolist())


def _as_text(file: io.BytesIO) -> str:
    with file:
        text = decoded(file.getvalue())
    if len(re.findall("[\x01-\x08]", text[:9999])) > len(text[:9999]) / 100:
        raise RefusalError(f"the file is not {KINDS}")
    return text


def _load(file: IO[bytes]) -> np.ndarray:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except Exception as error:  # a bad header raises errors of many kinds
        raise RefusalError("the array is damaged, or holds objects and not numbers") from error


def _from_archive(data: bytes, options: Options, progress: Reporter | None) -> Table:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if _unpacked_size(archive) > MAX_UNPACKED_BYTES:
            raise OverflowError
        names = archive.namelist()
        is_npz = all(name.endswith(".npy") for name in names)
        sheet, notes = ("", ()) if is_npz else _longest_sheet(data, progress)
    except OverflowError:
        limit = f"{MAX_UNPACKED_BYTES // 10**6} MB or {MAX_CELLS // 4:,} cells"
        raise RefusalError(f"the file unpacks to more than {limit}; save it as CSV") from None
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise RefusalError(DAMAGED_ARCHIVE) from error
    if is_npz:
        return _from_arrays(_arrays_in(archive))
    table = read_text(sheet, replace(options, separator="\t"))
    return replace(table, notes=(*notes, *table.notes))


def _arrays_in(archive: zipfile.ZipFile) -> Iterator[tuple[str, np.ndarray]]:
    """Unpacked one at a time."""
    for name in dict.fromkeys(archive.namelist()):
        try:
            file = archive.open(name)
        except Exception as error:  # as with any damaged header
            raise RefusalError(DAMAGED_ARCHIVE) from error
        yield name.removesuffix(".npy"), _load(file)


def _from_arrays(arrays: Iterable[tuple[str, np.ndarray]]) -> Table:
    """Side by side, under their names. Single numbers and text are settings, and are left out."""
    names, columns = [], Spool()
    for name, array in arrays:
        if array.size > 1 and array.dtype.kind in "iufV":
            titles, found = _columns_of(array)
            several = len(titles) > 1
            names += [f"{name} {own or k}" if several else name for k, own in enumerate(titles, 1)]
            check_columns(len(names))
            for column in found:
                columns.append(column)
    if not names:
        raise RefusalError("the archive holds no array of real numbers")
    return Table(names, columns)


def _from_sound(data: bytes) -> Table:
    """A column for each channel, in the numbers that the file stores."""
    from scipy.io import wavfile

    try:
        rate, samples = wavfile.read(io.BytesIO(data))
    except Exception as error:  # as with any damaged header
        raise RefusalError("the .wav file is damaged, or compressed") from error
    return replace(_from_array(samples), rate=rate or None)


def _from_array(array: np.ndarray) -> Table:
    names, columns = _columns_of(array)
    return Table(names, Spool(columns))


def _columns_of(array: np.ndarray) -> tuple[list[str], list[np.ndarray]]:
    """A vector, records, or a matrix whose longer side is time."""
    array = np.atleast_1d(array.squeeze())
    if array.ndim > (1 if array.dtype.names else 2):
        raise RefusalError(f"the array must be a vector or a table, not of shape {array.shape}")
    if not array.size:
        raise RefusalError("the array is empty")
    check_samples(max(array.shape))
    if array.dtype.names:
        names = list(array.dtype.names)
        columns = [array[name] for name in names]
    else:
        columns = list(np.atleast_2d(array if len(array) < max(array.shape) else array.T))
        names = [""] * len(columns)
    check_columns(len(columns))
    if any(column.dtype.kind not in "iuf" or column.ndim != 1 for column in columns):
        raise RefusalError(
            f"the array holds values of type {array.dtype}, which are not real numbers"
        )
    return names, columns


def _longest_sheet(data: bytes, progress: Reporter | None) -> tuple[str, tuple[str, ...]]:
    """As tab-separated text, with a note if another holds figures too."""
    from openpyxl import load_workbook

    cells, texts = 0, {}
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        writer, rows = csv.writer(text := io.StringIO(), delimiter="\t"), sheet.max_row or 1
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True)):
            cells += max(1, len(row))
            if cells > MAX_CELLS // 4 or text.tell() > MAX_UNPACKED_BYTES // 2:
                raise OverflowError
            writer.writerow(map(_on_one_line, row))
            stop_point()
            if progress and not number % 5000:
                progress(min(1, number / rows))
        texts[sheet.title] = text.getvalue()
    title = max(texts, key=lambda one: texts[one].count("\n"))
    longest = texts.pop(title)
    note = f"The longest sheet, {title[:40]!r}, was read. For another, save it as its own file."
    return longest, (note,) * any(re.search(r"\d", other) for other in texts.values())


def _on_one_line(cell: Any) -> Any:
    return " ".join(cell.split()) if isinstance(cell, str) else cell

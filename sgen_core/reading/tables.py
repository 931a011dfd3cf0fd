"""Files as tables: text, Excel workbooks and NumPy arrays, within limits of size."""

import csv
import io
import warnings
import zipfile

import numpy as np
from charset_normalizer import from_bytes

from ..analysis.limits import (
    MAX_CELLS,
    MAX_UNPACKED_BYTES,
    check_columns,
    check_samples,
    check_size,
)
from ..errors import RefusalError
from .delimited import Reporter, Table, read_text

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]  # those that spreadsheets write


def read_table(data: bytes, progress: Reporter = lambda share: None) -> Table:
    """The kind of file is told by its first bytes, whatever its name."""
    check_size(len(data))
    if data.startswith(np.lib.format.MAGIC_PREFIX):
        return _from_npy(data)
    if data.startswith(b"PK\x03\x04"):
        return read_text(_sheet_as_text(data, progress), lambda share: None)
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None or "\0" in (text := str(match)):
        raise RefusalError("the file is not text, an .xlsx workbook or a .npy array")
    return read_text(text, progress)


def _from_npy(data: bytes) -> Table:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a bad header raises errors of many kinds
        raise RefusalError("the .npy file is damaged, or holds objects and not numbers") from error
    return _from_array(array)


def _from_array(array: np.ndarray) -> Table:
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
    return Table(names, columns)


def _sheet_as_text(data: bytes, progress: Reporter) -> str:
    """The longest sheet, as tab-separated text."""
    from openpyxl import load_workbook

    cells = 0
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise OverflowError
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        most = ""
        for sheet in sheets:
            writer, rows = csv.writer(text := io.StringIO(), delimiter="\t"), sheet.max_row or 1
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(values_only=True)):
                if (cells := cells + max(1, len(row))) > MAX_CELLS // 4:
                    raise OverflowError
                if text.tell() > MAX_UNPACKED_BYTES // 2:
                    raise OverflowError
                writer.writerow(" ".join(c.split()) if isinstance(c, str) else c for c in row)
                if not number % 5000:
                    progress(min(1, number / rows))
            most = max(most, text.getvalue(), key=lambda one: one.count("\n"))
    except OverflowError:
        limit = f"{MAX_UNPACKED_BYTES // 10**6} MB or {MAX_CELLS // 4:,} cells"
        raise RefusalError(f"the workbook unpacks to more than {limit}; save it as CSV") from None
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise RefusalError(
            "the file is a damaged workbook, or an archive that is not .xlsx"
        ) from error
    return most

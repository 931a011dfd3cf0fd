"""A point's file of samples: a row a trial, each with a checksum of its point and its values.

So a row that was edited, moved or taken from another point's file is known, and is not used.
"""

import csv
import hashlib
import io
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..files import replacing
from ..measures.kinds import Samples

SAMPLES = "samples"

Trial = tuple[tuple[float, ...], str]  # its numbers, and its reason


def file_name(identity: str) -> str:
    return f"{SAMPLES}/{hashlib.sha256(identity.encode()).hexdigest()[:16]}.csv"


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def whole_rows(data: bytes) -> Iterator[list[str]]:
    """Without blank lines, and without what a kill or a power cut left of the last write."""
    written = data.partition(b"\0")[0]
    lines = written[: written.rfind(b"\n") + 1].decode("utf-8-sig", "replace").splitlines()
    return (next(csv.reader([line[:100_000]])) for line in lines if line.strip())


def as_samples(trials: dict[int, Trial], columns: int) -> Samples:
    """In the order of the trials' numbers."""
    rows = [trials[number] for number in sorted(trials)]
    numbers = np.array([numbers for numbers, _ in rows], float).reshape(len(rows), columns)
    return Samples(numbers, [reason for _, reason in rows])


@dataclass(frozen=True)
class SampleFile:
    path: Path
    columns: tuple[str, ...]

    @property
    def header(self) -> list[str]:
        return ["trial", *self.columns, "reason", "check"]

    def read(self) -> tuple[dict[int, Trial], int]:
        """The trials that are sound, and how many rows are not."""
        rows = whole_rows(self.path.read_bytes() if self.path.exists() else b"")
        trials, faults = {}, 0
        for row in rows:
            if found := self._parsed(row):
                trials[found[0]] = found[1]
            elif row != self.header:
                faults += 1
        return trials, faults

    def is_tidy(self) -> bool:
        """Whether new rows can simply follow."""
        data = self.path.read_bytes() if self.path.exists() else b"\n"
        return data.endswith(b"\n") and b"\0" not in data

    def rewrite(self, trials: dict[int, Trial]) -> None:
        with replacing(self.path) as file:
            file.write(csv_bytes([self.header, *(self._row(*item) for item in trials.items())]))

    def append(self, trials: range, samples: Samples) -> None:
        reasons = [" ".join(reason.split()) for reason in samples.reasons] or [""] * len(trials)
        found = zip(trials, map(tuple, samples.numbers.tolist()), reasons, strict=True)
        rows = [self._row(trial, (numbers, reason)) for trial, numbers, reason in found]
        with self.path.open("ab") as file:
            file.write(csv_bytes(rows if file.tell() else [self.header, *rows]))
            file.flush()
            os.fsync(file.fileno())

    def _row(self, number: int, trial: Trial) -> list[str]:
        numbers, reason = trial
        cells = [str(number), *(repr(value).removesuffix(".0") for value in numbers), reason]
        return [*cells, f"c{zlib.crc32(','.join([self.path.stem, *cells]).encode()):08x}"]

    def _parsed(self, row: list[str]) -> tuple[int, Trial] | None:
        """The checksum is of the values, so another spelling of the same number is harmless."""
        if len(row) != len(self.header):
            return None
        try:
            found = int(row[0]), (tuple(float(cell or "nan") for cell in row[1:-2]), row[-2])
        except ValueError:
            return None
        return found if self._row(*found)[-1] == row[-1] else None


def unchecked_trials(path: Path, columns: tuple[str, ...]) -> dict[int, Trial] | None:
    """Those in a file from version 0.1, which has no checksums; None if it cannot be right."""
    header, *rows = list(whole_rows(path.read_bytes())) or [["trial", *columns]]
    try:
        table = np.array(rows, float).reshape(len(rows), 1 + len(columns))
    except ValueError:
        return None
    by_name = dict(zip(("trial", *columns), table.T, strict=True))
    counts = [by_name[name] for name in ("trial", "time", "censored", "steps") if name in by_name]
    sizes = [values for name, values in by_name.items() if not name.startswith("phase_")]
    is_sound = (
        header == list(by_name)
        and np.isfinite(table).all()
        and all((values >= 0).all() for values in sizes)
        and all((values == values.round()).all() for values in counts)
        and np.all(by_name.get("censored", 0) <= 1)
        and len(set(by_name["trial"])) == len(rows)
    )
    return {int(row[0]): (tuple(row[1:]), "") for row in table.tolist()} if is_sound else None

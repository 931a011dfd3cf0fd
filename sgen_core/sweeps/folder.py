"""A sweep's folder. Samples are only ever appended, and the other files are replaced whole."""

import csv
import hashlib
import io
import json
import math
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import RefusalError
from ..files import replacing
from ..version import VERSION
from .definition import FORMAT, Definition, Point, require_format
from .measures import MEASURES

RECORD, RESULTS, SAMPLES, LOCK = "record.json", "results.csv", "samples", ".lock"


@dataclass(frozen=True)
class Folder:
    path: Path
    definition: Definition

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The system drops the lock with its process, so a killed run leaves none behind."""
        from filelock import FileLock, Timeout

        self.versions()  # a folder that is refused is left without a trace
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / LOCK).acquire(blocking=False)
        except Timeout:
            raise RefusalError(f"another sweep is writing to {self.path}") from None
        with held:
            if others := [version for version in self.versions() if version != VERSION]:
                warnings.warn(f"{self.path} has samples from version {others[-1]}", stacklevel=2)
            self._write_record(complete=False)
            (self.path / SAMPLES).mkdir(exist_ok=True)
            yield

    def versions(self) -> list[str]:
        """Of the product, that have written here. A folder that holds other work is refused."""
        if not (self.path / RECORD).exists():
            if taken := [name for name in (RESULTS, SAMPLES) if (self.path / name).exists()]:
                raise RefusalError(
                    f"{self.path} has {taken[0]} but no {RECORD}; choose another folder"
                )
            return []
        try:
            record = json.loads((self.path / RECORD).read_bytes())
            require_format(record["format"], str(self.path))
            versions = list(record["versions"])
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
            raise RefusalError(f"{self.path / RECORD} is not the record of a sweep") from error
        for key, value in self.definition.identity.items():
            if record.get(key) != value:
                theirs = f"its {key} is {record.get(key)}, not {value}"
                raise RefusalError(f"{self.path} holds a different study: {theirs}")
        return versions

    def samples_name(self, point: Point) -> str:
        digest = hashlib.sha256(f"{point.link} {','.join(point.job.columns)}".encode())
        return f"{SAMPLES}/{digest.hexdigest()[:16]}.csv"

    def samples(self, point: Point) -> tuple[np.ndarray, Floats]:
        """The numbers of the study's trials that are done, in order, and their rows."""
        path, columns = self.path / self.samples_name(point), 1 + len(point.job.columns)
        lines = _whole_lines(path.read_bytes()).splitlines()[1:] if path.exists() else []
        try:
            rows = np.loadtxt(lines, delimiter=",") if lines else np.empty(0)
            rows = rows.reshape(len(lines), columns)
        except ValueError as error:
            raise RefusalError(
                f"{path} is damaged; delete it to compute its point again"
            ) from error
        trials, first = np.unique(rows[:, 0].astype(np.int64), return_index=True)
        wanted = trials < self.definition.trials
        return trials[wanted], rows[first[wanted], 1:]

    def mend(self, point: Point) -> None:
        """Drop what a kill, a full disk or a power cut left of the last write."""
        if (path := self.path / self.samples_name(point)).exists():
            data = path.read_bytes()
            if (whole := len(_whole_lines(data))) < len(data):
                os.truncate(path, whole)

    def append(self, point: Point, trials: range, rows: Floats) -> None:
        lines = [[trial, *row] for trial, row in zip(trials, rows.tolist(), strict=True)]
        with (self.path / self.samples_name(point)).open("ab") as file:
            header = [] if file.tell() else [["trial", *point.job.columns]]
            file.write(
                "".join(",".join(map(_exact, line)) + "\n" for line in header + lines).encode()
            )
            file.flush()
            os.fsync(file.fileno())

    def finish(self, points: Iterable[Point]) -> None:
        study = self.definition
        columns = [*study.grid, *MEASURES[study.study].columns]
        columns += ["trials", "note", "link", "samples", "study", "format"]
        with replacing(self.path / RESULTS) as file:
            file.write(_line(columns))
            for point in points:
                row = point.place | point.job.reduce(self.samples(point)[1])
                row |= {"trials": study.trials, "link": point.link, "study": study.study}
                row |= {"samples": self.samples_name(point), "format": FORMAT}
                file.write(_line([_rounded(row.get(column)) for column in columns]))
        self._write_record(complete=True)

    def _write_record(self, complete: bool) -> None:
        study = self.definition
        record = {"format": FORMAT, "versions": list(dict.fromkeys([*self.versions(), VERSION]))}
        record |= study.identity | {
            "trials": study.trials,
            "grid": study.grid,
            "complete": complete,
        }
        with replacing(self.path / RECORD) as file:
            file.write(json.dumps(record, indent=2).encode() + b"\n")


def _whole_lines(data: bytes) -> bytes:
    written = data.partition(b"\0")[0]
    return written[: written.rfind(b"\n") + 1]


def _exact(value: Any) -> str:
    return str(value).removesuffix(".0")


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.10g}" if math.isfinite(value) else None
    return value


def _line(cells: list[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue().encode()

"""A sweep's folder: its record, its samples and its results."""

import errno
import json
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..errors import RefusalError
from ..files import replacing
from ..measures import Reading
from ..models.parameters import PARAMETERS
from ..scans.result import cells
from ..version import VERSION
from .additions import checksums, is_any_lost, set_aside
from .definition import FORMAT, Definition, SweepPoint, identity_of, require_format
from .results import read_columns
from .samples import SAMPLES, SampleFile, Trial, as_samples, csv_bytes, file_name, unchecked_trials

RECORD, RESULTS, LOCK = "record.json", "results.csv", ".lock"
NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@dataclass(frozen=True)
class Folder:
    path: Path
    definition: Definition

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self.versions()  # a folder that is refused is left without a trace
        self.path.mkdir(parents=True, exist_ok=True)
        with self._locked():
            for objection in self.definition.objections:
                warnings.warn(f"{objection}. This folder goes on as it was begun", stacklevel=2)
            if others := [version for version in self.versions() if version != VERSION]:
                warnings.warn(f"{self.path} has samples from version {others[-1]}", stacklevel=2)
            self._write_record(self._written(), complete=False)
            (self.path / SAMPLES).mkdir(exist_ok=True)
            yield

    def _locked(self) -> AbstractContextManager[Any]:
        """The system drops this lock with its process. One made of a file would outlive a kill."""
        from filelock import FileLock, Timeout

        try:
            return FileLock(self.path / LOCK, fallback_to_soft=False).acquire(blocking=False)
        except Timeout:
            raise RefusalError(f"another sweep is writing to {self.path}") from None
        except (OSError, NotImplementedError) as error:
            if getattr(error, "errno", errno.ENOSYS) not in NO_LOCKS:
                raise
        message = f"the file system of {self.path} has no locks, so run only one sweep into it"
        warnings.warn(message, stacklevel=2)
        return nullcontext()

    def versions(self) -> list[str]:
        """Of the product, that have written here. A folder that holds other work is refused."""
        study = self.definition
        if not (self.path / RECORD).exists():
            if study.objections:
                raise RefusalError(study.objections[0])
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
        recorded = study.measure.checked({}) | record  # an option that it lacks was at its default
        for key, value in study.identity.items():
            if recorded.get(key) != value:
                theirs = f"its {key} is {recorded.get(key)}, not {value}"
                raise RefusalError(f"{self.path} holds a different study: {theirs}")
        return versions

    def file_of(self, point: SweepPoint) -> SampleFile:
        """Each method has its own, so that a point is never an average over two."""
        name = file_name(f"{_described(point)} method {self.definition.measure.method}")
        return SampleFile(self.path / name, point.job.columns)

    def finished(self, point: SweepPoint, mend: bool = False) -> dict[int, Trial]:
        """The study's trials that are done and sound. With `mend`, the rest leave the file."""
        file = self.file_of(point)
        trials, faults = file.read() if file.path.exists() else self._from_first_release(point)
        if mend and faults:
            where = point.place or point.link
            fault = f"samples of {where} were damaged or edited, and are computed again"
            if file.path.exists():
                fault += f". The file is kept as {set_aside(file.path)}"
            warnings.warn(f"in {self.path}, {fault}", stacklevel=2)
        if mend and (faults or not file.is_tidy() or (trials and not file.path.exists())):
            file.rewrite(trials)
        return {
            number: one for number, one in trials.items() if 0 <= number < self.definition.trials
        }

    def _from_first_release(self, point: SweepPoint) -> tuple[dict[int, Trial], int]:
        """With no checksums, they must be plausible, and give the result that was stored."""
        path = self.path / file_name(_described(point))
        if self.definition.measure.method != 1 or not path.exists():
            return {}, 0
        trials = unchecked_trials(path, point.job.columns)
        if trials is None or self._contradicts_results(point, trials):
            return {}, 1
        return trials, 0

    def _contradicts_results(self, point: SweepPoint, trials: dict[int, Trial]) -> bool:
        row = self._earlier_rows.get(point.link, {})
        try:
            used, stored = int(row["trials"]), float(row[self._value_column].replace(",", "."))
        except (KeyError, ValueError):
            return False
        if not all(number in trials for number in range(used)):
            return False
        value = self._reading(point, {number: trials[number] for number in range(used)}).value
        return value is not None and not math.isclose(value, stored, rel_tol=1e-6)

    def _reading(self, point: SweepPoint, trials: dict[int, Trial]) -> Reading:
        return point.job.reduce(as_samples(trials, len(point.job.columns)))

    @property
    def _value_column(self) -> str:
        return self.definition.measure.column or self.definition.measure.name

    @cached_property
    def _earlier_columns(self) -> dict[str, Sequence[str]]:
        """Of the results that are here now, if they are still a table."""
        try:
            return read_columns((self.path / RESULTS).read_bytes())
        except (FileNotFoundError, RefusalError):
            return {}

    @cached_property
    def _earlier_rows(self) -> dict[str, dict[str, str]]:
        columns = self._earlier_columns
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return {row.get("link") or row.get("samples", ""): row for row in rows}

    def finish(self, points: Iterable[SweepPoint]) -> None:
        """Write the results, with any columns that the user has added to the earlier ones."""
        rows = [self._row(point) for point in points]
        own = list(rows[0])
        # An earlier grid's keys stand before the results, and are not the user's.
        before = takewhile(lambda name: not name.endswith("_error"), self._earlier_columns)
        ours = {*own, *filter(PARAMETERS.__contains__, before)}
        added = [name for name in self._earlier_columns if name not in ours]
        for row in rows:
            earlier = self._earlier_rows.get(row["link"] or row["samples"], {})
            row |= {name: earlier.get(name) for name in added}
        data = csv_bytes([list(rows[0]), *(list(map(_rounded, row.values())) for row in rows)])
        path = self.path / RESULTS
        if path.exists() and is_any_lost(path.read_bytes(), data, self._written()):
            change = f"cells of {RESULTS} that may be yours have no place in the new one"
            warnings.warn(f"{change}, so the old one is kept as {set_aside(path)}", stacklevel=2)
        with replacing(path) as file:
            file.write(data)
        written = {name: check for name, check in checksums(data).items() if name in own}
        self._write_record(written, complete=True)

    def _row(self, point: SweepPoint) -> dict[str, Any]:
        study, model = self.definition, point.model
        reading = self._reading(point, self.finished(point))
        setting = {"gain": model.gain, "K": PARAMETERS["K"].format(getattr(model, "K", ()))}
        return {
            **point.place,
            **cells(study.measure, reading, self._value_column),
            **{key: value for key, value in setting.items() if key not in point.place},
            "trials": study.trials,
            "note": reading.reason,
            "link": point.link,
            "samples": self.file_of(point).path.relative_to(self.path).as_posix(),
            "study": study.measure.name,
            "format": FORMAT,
        }

    def _written(self) -> dict[str, str]:
        """The checksums of the columns of results that the last complete run wrote."""
        path = self.path / RECORD
        written = json.loads(path.read_bytes()).get("columns") if path.exists() else None
        return written if isinstance(written, dict) else {}

    def _write_record(self, written: dict[str, str], complete: bool) -> None:
        study = self.definition
        record = {"format": FORMAT, "versions": list(dict.fromkeys([*self.versions(), VERSION]))}
        record |= study.identity | {
            "trials": study.trials,
            "grid": study.grid,
            "columns": written,
            "complete": complete,
        }
        with replacing(self.path / RECORD) as file:
            file.write(json.dumps(record, indent=2).encode() + b"\n")


def _described(point: SweepPoint) -> str:
    return f"{identity_of(point.model)} {','.join(point.job.columns)}"


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.10g}" if math.isfinite(value) else None
    return value

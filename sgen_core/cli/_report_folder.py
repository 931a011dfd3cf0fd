"""The folder of `sgen reproduce -o`: complete after each figure, and losing nothing."""

import filecmp
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..charts.table import to_csv
from ..files import replacing, require_writable
from ..papers import Figure
from ..papers.report import Results, html_report

REPORT = "report.html"


class ReportFolder:
    """A file from before, edited or from another run, is kept in `earlier-N` if it differs."""

    def __init__(self, path: Path, figures: Sequence[Figure], command: str) -> None:
        path.mkdir(parents=True, exist_ok=True)
        for name in [REPORT, *map(_data_name, figures)]:
            require_writable(path / name)
        self.written: set[str] = set()
        self._path, self._expected, self._command = path, len(figures), command
        numbered = (path / f"earlier-{number}" for number in count(1))
        self._earlier = next(folder for folder in numbered if not folder.exists())

    def save(self, results: Results) -> None:
        """Add the last of the results so far."""
        figure, outcome = results[-1]
        self._write(_data_name(figure), to_csv(outcome.charts))
        command = self._command
        if len(results) < self._expected:
            command += f" # unfinished: {len(results)} of {self._expected} figures"
        self._write(REPORT, html_report(results, command))

    def describe(self) -> str:
        wrote = f"Wrote {self._path / REPORT}, and each figure's CSV."
        if self._earlier.exists():
            return f"{wrote} The files that these replace are in {self._earlier}."
        return wrote

    def _write(self, name: str, text: str) -> None:
        path, kept = self._path / name, self._earlier / name
        if name not in self.written and path.is_file():
            self._earlier.mkdir(exist_ok=True)
            shutil.copy2(path, kept)
        with replacing(path) as file:
            file.write(text.encode())
        self.written.add(name)
        if kept.exists() and filecmp.cmp(path, kept, shallow=False):
            kept.unlink()
            with suppress(OSError):  # it holds others
                self._earlier.rmdir()


def _data_name(figure: Figure) -> str:
    return f"{figure.id}.csv"

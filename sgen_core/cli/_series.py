"""What the commands that take a series in a file have in common."""

import argparse
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import RefusalError
from ..reading.columns import SeveralColumnsError
from ..reading.options import Options, UnclearError
from ..reading.recording import Recording, contents, pick

Progress = Callable[[float], object]


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="CSV or other text, .xlsx, .npy, .npz or .wav")
    parser.add_argument("--column", help="a name, or a number counted from 1")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    form = parser.add_argument_group("the file's form, found from it unless given")
    form.add_argument("--separator", metavar="MARK", help="between cells; or tab, or space")
    form.add_argument("--decimal", metavar="MARK", help="point or comma")
    form.add_argument("--header", metavar="LINE", help="of the columns' names, from 1; or none")
    form.add_argument(
        "--missing", nargs="+", metavar="CODE", help="numbers that mark a missing value; or none"
    )


@contextmanager
def reading(options: argparse.Namespace, share: float) -> Iterator[tuple[Recording, Progress]]:
    """The series, whose reading takes this share of a progress bar; and what fills the rest."""
    from tqdm import tqdm

    shown = "{l_bar}{bar}| {elapsed}"
    with tqdm(total=1, bar_format=shown, delay=1, leave=False, disable=None) as bar:
        recording = _read(options, lambda done: bar.update(share * done - bar.n))
        yield recording, lambda done: bar.update(share + (1 - share) * done - bar.n)


def print_report(entries: Iterable[tuple[str, str]]) -> None:
    for label, text in entries:
        lines = textwrap.wrap(text, 86, break_long_words=False, break_on_hyphens=False)
        print(f"{label:<12}" + f"\n{'':<12}".join(lines))


def _read(given: argparse.Namespace, progress: Progress) -> Recording:
    from ..reading.files import read_table

    missing = given.missing and " ".join(given.missing)
    options = Options.of(given.separator, given.decimal, given.header, missing)
    try:
        table = read_table(contents(given.file), options, progress)
        return pick(table, given.column, options.missing)
    except SeveralColumnsError as error:
        raise RefusalError(f"{error}; give --column") from None
    except UnclearError as error:
        raise RefusalError(f"{error}; see --separator, --decimal and --header") from None

"""`sgen train`: a generator that has learned a series in a file, and the series' exponent."""

import argparse
import json
from collections.abc import Iterator

from ..learning.fit import Fit
from ..learning.fit_views import SHARED, errors_view, size_rows
from ..learning.training import train
from ..models.links import to_link
from ..notation import format_number
from ..reading.recording import Recording
from . import Commands
from ._series import add_file_arguments, print_report, reading

READING = 0.1  # the share of the progress bar that reading the file takes


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("train")
    add_file_arguments(parser)
    parser.add_argument("--seed", type=int, default=1, help="for the weights that it starts from")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    with reading(options, READING) as (recording, progress):
        fit = train(recording, options.seed, progress=progress)
    if options.json:
        read = {"column": recording.name or None, "samples": len(recording)}
        print(json.dumps(read | {"notes": recording.notes} | fit.to_dict(), indent=2))
    else:
        print_report(_report(recording, fit))


def _report(recording: Recording, fit: Fit) -> Iterator[tuple[str, str]]:
    # repr, so that a name's control characters do not reach the terminal.
    name = f" of {recording.name!r}" if recording.name else ""
    yield "Series", f"{len(recording):,} samples{name}"
    yield from (("Note", note) for note in recording.notes)
    yield "Generator", fit.verdict
    yield from (("", f"{label}: {value}") for label, value in size_rows(fit))
    horizons = (f"{name.lower()} {steps}" for name, steps, _ in errors_view(fit).readings)
    yield "Horizon", f"in samples: {'; '.join(horizons)}"
    exponent = fit.exponent.view()
    yield "Exponent", exponent.note
    yield from (("", line) for line in exponent.in_words()[: len(exponent.readings)])
    yield "Units", f"offset {format_number(fit.offset, 7)}, scale {format_number(fit.scale, 7)}"
    yield "Sharing", SHARED
    yield "Link", to_link(fit.model)

"""`sgen analyze`: the dimension of a series in a file, and a generator to match it."""

import argparse
import json
from collections.abc import Iterator

from ..analysis.dimension import listed
from ..models.links import to_link
from ..reading.clock import in_cycles, in_samples
from ..studies.survey import Analysis, analyze
from . import Commands
from ._series import add_file_arguments, print_report, reading

READING = 0.6  # the share of the progress bar that reading the file takes


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("analyze")
    add_file_arguments(parser)
    chosen = parser.add_argument_group("settings, each chosen from the data unless given")
    chosen.add_argument("--delay", type=int, help="samples between a vector's coordinates")
    chosen.add_argument("--theiler", type=int, help="leave out pairs this close in time")
    chosen.add_argument("--embedding", type=int, metavar="M", help="read at m = M and M + 1")
    chosen.add_argument(
        "--region", type=float, nargs=2, metavar=("LOW", "HIGH"), help="radii to read between"
    )
    chosen.add_argument("-N", type=int, help="the size of the matching generator")
    parser.add_argument("--seed", type=int, default=1, help="for sampling and the surrogates")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    keys = "delay", "theiler", "embedding", "region", "N", "seed"
    with reading(options, READING) as (recording, progress):
        found = analyze(
            recording,
            **{key: getattr(options, key) for key in keys},
            workers=None,
            progress=progress,
        )
    if options.json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        print_report(_report(found))


def _report(found: Analysis) -> Iterator[tuple[str, str]]:
    dimension, match = found.dimension, found.match
    # repr, so that a name's control characters do not reach the terminal.
    yield "Series", f"{found.samples:,} samples" + (f" of {found.name!r}" if found.name else "")
    if found.sampling:
        yield "Interval", found.sampling.duration(1)
    yield from (("Note", note) for note in found.notes)
    if found.spectrum:
        yield "Spectrum", f"strongest at {in_cycles(found.spectrum.peak(), found.sampling)}"
    if dimension.interval:
        low, high = dimension.interval
        yield "Dimension", f"{dimension.value:.2f} ({low:.2f} to {high:.2f}). {dimension.reason}"
    else:
        yield "Dimension", f"None can be read. {dimension.reason}"
    if dimension.delay and dimension.scales:
        text = f"delay {dimension.delay}, Theiler window {dimension.theiler}"
        if dimension.embedding and dimension.region:
            low, high = dimension.region
            text += f", m = {listed(dimension.embedding)}, radii {low:.3g} to {high:.3g}"
        decay = in_samples(dimension.scales.decay, found.sampling)
        yield "Settings", f"{text}. The autocorrelation falls to 1/e at lag {decay}."
    if found.surrogates:
        yield "Surrogates", found.surrogates.verdict
    yield "Generator", match.reason + ("" if match.model else " Try sgen train.")
    if match.model:
        for tone in match.tones:
            place = in_cycles(tone.frequency, found.sampling)
            yield "", f"line at {place}, amplitude {tone.amplitude:.4g}"
        yield "", f"offset {match.offset:.4g}, scale {match.scale:.4g}, noise {match.noise:.3g}"
        yield (
            "",
            f"misfit: spectrum {match.spectrum_misfit:.1%}, portrait {match.portrait_misfit:.1%}",
        )
        yield "Link", to_link(match.model)

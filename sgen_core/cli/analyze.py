"""`sgen analyze`: the dimension of a series in a file, and a generator to match it."""

import argparse
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ..analysis.dimension import listed
from ..errors import RefusalError
from ..models.links import to_link
from ..reading.recording import SeveralColumnsError, read_series
from ..studies.survey import Analysis, analyze
from . import Commands

READING = 0.6  # the share of the progress bar that reading the file takes


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("analyze", help="measure a series, and find a generator for it")
    parser.add_argument("file", type=Path, help="CSV or other text, .xlsx or .npy")
    parser.add_argument("--column", help="a name, or a number counted from 1")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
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
    from tqdm import tqdm

    keys = "delay", "theiler", "embedding", "region", "N", "seed"
    with tqdm(
        total=1, bar_format="{l_bar}{bar}| {elapsed}", delay=1, leave=False, disable=None
    ) as bar:
        try:
            recording = read_series(
                options.file, options.column, lambda share: bar.update(READING * share - bar.n)
            )
        except SeveralColumnsError as error:
            raise RefusalError(f"{error}; give --column") from None
        found = analyze(
            recording,
            **{key: getattr(options, key) for key in keys},
            workers=None,
            progress=lambda share: bar.update(READING + (1 - READING) * share - bar.n),
        )
    if options.json:
        print(json.dumps(found.to_dict(), indent=2))
        return
    for label, text in _report(found):
        lines = textwrap.wrap(text, 86, break_long_words=False, break_on_hyphens=False)
        print(f"{label:<12}" + f"\n{'':<12}".join(lines))


def _report(found: Analysis) -> Iterator[tuple[str, str]]:
    dimension, match = found.dimension, found.match
    # repr, so that a name's control characters do not reach the terminal.
    yield "Series", f"{found.samples:,} samples" + (f" of {found.name!r}" if found.name else "")
    yield from (("Note", note) for note in found.notes)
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
        yield (
            "Settings",
            f"{text}. The autocorrelation falls to 1/e at lag {dimension.scales.decay}.",
        )
    if found.surrogates:
        yield "Surrogates", found.surrogates.verdict
    yield "Generator", match.reason
    if match.model:
        for tone in match.tones:
            yield (
                "",
                f"line at {tone.frequency:.6f} cycles a sample, amplitude {tone.amplitude:.4g}",
            )
        yield "", f"offset {match.offset:.4g}, scale {match.scale:.4g}, noise {match.noise:.3g}"
        yield (
            "",
            f"misfit: spectrum {match.spectrum_misfit:.1%}, portrait {match.portrait_misfit:.1%}",
        )
        yield "Link", to_link(match.model)

"""`sgen simulate`: a link's series, as CSV or .npy."""

import argparse
import sys
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson

from ..arrays import Floats
from ..errors import RefusalError
from ..files import replacing
from ..models.links import from_link
from ..models.parameters import whole_number
from ..studies.simulation import simulate
from . import Commands

VALUES_PER_WRITE = 1 << 18


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("simulate", help="write a link's series as CSV or .npy")
    parser.add_argument("link", help="a query string such as 'N=50&K=17&gain=1.5', or an address")
    parser.add_argument("--steps", type=float, default=10_000, help="steps, or sweeps of a ring")
    parser.add_argument("--transient", type=float, help="steps to skip, in place of settling")
    parser.add_argument("--before-noise", action="store_true", help="write the output before noise")
    parser.add_argument("--units", type=int, nargs="+", help="units of a ring to keep, from 1")
    parser.add_argument(
        "-o", "--output", type=Path, help="a .csv or .npy file; else CSV is printed"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    model, path = from_link(options.link), options.output
    if path and path.suffix.lower() not in (".csv", ".npy"):
        raise RefusalError(f"the output must end in .csv or .npy, not {path.name!r}")
    units = options.units and [whole_number("units", n, 1, model.N + 1) - 1 for n in options.units]
    with warnings.catch_warnings(record=True) as caught:
        result = simulate(model, options.steps, transient=options.transient, units=units)
    for warning in caught:
        print(f"sgen: {warning.message}", file=sys.stderr)
    values = result.output if options.before_noise else result.series
    names = [f"S{unit + 1}" for unit in units or range(model.N + 1)] if model.is_ring else ["S"]
    if path is None:
        _write_csv(sys.stdout.buffer, names, values)
        return
    with replacing(path) as file:
        if path.suffix.lower() == ".npy":
            np.save(file, values)
        else:
            _write_csv(file, names, values)


def _write_csv(file: BinaryIO, names: list[str], values: Floats) -> None:
    """Through orjson, which writes the shortest exact digits many times faster than savetxt."""
    file.write(",".join(names).encode() + b"\n")
    rows = max(1, VALUES_PER_WRITE // len(names))
    separator = b"],[" if values.ndim == 2 else b","
    for begin in range(0, len(values), rows):
        text = orjson.dumps(values[begin : begin + rows], option=orjson.OPT_SERIALIZE_NUMPY)
        file.write(text.strip(b"[]").replace(separator, b"\n") + b"\n")

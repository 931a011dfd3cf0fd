"""`sgen simulate`: a link's series, as CSV or .npy."""

import argparse
import signal
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson

from ..arrays import Floats, Integers
from ..errors import RefusalError
from ..files import replacing
from ..models.links import from_link
from ..models.model import Model
from ..models.parameters import whole_number
from ..studies.simulation import Simulation, recordable, simulate
from . import Commands


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("simulate")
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
    steps, chosen = recordable(model, options.steps, units)
    names = [f"S{unit + 1}" for unit in units or range(model.N + 1)] if model.is_ring else ["S"]
    with (
        _termination_as_ctrl_c(),
        replacing(path) if path else nullcontext(sys.stdout.buffer) as file,
    ):
        pieces = _recorded(_settled(model, options.transient), steps, chosen, options.before_noise)
        if path and path.suffix.lower() == ".npy":
            _write_npy(file, (steps, len(names)) if model.is_ring else (steps,), pieces)
        else:
            _write_csv(file, names, pieces)


@contextmanager
def _termination_as_ctrl_c() -> Iterator[None]:
    """So that `kill`, or a job's time limit, leaves no draft of many gigabytes behind."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _settled(model: Model, transient: int | None) -> Simulation:
    with warnings.catch_warnings(record=True) as caught:
        state = simulate(model, 0, transient=transient).state
    for warning in caught:
        print(f"sgen: {warning.message}", file=sys.stderr)
    return Simulation(model, initial=state)


def _recorded(
    simulation: Simulation, steps: int, units: Integers | None, before_noise: bool
) -> Iterator[Floats]:
    for series, output in simulation.pieces(steps):
        values = output if before_noise else series
        yield np.ascontiguousarray(values if units is None else values[:, units])


def _write_npy(file: BinaryIO, shape: tuple[int, ...], pieces: Iterable[Floats]) -> None:
    header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for values in pieces:
        file.write(values.data)


def _write_csv(file: BinaryIO, names: list[str], pieces: Iterable[Floats]) -> None:
    """Through orjson, which writes the shortest exact digits many times faster than savetxt."""
    file.write(",".join(names).encode() + b"\n")
    for values in pieces:
        text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)
        separator = b"],[" if values.ndim == 2 else b","
        file.write(text.strip(b"[]").replace(separator, b"\n") + b"\n")

"""Reading a file, with its layout, gaps and time column, against pandas' parser alone."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import sgen_core as sg

from . import Row, one_core, timed

REPEATS = 5


def tables():
    rng = np.random.default_rng(1)
    x = rng.normal(size=1_000_000).round(6)
    x[rng.choice(len(x), 10, replace=False)] = np.nan
    yield "a million rows with ten NaN", pd.DataFrame({"t": np.arange(len(x)) / 100, "x": x})
    wide = pd.DataFrame(rng.normal(size=(2000, 1000)).round(6))
    yield "1,000 columns of 2,000 rows", wide.rename(columns=lambda k: "x" if k == 500 else f"c{k}")


def rows():
    with TemporaryDirectory() as folder, one_core():
        path = Path(folder, "table.csv")
        for name, table in tables():
            table.to_csv(path, index=False, na_rep="NaN")
            readers = partial(sg.read_series, path, "x"), partial(pd.read_csv, path)
            ours, theirs = np.min([[timed(read)[0] for read in readers] for _ in range(REPEATS)], 0)
            baseline = f"pandas.read_csv, {theirs:.2f} s"
            yield Row(f"Reading {name}", f"{ours:.2f} s", baseline, ours / theirs, at_most=2)

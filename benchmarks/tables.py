"""The Sweeps page with the longest results file that it takes."""

import io

import numpy as np
import orjson
import pandas as pd

from components.pages.sweeps import sweep_view
from sgen_core.service import sweeps

from . import Row, best_time

ROWS = 100_000
LINK = "v=1&arch=perceptron&N={}&K=17&phi=0.123&R=1&gain=1.5&sigma=0.03&noise=gaussian&seed={}"


def results_file():
    N, seed = np.divmod(np.arange(ROWS), 10)
    N += 50
    width = 0.02 / np.sqrt(N) * np.random.default_rng(1).normal(1, 0.02, ROWS)
    numbers = {"N": N, "seed": seed, "width": width, "width_error": 0.02 * width}
    table = pd.DataFrame(numbers).assign(width_theory=0.02 / np.sqrt(N), gain=1.5, K=17, trials=8)
    links = list(map(LINK.format, N, seed))
    table = table.assign(
        note="", link=links, samples=[f"samples/{k:016x}.csv" for k in table.index]
    )
    return table.assign(study="width", format=1).to_csv(index=False, float_format="%.10g").encode()


def rows():
    data = results_file()
    query = {"results": sweeps.receive(data), "x": "N", "y": "width", "fit": "power"}

    def reply():
        return orjson.dumps(sweep_view(query | {"series": "together"}).to_json())

    ours, reading = best_time(reply), best_time(lambda: pd.read_csv(io.BytesIO(data)))
    work = f"A Sweeps plot and fit of {ROWS:,} rows"
    yield Row(
        work,
        f"{ours:.2f} s",
        f"pandas reads the file in {reading:.2f} s",
        ours / reading,
        at_most=5,
    )
    size = len(reply()) / 1e6
    yield Row("The size of that plot", f"{size:.2f} MB", "1 MB", size, at_most=1)

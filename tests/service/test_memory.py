"""What the server holds on to. Sizes are counted by tracemalloc, which sees NumPy's arrays."""

import io
import tracemalloc
from contextvars import copy_context

import numpy as np
import pandas as pd
import pytest

import sgen_core as sg
from sgen_core.reading import delimited, spool
from sgen_core.reading.files import read_table
from sgen_core.reading.options import Options
from sgen_core.service import memory, uploads
from sgen_core.service.cache import store
from sgen_core.service.weighing import allow

MB = 2**20


def held_and_peak(work):
    tracemalloc.start()
    try:
        _kept = work()
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def as_text(table):
    return pd.DataFrame(table).to_csv(index=False, header=list("abcdefgh")).encode()


def as_archive(table):
    np.savez_compressed(file := io.BytesIO(), **dict(zip("abcdefgh", 1.0 * table.T, strict=True)))
    return file.getvalue()


@pytest.mark.parametrize("written", [as_text, as_archive])
def test_a_large_table_is_never_all_in_memory_and_reads_the_same(monkeypatch, written):
    table = np.random.default_rng(1).integers(0, 10, (200_000, 8))
    data, tickets = written(table), []
    uploads.receive("mine", written(table[:50]))  # imports
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", MB)
    monkeypatch.setattr(delimited, "CELLS_PER_CHUNK", 50_000)
    held, peak = held_and_peak(lambda: tickets.append(uploads.receive("mine", data)))
    assert held < len(data) / 4
    assert peak < 0.8 * table.nbytes
    for k in (0, 7):
        found = uploads.recording(uploads.upload(tickets[0], Options(), k + 1))
        np.testing.assert_array_equal(found.values, table[:, k])


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M", "%Y-%m-%dT%H:%M"])
def test_dates_are_read_alike_in_every_chunk(monkeypatch, form):
    monkeypatch.setattr(delimited, "CELLS_PER_CHUNK", 1)  # the first chunk is all of 1 February
    minutes = 60 * np.arange(20_000) * np.where(np.arange(20_000) < 2000, 0, 2)
    times = pd.to_datetime(981_000_000 + minutes, unit="s")
    text = pd.DataFrame({"time": times.strftime(form), "x": np.sin(minutes)}).to_csv(index=False)
    np.testing.assert_array_equal(read_table(text.encode()).columns[0], 981_000_000 + minutes)


def test_only_the_latest_models_keep_large_weights(monkeypatch):
    monkeypatch.setattr(memory, "ROOM_FOR_WEIGHTS", 3 * MB)
    models = [sg.RandomNetwork(N=350, seed=seed) for seed in range(20)]  # 1 MB each

    def on_the_server():
        allow(np.inf)
        return [model.quiet.wiring.J[0, 1] + model.wiring.J[0, 1] for model in models]

    found = []
    held, _ = held_and_peak(lambda: found.extend(copy_context().run(on_the_server)))
    assert held < 4 * MB
    assert found == [2 * sg.weights(model)[0, 1] for model in models]


def test_results_make_way_for_a_large_file_and_not_for_a_small_one():
    store.clear()
    for k in range(8):
        store.set(f"filler {k}", bytes(10 * MB))
    uploads.receive("mine", b"1\n5\n2\n")
    assert store.has("filler 0")
    memory.make_room(memory.ROOM - 25 * MB)
    assert [k for k in range(8) if store.has(f"filler {k}")] == [0, 7]
    store.clear()

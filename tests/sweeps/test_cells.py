import csv
import random
import tracemalloc

import pytest

from sgen_core.sweeps import cells
from sgen_core.sweeps.cells import in_columns


@pytest.mark.parametrize("seed", range(5))
def test_cells_behave_as_lists_of_the_same_texts(monkeypatch, seed):
    monkeypatch.setattr(cells, "CELLS_AT_A_TIME", 20)
    draw = random.Random(seed)
    width, words = draw.randint(1, 6), ["", "1.5", "a,b\nc", "σ", "🌊", "\0"]
    rows = [draw.choices(words, k=width) for _ in range(draw.randint(3, 50))]
    expected = list(map(list, zip(*rows, strict=True)))
    for column, plain in zip(in_columns(iter(rows), width), expected, strict=True):
        assert (list(column), column[-1], column[1:9:2]) == (plain, plain[-1], plain[1:9:2])
    with pytest.raises(ValueError, match="zip"):
        in_columns(iter([*rows, [""] * (width + 1)]), width)


def test_a_table_takes_little_more_memory_than_its_text():
    lines = [",".join(f"{row}.{k}" for k in range(20)) for row in range(10_000)]
    tracemalloc.start()
    try:
        columns = in_columns(csv.reader(lines), 20)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert columns[19][9999] == "9999.19"
    assert held < 2 * sum(map(len, lines))

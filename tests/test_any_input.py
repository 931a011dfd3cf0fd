"""Whatever comes as a file, a study or a link gives a result or a ValueError that says why."""

import io
import json
import re
import warnings
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import sgen_core as sg
from components.explore.explorer import OPTIONS, PANELS, open_link, patch
from sgen_core.measures import measures
from sgen_core.models.architectures import ARCHITECTURES
from sgen_core.models.parameters import PARAMETERS
from sgen_core.reading.files import read_table
from sgen_core.reading.recording import pick
from sgen_core.sweeps.definition import KEYS, define
from sgen_core.sweeps.tables import open_table


@contextmanager
def refused_clearly_if_at_all():
    """A library's ValueError is no explanation, so the refusal must be one of the project's."""
    try:
        yield
    except ValueError as error:
        where = pytest.ExceptionInfo.from_exception(error).traceback[-1]
        if not re.search("sgen_core|components", str(where.path)) or "raise " not in str(
            where.statement
        ):
            raise


@st.composite
def spoiled(draw, *originals):
    """A good file with a few stretches replaced, which gets further than random bytes do."""
    data = draw(st.sampled_from(originals))
    pieces = st.sampled_from([b'"', b",", b"\n", b"\t", b";", b" ", b"1e999", b"-", b"9" * 400])
    for _ in range(draw(st.integers(0, 4))):
        at, cut = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 1, 5, 10**6]))
        data = data[:at] + draw(pieces | st.binary(max_size=3)) + data[at + cut :]
    return data


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book.save)


ROWS = [(t, round(np.sin(t), 3)) for t in range(1, 13)]
TABLES = [
    "".join(f"{x}\n" for _, x in ROWS).encode(),
    ("t,x\n" + "".join(f"{t},{x}\n" for t, x in ROWS)).encode(),
    "".join(f"{t}.01.2020;{x}\n".replace("0.", "0,") for t, x in ROWS).encode("utf-16"),
    "".join(f'2020-01-{t:02} 10:00,"1,{t:03}.5"\n' for t, _ in ROWS).encode(),
    saved(lambda file: np.save(file, ROWS)),
    workbook(ROWS),
]
CELLS = st.sampled_from(["", "1", "2.5", "3,5", "x", '"', "nan", "1e308", "-1e308", "2020-01-01"])
GRIDS = st.builds(
    lambda rows, mark: "\n".join(map(mark.join, rows)).encode(),
    st.lists(st.lists(CELLS | st.text(max_size=2), max_size=3), max_size=8),
    st.sampled_from(",;\t "),
)


@given(st.binary() | spoiled(*TABLES) | GRIDS, st.sampled_from([None, None, 1, 2, "x", "²"]))
def test_any_bytes_give_a_series(data, column):
    with refused_clearly_if_at_all():
        values = pick(read_table(data), column).values
        assert len(values)
        assert np.isfinite(values).all()


@given(
    st.sampled_from([np.sin, np.sign, np.sqrt, lambda t: t % 3, lambda t: np.sin(t**2)]),
    st.sampled_from([1, 2, 50, 300, 700]),
    st.sampled_from([0, 5e-324, 1e-299, 1, 1e200]),
    st.sampled_from([0, 1, 1e300, -1e308]),
)
def test_any_series_is_analysed(shape, length, scale, outlier):
    values = scale * shape(np.arange(float(length)))
    values[length // 2] += outlier
    with refused_clearly_if_at_all():
        json.dumps(sg.analyze(values, workers=1).to_dict(), allow_nan=False)


STUDY = b'study = "escape"\nlink = "N=30&K=4,9&sigma=0.2"\nscale_K = true\n[grid]\nN = [20, 40]\n'
VALUES = st.recursive(
    st.sampled_from([0, -1, 3, 40, 0.5, 1e400, 10**400, True, "", "1/2", "x", "N=40", "parallel"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(list(PARAMETERS)), inner, max_size=2)
    ),
    max_leaves=4,
)
STUDY_KEYS = sorted({*KEYS, *(key for measure in measures().values() for key in measure.options)})


def count_points(source):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        study = define(source)
        assert len(list(study.points())) == study.size


@given(st.binary() | spoiled(STUDY) | st.just(b"a = " + b"[" * 5000))
def test_any_bytes_give_a_study(tmp_path_factory, data):
    (path := tmp_path_factory.getbasetemp() / "any-study.toml").write_bytes(data)
    with refused_clearly_if_at_all():
        count_points(path)


@given(
    st.sampled_from(list(measures())),
    st.dictionaries(st.sampled_from(STUDY_KEYS), VALUES, max_size=1),
    st.dictionaries(st.sampled_from(list(PARAMETERS)), st.lists(VALUES, max_size=2), max_size=1),
)
def test_any_values_give_a_study(study, changes, grid):
    with refused_clearly_if_at_all():
        count_points({"study": study, "link": "N=30&K=4,9&sigma=0.2", "grid": grid} | changes)


@given(st.binary() | spoiled(b"format,study,N,width,link\n1,width,20,0.1,N=20\n1,width,40,,N=40\n"))
def test_any_bytes_give_results(data):
    with refused_clearly_if_at_all():
        results = open_table(data)
        for name in (*results.axes, *results.quantities):
            assert len(results.numbers(name)) == len(results.columns["link"])


TEXTS = st.sampled_from(["", "0", "2", "1e6", "1e-320", "1000", "1,2", "on", "parallel", "pin%3D1"])
PAIRS = st.dictionaries(st.sampled_from([*PARAMETERS, *OPTIONS]), TEXTS | st.text(), max_size=5)


@given(st.sampled_from(list(ARCHITECTURES)), PAIRS)
def test_any_text_opens_the_page(arch, pairs):
    scene, alerts = open_link(f"arch={arch}&" + "&".join(map("=".join, pairs.items())))
    assert orjson.dumps([alerts, patch(scene)])
    assert open_link(scene.link) == (scene, [])


EDGES = {
    "N": [2, 3, 4, 9, 16, 33],
    "K": [0, 1, 8, 16, 1_000_000, "1,1", "0,2", "2,3,5"],
    "phi": [0, 1, -1, 0.5, 1e-300, 0.999999],
    "R": [0, 1e-300, 1e-6, 1000],
    "out": [0, -100, 1e-300],
    "alpha": [1, 7, 40],
    "gamma": [1, 9],
    "R_spread": [0, 1],
    "phi_spread": [0, 1],
    "gain": [0, 1e-300, 0.5, 1, 1.0000001, 40, 1_000_000],
    "beta": [0, 1e-300, 1, 1_000_000],
    "sigma": [0, 1e-300, 1e-12, 0.1, 10],
    "rule": ["parallel"],
    "start": [1, 2],
    "signal": ["before-noise"],
    "unit": [2, 9],
    "delay": [100],
    "view": ["3D"],
    "tau": [1e-6, 10],
    "tie": ["on"],
    "exponents": [5],
}
EDGE_LINKS = st.builds(
    lambda arch, pairs: f"arch={arch}&N=20&" + "&".join(pairs),
    st.sampled_from(list(ARCHITECTURES)),
    st.lists(st.sampled_from([f"{k}={v}" for k in EDGES for v in EDGES[k]]), max_size=5),
)


@given(EDGE_LINKS, st.sampled_from(list(PANELS)), st.booleans())
def test_any_panel_of_any_model_shows_something(link, name, preview):
    scene, panel = open_link(link)[0], PANELS[name]
    assert orjson.dumps(patch(scene))
    if panel.applies(scene.model):
        scene = replace(panel.complete(scene), preview=preview and panel.live)
        with refused_clearly_if_at_all():
            view = orjson.loads(orjson.dumps(panel.draw(scene).to_json(scene.preview)))
            assert view["figures"] or view["note"] or view["film"]

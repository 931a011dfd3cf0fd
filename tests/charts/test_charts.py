import base64
import csv
import io

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgen_core.charts import Axis, Band, Bars, Chart, Cloud, Curve, Image, Mark, Points
from sgen_core.charts.figure import markup, to_figure
from sgen_core.charts.scale import Scale
from sgen_core.charts.table import to_csv
from sgen_core.notation import format_number, with_error

X, Y = Axis("x", (0, 4)), Axis("y", (1, 100), log=True)


def test_plotly_accepts_every_kind_of_trace():
    x = [1, 2]
    traces = [
        Curve(x, x),
        Points(x, x, error=x),
        Cloud(x, x),
        Bars([0, 1, 2], x),
        Mark(1),
        Band(1, 2),
    ]
    figure = go.Figure(to_figure(Chart(X, Y, [*traces, Image(x, x, [x, x], "z")])))
    assert [trace.type for trace in figure.data] == ["scatter"] * 6 + ["heatmap"]
    assert figure.layout.yaxis.range == (0, 2)


def test_a_sketch_holds_positions_on_the_axes():
    [trace] = to_figure(Chart(X, Y, [Curve([0, 1, 4], [1, np.nan, 10])]), sketch=True)["data"]
    x, y = (np.frombuffer(base64.b64decode(trace[key]["bdata"]), "u2") / 2**14 for key in "xy")
    assert (x.tolist(), y.tolist()) == ([1, 1.5, 3], [1, 0, 2])


@given(st.floats(1e-9, 1e9), st.floats(1.001, 1e12), st.booleans())
def test_any_range_has_a_few_distinct_ticks(low, ratio, log):
    ticks, labels = Scale(low, low * ratio, log).ticks()
    assert 2 <= len(set(labels)) == len(ticks) <= 8


def test_text_stays_text():
    assert markup("<b>β_c</b> my_col") == "&lt;b&gt;β<sub>c</sub>&lt;/b&gt; my_col"
    rows = list(csv.reader(io.StringIO(to_csv([Chart(X, Y, [Curve([1], [0.1], "=A1,2")])]))))
    assert rows[1][:6] == ["1", "'=A1,2", "x", "y", "1", "0.1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (format_number(-0.25), "−0.25"),
        (format_number(12345.6), "12,350"),
        (format_number(1.5e6), "1.5×10⁶"),
        (format_number(1e-5), "10⁻⁵"),
        (with_error(1.23456, 0.0123), "1.235 ± 0.012"),
        (with_error(13441, 840), "13,400 ± 800"),
        (with_error(2.06e-4, 1.5e-5), "(2.06 ± 0.15)×10⁻⁴"),
    ],
)
def test_notation(text, expected):
    assert text == expected

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgen_core.charts import Axis, Bars, Chart, Cloud, Colour, Curve, Row, View
from sgen_core.charts.figure import scale_of, to_figure
from sgen_core.charts.overlay import together
from sgen_core.charts.table import view_to_csv
from sgen_core.notation import format_number, with_error

X, Y = Axis("x"), Axis("y")


def view(*traces):
    return View([Chart(X, Y, traces)])


def rows_of(view):
    return list(csv.DictReader(io.StringIO(view_to_csv(view))))


@pytest.mark.parametrize(("now", "then", "top"), [(0.06, 0.03, "S (pinned)"), (0.01, 0.03, "S")])
def test_the_narrower_cloud_lies_on_top(now, then, top):
    random, angle = np.random.default_rng(1), np.arange(3000)
    present, pinned = (
        view(Cloud(*random.normal([np.cos(angle), np.sin(angle)], s), "S")) for s in (now, then)
    )
    assert together(present, pinned).charts[0].traces[-1].name == top


def test_pinned_curves_keep_their_names_and_differ_in_shade():
    curves = view(*(Curve([0], [m], f"m = {m}", Colour.nth(m)) for m in range(4)))
    both = together(curves, curves)
    assert len({trace.colour for trace in both.charts[0].traces}) == 8
    assert len({row["series"] for row in rows_of(both) if row["chart"]}) == 8


def test_a_pinned_row_has_no_cell_without_a_head():
    present = View(readings=[("λ", "0.03")], columns=["Measured"])
    both = together(present, View(readings=[Row("λ", "0.001", "0")]))
    assert both.table == [("", "Measured"), ("λ", "0.03"), ("λ (pinned)", "0.001")]


def test_a_pinned_state_is_drawn_or_the_note_says_why_not():
    drawn, other = view(Curve([0], [1], "a")), View([Chart(Y, X, [Curve([0], [1], "b")])])
    assert [chart.traces[0].name for chart in together(drawn, other).charts] == ["a", "b (pinned)"]
    assert together(View(note="Too slow."), drawn).charts
    assert "not drawn. Too slow." in together(drawn, View(note="Too slow.")).note


def test_histograms_of_very_different_lengths_both_show():
    short, long = (view(Bars(np.linspace(0, end, 31), np.ones(30))) for end in (1e3, 1e6))
    [chart] = together(short, long).charts
    assert 0.3 < scale_of(chart, "x").fraction(1e3) < 0.7


def test_a_family_shares_an_entry_in_the_legend_but_not_in_the_data():
    faint = view(*(Curve([0], [m], f"m = {m}", family="other m") for m in (1, 2)))
    assert {trace["name"] for trace in to_figure(faint.charts[0])["data"]} == {"other m"}
    assert [row["series"] for row in rows_of(faint) if row["chart"]] == ["m = 1", "m = 2"]


@given(st.floats(-30, 30), st.sampled_from([-1, 1]))
def test_the_data_hold_the_measured_and_predicted_values_as_numbers(power, sign):
    value = sign * 10**power
    reading = Row("D", with_error(value, abs(value) / 100), format_number(value))
    _, measured, predicted = rows_of(View(readings=[reading]))
    assert (measured["y_axis"], predicted["y_axis"]) == ("Measured", "Predicted")
    assert float(measured["y"]) / value == pytest.approx(1, abs=0.01)
    assert float(measured["error"]) / abs(value) == pytest.approx(0.01, rel=0.2)
    assert float(predicted["y"]) / value == pytest.approx(1, abs=1e-3)


def test_the_data_keep_words_as_words_and_say_when_they_are_incomplete():
    readings = [Row("Escaped", "3 of 400 trials"), Row("Dimension", "1.05 (0.93 to 1.17)", "=1")]
    status, *rows = rows_of(View(readings=readings, progress=0.4))
    assert status["text"] == "stopped early, with 40% done"
    assert [(row["y"], row["text"]) for row in rows] == [
        ("", "3 of 400 trials"),
        ("1.05", "1.05 (0.93 to 1.17)"),
        ("", "'=1"),
    ]

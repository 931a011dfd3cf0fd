import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sgen_core as sg
from sgen_core.sweeps.plotting import listing, plot
from sgen_core.sweeps.tables import open_table

X = np.array([10.0, 20, 40, 80, 160])
Y, ERRORS = 3 / np.sqrt(X), 0.03 / np.sqrt(X)
TABLE = pd.DataFrame({"Größe": X, "Breite": Y, "Fehler": ERRORS})


def usual_view(results, law="power"):
    return plot(results, results.axes[0], results.quantities[0], law, together=False)


def workbook(table):
    table.to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        TABLE.to_csv(index=False).encode(),
        TABLE.to_csv(index=False, header=False, sep=" ").encode(),
        TABLE.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
        ("My homework\n\n" + TABLE.to_csv(index=False, sep="\t")).encode("utf-16"),
        TABLE.rename(columns={"Fehler": "±"}).assign(T=300).to_csv(index=False).encode(),
        workbook(TABLE),
    ],
    ids=["commas", "no header", "decimal commas", "a title", "named error", "workbook"],
)
def test_a_table_of_x_y_and_errors_gives_its_law(data):
    view = usual_view(open_table(data))
    points = view.charts[0].traces[-1]
    np.testing.assert_allclose([points.x, points.y, points.error], [X, Y, ERRORS])
    assert view.readings[0][1].startswith("−0.500 ± 0.005")
    assert "The errors are those of the column" in view.note


def test_errors_are_optional_and_can_be_chosen():
    two = usual_view(open_table(TABLE.iloc[:, :2].to_csv(index=False).encode()))
    assert "not judged" in two.note
    three = open_table(TABLE.to_csv(index=False).encode())
    assert "not judged" in plot(three, "Größe", "Breite", "power", False, error="").note


@pytest.mark.parametrize(
    "text", ["x,y,z\n1,2,-0.1\n2,3,0.1", "x,y,z\n1,2,5\n2,3,6", "N,y,width\n1,2,.1\n2,3,.1"]
)
def test_a_third_column_that_cannot_be_an_error_is_not_taken_for_one(text):
    assert open_table(text.encode()).error_of("y") == ""


def test_what_the_reader_left_out_is_told():
    view = usual_view(
        open_table(b'N,y\n50,1.5\n100,about 2\n200,3.5\n400,4.5\n"1,600",5\n'), "none"
    )
    assert "1,600" in view.note
    assert "'about 2' is not a number" in view.note


def test_a_strangers_columns_keep_their_names():
    table = open_table(b"R,D,D\n1,2,7\n2,3,8\n3,4,9\n")
    assert list(listing(table, 5)) == ["R", "D", "D (3)"]
    assert (table.axes[0], table.quantities[0]) == ("R", "D")


def test_a_setting_makes_series_only_if_it_does_not_just_follow_x():
    rows = [f"{N},{N // 10},{s},{s / N**0.5},N={N}" for s in (0.02, 0.05) for N in (50, 100, 200)]
    table = open_table("\n".join(["N,K,sigma,width,link", *rows]).encode())
    assert (table.axes[0], table.quantities[0]) == ("N", "width")
    assert table.series_keys("N") == ["sigma"]
    assert usual_view(table).charts[0].traces[-1].links == ["N=50", "N=100", "N=200"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1\n2\n3\n", "two columns"),
        (b"x\ty\n1\t2,125\n2\t3,375\n", "2,125.*plain CSV"),
        (b"a,b\nc,d\n", "no column of numbers"),
    ],
)
def test_what_cannot_be_plotted_is_refused(data, cause):
    with pytest.raises(sg.RefusalError, match=cause):
        open_table(data)


SWEEP = pd.DataFrame(
    [(N, gain, gain / N, 0.01 / N, N // 10) for N in (50, 100, 200) for gain in (1.5, 2.5)],
    columns=["N", "gain", "width", "width_error", "K"],
).assign(link="N=50", study="width", format=1)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.permutations(list(SWEEP)))
def test_a_sweeps_columns_may_be_in_any_order(order):
    results = open_table(SWEEP[order].to_csv(index=False).encode())
    assert (set(results.grid), set(results.axes)) == ({"N", "gain"}, {"N", "gain", "K"})
    assert results.series_keys("N") == results.series_keys("K") == ["gain"]
    assert results.series_keys("gain") == ["N"]


def test_a_whole_number_in_the_first_row_does_not_hide_decimal_commas():
    text = "gain;width;link;study;format\n2;0,1;gain=2&N=5;width;1\n2,5;0,2;gain=2.5&N=5;width;1"
    assert open_table(text.encode()).numbers("gain").tolist() == [2, 2.5]


def test_a_long_table_is_fitted_whole_and_drawn_thinly_with_its_outlier_and_links():
    x = np.arange(1.0, 20_001)
    y = 2 * x + np.random.default_rng(1).normal(0, 500, len(x))
    y[12_344] = 0
    table = pd.DataFrame({"N": x, "y": y, "link": [f"N={N:.0f}" for N in x]})
    view = usual_view(open_table(table.to_csv(index=False).encode()), "line")
    points = view.charts[0].traces[-1]
    assert 500 < len(points.x) <= 2000
    assert points.links == [f"N={N:.0f}" for N in points.x]
    assert "N=12345" in points.links
    slope = float(view.readings[0][1].split()[0])
    assert slope == pytest.approx(np.polyfit(x, y, 1)[0], abs=1e-4)
    assert len(str(view.to_json())) < 300_000

import io
import threading
import time
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from sgen_core.analysis.limits import MAX_BYTES, MAX_SAMPLES
from sgen_core.reading.columns import SeveralColumnsError
from sgen_core.reading.files import read_table
from sgen_core.reading.recording import as_recording, pick, read_series
from sgen_core.studies.specimens import henon

X = henon(300)
COUNTS = (900 * X + 1300).round()
DAYS = pd.date_range("2020-01-01", periods=len(X))


def read(content, column=None):
    return pick(read_table(content.encode() if isinstance(content, str) else content), column)


def lines(form, values=X):
    return "".join(form.format(t=t, x=x, day=DAYS[t]) + "\n" for t, x in enumerate(values.tolist()))


def npy(array, **options):
    np.save(file := io.BytesIO(), array, **options)
    return file.getvalue()


def xlsx(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


CLEAN = "t,x\n" + lines("{t},{x}")
GERMAN = "Zeit;Höhe µm\n" + lines("{t};{x}").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "bare": lines("{x}"),
    "no header": lines("{t},{x}"),
    "tabs": CLEAN.replace(",", "\t"),
    "padded": lines("  {t:5}   {x}  "),
    "comments": "# 1, 2\n\n" + CLEAN.replace("\n7,", "\n# pause\n7,"),
    "title": "Run 7 of 12, March\n\n" + CLEAN,
    "units": CLEAN.replace("\n", "\ns,V\n", 1),
    "empty rows": CLEAN.replace("\n7,", "\n\n,\n7,") + ",\n\n",
    "Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "decimal commas": GERMAN.encode("cp1252"),
    "UTF-16": GERMAN.replace(";", "\t").encode("utf-16"),
    "one column of decimal commas": lines("{x}").replace(".", ","),
    "quoted": lines('"{t}","{x}"').replace(".", ","),
    "dates and words": "when,where,x\n" + lines('{day:%d/%m/%Y},"Oslo, 2nd floor",{x}'),
    "a date, a time and decimal commas": lines("{day:%Y-%m-%d %H:%M} {x}").replace(".", ","),
    "calendar columns": lines("{day.year};{day.month};{day.day};{x}"),
    "pandas": pd.Series(X).to_csv(),
    "across": ",".join(map(str, X)),
    "npy": npy(X),
    "npy table": npy(np.c_[np.arange(len(X)), X]),
    "xlsx": xlsx([["About"]], [["A title"], [], ["day", "x"], *zip(DAYS, X, strict=True)]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_file_gives_the_same_series(form):
    found = read(FORMS[form])
    np.testing.assert_allclose(found.values, X, rtol=1e-15 if form == "xlsx" else 0)
    assert found.notes == ()


@pytest.mark.parametrize(
    "text",
    [
        lines("{t},{x:.0f}", COUNTS),
        lines("{t} {x:.0f}", COUNTS),
        lines('{t},"{x:,.0f}"', COUNTS),
        lines("{t};{x:,.0f}", COUNTS).replace(",", "."),
        lines("{t};{x:,.2f}", COUNTS).replace(",", " ").replace(".", ","),
    ],
)
def test_whole_numbers_are_not_taken_for_decimals(text):
    np.testing.assert_array_equal(read(text).values, COUNTS)


@given(
    seed=st.integers(0, 999),
    separator=st.sampled_from(",;\t "),
    header=st.booleans(),
    power=st.integers(-30, 30),
)
def test_numbers_come_back_to_the_last_bit(seed, separator, header, power):
    x = np.random.default_rng(seed).normal(size=40) * 10.0**power
    text = pd.DataFrame({"x": x}).to_csv(sep=separator, header=header, index_label="n")
    np.testing.assert_array_equal(read(text).values, x)


def test_several_columns_are_named_and_can_be_chosen():
    text = "time,a,b\n" + lines("{t},{x},{x:.1f}")
    with pytest.raises(SeveralColumnsError, match=r"2 \('a'\), 3 \('b'\)"):
        read(text)
    assert read(text, "b").name == read(text, 3).name == read(text, "3").name == "b"
    with pytest.raises(ValueError, match="no column 'c'"):
        read(text, "c")
    assert read(GERMAN.encode("cp1252")).name == "Höhe µm"


@pytest.mark.parametrize("cell", ["", "NaN", "#N/A", "oops", "inf"])
def test_a_gap_is_reported_and_not_closed(cell):
    found = read(CLEAN.replace(f"\n50,{X[50]}", f"\n50,{cell}"))
    np.testing.assert_array_equal(found.values, X[51:])
    assert "data row 51" in found.notes[0]
    assert "52 to 300" in found.notes[1]


def test_a_missing_row_is_a_gap_in_a_file_and_in_a_series():
    series = pd.Series(X, DAYS, name="x").drop(DAYS[200])
    for found in (read(series.to_csv()), as_recording(series)):
        np.testing.assert_array_equal(found.values, X[:200])
        assert "Gaps in time" in found.notes[0]


def test_uneven_and_backward_time_and_empty_rows_are_reported():
    times = np.random.default_rng(1).uniform(0.5, 1.5, len(X)).cumsum()
    assert "Uneven sampling" in read(pd.Series(X, times).to_csv(header=False)).notes[0]
    backward = read(pd.Series(X, DAYS)[::-1].to_csv())
    np.testing.assert_array_equal(backward.values, X)
    assert "backwards" in backward.notes[0]
    assert "Gaps" in read(lines("{x}").replace("\n", "\n\n", 1)).notes[0]


def test_a_total_is_not_part_of_the_series():
    np.testing.assert_array_equal(read(CLEAN + "Total,77\n").values, X)


def test_the_number_type_survives():
    assert read(npy(X.astype("f4"))).values.dtype == np.float32


def swelling():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/sharedStrings.xml", bytes(201_000_000))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "empty"),
        (lambda: "# nothing\n\n", "empty"),
        (lambda: "some\nwords\n", "no column of numbers"),
        (lambda: "a" * 5000, "no column of numbers"),
        (lambda: lines("{t},word"), "other than an index"),
        (lambda: bytes(range(256)) * 9, "not text"),
        (lambda: lines("{t},{x}") + "1,2,3\n", "do not form one table"),
        (lambda: npy(np.array([{}, 1]), allow_pickle=True), "holds objects"),
        (lambda: npy(X)[:-8], "damaged"),
        (lambda: npy(X + 1j), "not real numbers"),
        (lambda: npy(np.zeros((3, 3, 3))), "shape"),
        (lambda: npy(np.zeros(0)), "empty"),
        (lambda: FORMS["xlsx"][:999], "damaged"),
        (swelling, "unpacks to more than"),
        (lambda: npy(np.zeros(MAX_SAMPLES + 1, "i1")), "5,000,000 samples"),
        (lambda: "1\n" * (MAX_SAMPLES + 1), "5,000,000 samples"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        read(make())


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="50 MB"):
        read_series(tmp_path / "large.csv")


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize(
    ("form", "names", "row"),
    [
        ("{x}", "x", "0.63x"),
        ("{x}", "x", "0..63"),
        ("{t},{x}", "t,x", "O,0.63"),
        ("{t},{x}", "t,x", "0 0.63"),
        ("{t},{x}", "t,x", "0;0.63"),
        ("{t},{x}", "t,x", "0,0.6.3"),
        ("{t},{x}", "t,x", ",0.63"),
        ("north,{x}", "site,x", "north,0.63?"),
        ("{day},{x}", "day,x", "2O19-12-31,0.63"),
    ],
)
def test_a_malformed_first_row_is_never_dropped_in_silence(form, names, row, header):
    found = read(f"{names}\n" * header + f"{row}\n" + lines(form))
    np.testing.assert_array_equal(found.values[-len(X) :], X)
    assert len(found.values) > len(X) or found.notes


@pytest.mark.parametrize("header", ["t,x", "t,CH1", ",0", "t,x\ns,1/s"])
def test_a_plain_header_needs_no_note(header):
    assert not read(f"{header}\n" + lines("{t},{x}")).notes


def test_reading_on_several_threads_leaves_the_warning_filters_alone(monkeypatch):
    guard, depths = warnings.catch_warnings, []

    @contextmanager
    def watched(**options):
        """Filters are left behind only if one thread swaps them while another has."""
        with guard(**options) as caught:
            inside.append(threading.get_ident())
            time.sleep(0.0005)
            depths.append(len(set(inside)))
            try:
                yield caught
            finally:
                inside.remove(threading.get_ident())

    contents, inside = list(FORMS.values()), []
    list(map(read, contents))  # importing may add filters
    before = list(warnings.filters)
    monkeypatch.setattr(warnings, "catch_warnings", watched)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read, contents))
    assert set(depths) <= {1}
    assert warnings.filters == before


def test_a_long_file_keeps_every_row_among_comments_and_blank_lines():
    x = np.random.default_rng(1).normal(size=30_000)
    for between in ("\n", "\n\n", "\n# a remark\n"):
        np.testing.assert_array_equal(read(between.join(map(str, x))).values, x)

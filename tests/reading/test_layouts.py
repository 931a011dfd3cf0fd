"""The layouts of instruments and agencies. Each must give the same series, under its own name."""

import io
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.io import wavfile

from sgen_core.errors import RefusalError
from sgen_core.reading.files import read_table
from sgen_core.reading.options import Options
from sgen_core.reading.recording import pick

A = (5 + 3 * np.sin(0.31 * np.arange(240))).round(3)
B = np.cos(0.47 * np.arange(240)).round(3)
HOURS = pd.date_range("2023-12-28", periods=len(A), freq="h")
DAYS = pd.date_range("2023-12-01", periods=len(A))
MONTHS = pd.date_range("1990-01-01", periods=len(A), freq="MS")


def read(content, column=None, **given):
    options = Options.of(**given)
    data = content.encode() if isinstance(content, str) else content
    return pick(read_table(data, options), column, options.missing)


def rows(form, a=A, without=()):
    return "".join(
        form.format(i=i, n=i + 1, t=i / 100, a=a[i], b=B[i], h=HOURS[i], d=DAYS[i], m=MONTHS[i])
        + "\n"
        for i in range(len(a))
        if i not in without
    )


def beside(settings, text):
    lines = text.splitlines()
    return "".join(f"{left},,{line},\n" for left, line in zip(settings + [","] * 999, lines))  # noqa: B905


def by_months(start, form, values=A, end=""):
    return "".join(
        start.format(1990 + k) + "".join(map(form.format, year)) + end + "\n"
        for k, year in enumerate(values.reshape(-1, 12))
    )


NAMED = {
    "a title with commas": (
        "angle",
        "Run 3, bench B, May\ntime,angle,volts\n" + rows("{t},{a},{b}"),
    ),
    "a setting above the header": ("angle", "Gain,2\ntime,angle\n" + rows("{t},{a}")),
    "settings that look like data": ("x", "240,2\n0.01,1\ntime,x\n" + rows("{t},{a}")),
    "a footer": ("x", "t,x\n" + rows("{t},{a}") + "End of run, saved, no errors, battery low\n"),
    "a units row with settings": (
        "CH1",
        "X,CH1,CH2,Start,Increment,\nSequence,Volt,Volt,-2e-03,1e-05,\n" + rows("{i},{a:e},{b:e},"),
    ),
    "a blank corner": ("CH1", ",CH1,CH3\nSecond,Volt,Volt\n" + rows("{t:e},{a},{b}, ")),
    "numbered channels": ("1", "x-axis,1,2\nsecond,Volt,Volt\n" + rows("{t:+E},{a:+E},{b:+E}")),
    "units in brackets, and a blank line": (
        "Channel A",
        "Time;Channel A;Channel B\n(ms);(V);(mV)\n\n" + rows("{t};{a};{b}").replace(".", ","),
    ),
    "a long list of settings": (
        "CH2",
        "Model,Scope 4\n"
        + "".join(f"Setting {k},{k},{k / 7}\n" for k in range(400))
        + "\nTIME,CH1,CH2\n"
        + rows("{t},{b},{a}"),
    ),
    "an empty first column": (
        "force",
        "Measurement\t\n***End***\t\n\t\nSamples\t240\t240\t\nX0\t0.0E+0\t0.0E+0\t\n***End***\t\t\t\n"
        "X_Value\tforce\tspeed\tComment\n" + rows("\t{a}\t{b}"),
    ),
    "four rows of headings": (
        "AirT",
        '"TOA5","Site","CR1000","1234","Std.32","CPU:met","55","Hourly"\n'
        '"TIMESTAMP","RECORD","AirT","RH"\n"TS","RN","Deg C","%"\n"","","Avg","Smp"\n'
        + rows('"{h}",{i},{a},{b}'),
    ),
    "names and units in comments": (
        "WSPD",
        "#YY  MM DD hh mm WSPD GST PTDY\n#yr  mo dy hr mn m/s  m/s  hPa\n"
        + rows("{h:%Y %m %d %H} 50 {a} {b} MM"),
    ),
    "a row of field widths": (
        "flow",
        "# A gauge\n#\nagency\tsite\tdatetime\tflow\tflag\n5s\t15s\t20d\t14n\t10s\n"
        + rows("AG\t01646500\t{d:%Y-%m-%d}\t{a}\tA"),
    ),
    "a header in a comment": (
        "TG",
        "Source: a station\n\n# STN,YYYYMMDD,   TG\n\n" + rows("  260,{d:%Y%m%d}, {a}"),
    ),
    "spaces in names, and a rule": (
        "Voltage (V)",
        "Time (s)   Voltage (V)\n--------   -----------\n" + rows("{t:8.2f}   {a:8.3f}"),
    ),
    "empty columns of events": (
        "Temp, °C",
        '"Plot Title: pond"\n"#","Date Time, GMT-05:00","Temp, °C","Coupler","End Of File"\n'
        + rows("{n},{h:%m/%d/%y %I:%M:%S %p},{a},,"),
    ),
    "a section mark": ("signal", "[Header]\nRate=100\ntime\tsignal\n[Data]\n" + rows("{t}\t{a}")),
    "row labels with no name": ("x", '"x" "y"\n' + rows('"{n}" {a} {b}')),
    "names that are also units": ("V", "Run 3, bench B\nt,V\n" + rows("{t},{a}")),
    "names with units": ("v (m/s)", "Run, bench\nt (s),v (m/s)\n" + rows("{t},{a}")),
    "a line that names the separator": ("x", "sep=;\nt;x\n" + rows("{t};{a}")),
    "a table with bars": ("x", "| t | x |\n|---|---|\n" + rows("| {t} | {a} |")),
    "settings for each channel": (
        "CH1",
        "Trace,CH1,CH2\nUnit,V,V\nSize,240,240\nStep,1e-3,1e-3\n[Data]\n" + rows(",{a},{b}"),
    ),
    "single quotes": ("II", "'Time','II'\n'hh:mm:ss.mmm','mV'\n" + rows("{t},{a}")),
    "names parted by wide spaces": ("Motor force", "Run time   Motor force\n" + rows("{t} {a}")),
    "a header on each page": (
        "x",
        "t x\n" + rows("{t} {a}", A[:9]) + "t x\n" + rows("{t} {a}", without=range(9)),
    ),
    "a channel that starts late": (
        "x",
        "t,x,y\n" + rows("{t},{a}", A[:15]) + rows("{t},{a},{b}", without=range(15)),
    ),
    "one column": ("Intensity, raw", "Laser 2\nIntensity, raw\n" + rows("{a}")),
}


@pytest.mark.parametrize("layout", NAMED)
def test_a_name_belongs_to_its_column_in_any_letter_case(layout):
    name, text = NAMED[layout]
    found = read(text, name.swapcase())
    np.testing.assert_array_equal(found.values, A)
    assert (found.name, found.notes) == (name, ())


UNNAMED = {
    "settings beside the data": beside(["Record Length,240", "Source,CH1"], rows("{t},{a}")),
    "a serial monitor": rows("{h:%H:%M:%S}.120 -> Temp = {a} C"),
    "Fortran's exponents": rows(" {t:.4E}  {a:.4E}").replace("E", "D"),
    "double spacing": rows("{a}\r\r"),
    "a comma after each value": rows("{a},"),
    "dates in words": rows("{h:%a %b %d %H:%M:%S %Y},{a}"),
    "many empty rows at the end": rows("{t},{a}") + ",\n" * 500_000,
    "a list": str(A.tolist()),
    "a printed array": str(A),
    "an array as Python shows it": repr(A),
    "an array with its type": repr(A.astype("f4")),
    "one line": " ".join(map(str, A)),
    "one line of decimal commas": "; ".join(map(str, A)).replace(".", ","),
    "padding after a power cut": rows("{t},{a}") + "\0" * 500,
    "UTF-16 with no mark": rows("{t}\t{a}\r").encode("utf-16-le"),
    "bytes of another alphabet": ("čas;rychlosť\n" + rows("{i};{a:.4f}")).encode("cp1250"),
}


@pytest.mark.parametrize("layout", UNNAMED)
def test_the_one_series_is_found_unasked(layout):
    found = read(UNNAMED[layout])
    np.testing.assert_array_equal(found.values, A)
    assert found.notes == ()


@pytest.mark.parametrize(
    ("form", "header", "interval", "unit"),
    [
        ("{t},{a}", "time (ms),x", 1e-5, "second"),
        ("{t},{a}", "Time,x\ns,V", 0.01, "second"),
        ("{t},{a}", "t,x", 0.01, ""),
        ("{h:%d/%m/%Y,%H:%M:%S},{a}", "Date,Time,x", 1, "hour"),
        ("{h:%m/%d/%Y %I:%M %p},{a}", "", 1, "hour"),
        ("{h:%d.%m.%Y %H:%M};{a}", "", 1, "hour"),
        ("{h:%d-%b-%Y %H:%M:%S}\t{a}", "", 1, "hour"),
        ("{h:%Y-%m-%dT%H:%M:%S}+01:00,{a}", "", 1, "hour"),
        ("{h:%H:%M},{a}", "", 1, "hour"),
        ("{i}:00:00,{a}", "elapsed,x", 1, "hour"),
        ("{i} days 00:00:00,{a}", "", 1, "day"),
        ("{h:%Y %m %d %H} {a}", "", 1, "hour"),
        ("{h:%Y,%j,%H%M},{a}", "Year,DOY,Time,x", 1, "hour"),
        ("{h:%Y,%j,%H},{a}", "YEAR,DOY,HR,x", 1, "hour"),
        ("{h:%Y-%m-%d},{h.hour},{a}", "date,hour,x", 1, "hour"),
        ("{h:%Y%m%d%H};{a}", "MESS_DATUM;x", 1, "hour"),
        ("{d:%d,%m,%Y},{a}", "day,month,year,x", 1, "day"),
        ("{d:%Y%m%d},{a}", "", 1, "day"),
        ('"{d:%B %d, %Y}",{a}', "", 1, "day"),
        ("{m:%d/%m/%Y},{a}", "", 1 / 12, "year"),
        ("{m:%m/%d/%Y},{a}", "", 1 / 12, "year"),
        ("{m:%Y-%m},{a}", "", 1 / 12, "year"),
        ("{m.year} {m.month} {a}", "", 1 / 12, "year"),
        ("{m:%Y,%b},{a}", "Year,Month,x", 1 / 12, "year"),
        ("{m:%Y %B} {a}", "", 1 / 12, "year"),
    ],
)
def test_time_in_any_form_gives_the_interval_and_shows_a_gap(form, header, interval, unit):
    found = read(f"{header}\n" + rows(form, without=range(200, 205)))
    np.testing.assert_array_equal(found.values, A[:200])
    assert "Gaps in time" in found.notes[0]
    assert found.sampling.interval == pytest.approx(interval, rel=1e-3)
    assert found.sampling.unit == unit


@pytest.mark.parametrize("form", ["{}-Q{}", "{}Q{}", "Q{1} {0}", "{},Q{}"])
def test_quarters_show_a_gap(form):
    kept = [*range(200), *range(205, 240)]
    found = read("".join(f"{form.format(1900 + i // 4, i % 4 + 1)},{A[i]}\n" for i in kept))
    np.testing.assert_array_equal(found.values, A[:200])
    assert found.sampling.duration(1) == "3 months"


@pytest.mark.parametrize(
    ("header", "form"), [("date,T", "{d},{a}"), ("t,T", "{i},{a}"), ("beat,time (ms)", "{i},{a}")]
)
def test_a_column_that_does_not_advance_is_no_time_whatever_its_name(header, form):
    np.testing.assert_array_equal(read(f"{header}\n" + rows(form)).values, A)
    with pytest.raises(RefusalError, match="several columns"):
        read(f"{header},P\n" + rows(form + ",{b}"))


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("date,x", "{d:%m/%d/%Y},{a}"),
        ("n,date,x", "{i},{d},{a}"),
        ("year,month,x", "{m:%Y,%m},{a}"),
    ],
)
def test_times_out_of_order_are_reported(header, form):
    order = np.random.default_rng(1).permutation(len(A))
    found = read(f"{header}\n" + "\n".join(np.array(rows(form).splitlines())[order]), "x")
    np.testing.assert_array_equal(found.values, A[order])
    assert "out of order" in found.notes[0]
    assert found.sampling is None


@pytest.mark.parametrize("times", [HOURS, np.arange(240)])
def test_times_that_repeat_are_reported_and_a_jump_ends_the_stretch(times):
    found = read(
        "time,x\n" + "".join(f"{times[i // 4 + 99 * (i >= 200)]},{A[i]}\n" for i in range(240))
    )
    np.testing.assert_array_equal(found.values, A[:200])
    assert "Times repeat" in found.notes[0]
    assert found.sampling is None


def with_blanks(form, blank):
    lines = [form.format(i, "" if i in blank else A[i], B[i]) for i in range(len(A))]
    return "\n".join([form.format("n", "x", "y"), *lines])


@pytest.mark.parametrize("form", ["{:>4} {:>8} {:>8}", "{:<4} {:<8} {:<8}"])
@pytest.mark.parametrize("first", [30, 235])
def test_a_blank_in_aligned_columns_is_a_gap_in_its_own_column(form, first):
    text = with_blanks(form, range(first, 238))
    found = read(text, "x")
    np.testing.assert_array_equal(found.values, A[:first])
    assert "Gaps" in found.notes[0]
    np.testing.assert_array_equal(read(text, "y").values, B)


def test_a_short_row_that_cannot_be_placed_is_a_gap():
    for name, values in (("x", A), ("y", B)):
        found = read(with_blanks("{} {} {}", [200]), name)
        np.testing.assert_array_equal(found.values, values[:200])
        assert "lack a cell" in found.notes[0]


def test_a_year_may_begin_with_blank_months():
    text = by_months("{}", "{:7.3f}").replace(f"{A[0]:7.3f}{A[1]:7.3f}", " " * 14, 1)
    heading = NAMES.removesuffix(",J-D,DJF\n").replace(",", "    ")
    np.testing.assert_array_equal(read(f"{heading}\n{text}").values, A[2:])


def test_a_first_row_that_may_number_the_columns_is_reported():
    text = pd.Series(A).to_csv(index=False)
    assert "header" in read(text).notes[0]
    np.testing.assert_array_equal(read(text, header=1).values, A)


def test_the_sheet_that_was_read_is_named():
    book = Workbook()
    for title, values in (("Trial", B[:50]), ("Run", A)):
        sheet = book.create_sheet(title)
        for value in values:
            sheet.append([value])
    book.save(file := io.BytesIO())
    assert "'Run'" in read(file.getvalue()).notes[0]


def test_a_few_true_minus_signs_are_read():
    text = "date,site,x\n" + rows("{d:%Y-%m-%d},North pier,{a}", (A - 2.1).round(2)[:60])
    np.testing.assert_array_equal(read(text.replace(",-", ",−")).values, (A - 2.1).round(2)[:60])


def test_a_row_before_the_first_time_is_not_data():
    found = read("min\tCH1\tCH2\n\t240\t240\n" + rows("{t}\t{a}\t{b}"), "CH1")
    np.testing.assert_array_equal(found.values, A)
    assert found.notes


def test_a_labelled_row_of_numbers_is_a_setting():
    found = read("Trace,CH1,CH2\nSize,240,240\nOffset,0,0\n" + rows(",{a},{b}"), "CH1")
    np.testing.assert_array_equal(found.values, A)
    assert "Offset" in found.notes[0]


def test_an_index_is_no_time():
    assert read("n,x\n" + rows("{i},{a}")).sampling is None


def test_a_workbook_s_durations_pass_a_day():
    book = Workbook()
    for row in [("elapsed", "x"), *((timedelta(minutes=30 * i), a) for i, a in enumerate(A))]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    found = read(file.getvalue())
    np.testing.assert_array_equal(found.values, A)
    assert (found.notes, found.sampling.duration(1)) == ((), "30 minutes")


NAMES = "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,J-D,DJF\n"


@pytest.mark.parametrize(
    "text",
    [
        by_months(" {}", "{:8.3f}"),
        " 1990 2009\n" + by_months(" {}", "{:8.3f}") + "  -99.99\n An index, from 2 sources\n",
        "Global means\n" + NAMES + by_months("{}", ",{}", end=",0.5,***"),
        NAMES + "".join(by_months("{}", ",{}", end=",1,2").splitlines(True)[::-1]),
    ],
)
def test_years_by_months_are_read_row_after_row(text):
    found = read(text)
    np.testing.assert_array_equal(found.values, A)
    assert any("row after row" in note for note in found.notes)
    np.testing.assert_array_equal(read(text, 3).values, A[1::12])


def test_twelve_channels_are_not_months():
    header = "n" + "".join(f",ch{k}" for k in range(12))
    with pytest.raises(RefusalError, match="several columns"):
        read(f"{header}\n" + by_months("{}", ",{}"))


def with_code(values, code, places=(30, 31, 60)):
    values = np.array(values, float)
    values[list(places)] = code
    return values


COUNTS = np.random.default_rng(1).poisson(6, len(A))


@pytest.mark.parametrize(
    ("values", "code"),
    [(A, -999), (A, 9999), (300 + A, -99.99), (40 * B, -99), (A, -32768), (A, 1e36), (COUNTS, -1)],
)
def test_a_code_that_stands_apart_is_a_gap(values, code):
    text = rows("{i},{a}", with_code(values, code))
    found = read(text)
    np.testing.assert_array_equal(found.values, values[61:])
    assert "code for a missing value" in found.notes[0]
    np.testing.assert_array_equal(read(text, missing=[]).values, with_code(values, code))


def test_two_codes_are_both_found():
    found = read(rows("{a}", with_code(with_code(A, -999), -888, (70, 80))))
    np.testing.assert_array_equal(found.values, A[81:])


@pytest.mark.parametrize(
    "values",
    [
        np.sign(B),
        np.sign(B.round()),
        np.maximum(0, 30 * B - 10),  # rain
        np.minimum(255, 40 * A).round(),
        with_code(A, 255),  # pulses, clipped
        with_code(A, 0, [30]),
        with_code(A, 70, [30]),
        (2 * A - 5).round(),  # whole degrees, down to −1
        np.minimum(99, 14 * A).round(),
    ],
)
def test_values_that_belong_are_data(values):
    found = read(rows("{i},{a}", values))
    np.testing.assert_array_equal(found.values, values)
    assert found.notes == ()


@pytest.mark.parametrize("form", ["{i},{a:.3f}", "{i};{a:.3f}", "{a:.3f}"])
@pytest.mark.parametrize("cell", ["NaN", "0", "12", "999", "ERR"])
def test_one_odd_cell_rescales_nothing(form, cell):
    text = rows(form).replace(f"{A[2]:.3f}", cell, 1)
    text = text.replace(".", ",") if ";" in form else text
    np.testing.assert_array_equal(read(text).values[-200:], A[-200:])


def test_a_point_between_semicolons_may_mark_thousands():
    text = "Datum;Besucher\n" + rows("{d:%d.%m.%Y};{a:.3f}")
    with pytest.raises(RefusalError, match=r"could be \d\.\d+ or \d{4}"):
        read(text)
    np.testing.assert_array_equal(read(text, decimal=",").values, (1000 * A).round())


def test_an_ambiguous_mark_is_asked_about():
    text = rows("{i}\t{a:.3f}").replace(".", ",")
    with pytest.raises(RefusalError, match=r"'5,000' could be 5\.000 or 5000"):
        read(text)
    np.testing.assert_array_equal(read(text, decimal=",").values, A)
    np.testing.assert_array_equal(read(text, decimal=".").values, (1000 * A).round())


@pytest.mark.parametrize("empty", ["", ","])
def test_empty_rows_are_a_gap_unless_the_times_go_on(empty):
    for form, length in [("{a},{b}", 200), ("{a},{t}", 240)]:
        lines = rows(form).splitlines()
        found = read("\n".join([*lines[:200], empty, *lines[200:]]), 1)
        np.testing.assert_array_equal(found.values, A[:length])
        assert bool(found.notes) == (length < 240)


def test_options_correct_a_reading():
    np.testing.assert_array_equal(read(rows("{t}~{a}"), separator="~").values, A)
    spectrum = "0,450.5,451\n" + rows("{n},{a},{b}")
    np.testing.assert_array_equal(read(spectrum, "450.5", header=1).values, A)
    assert read("Pendulum\n" + rows("{a}"), header=0).name == ""
    assert len(read(rows("{a}"), missing=[A[200]])) == 200
    assert Options.of("tab", "comma", "none", "-999, 9,5") == Options("\t", ",", 0, (-999, 9.5))


@pytest.mark.parametrize(
    "option",
    [{"separator": "ab"}, {"decimal": ";"}, {"header": -1}, {"header": 999}, {"missing": ["x"]}],
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(RefusalError, match=next(iter(option))):
        read(rows("{a}"), **option)


@pytest.mark.parametrize(
    "content",
    [
        "Keep the lid closed.\nThe detector was replaced in 2023 by the workshop.\n",
        "Chapter\n1\nIt was a dark night, and cold.\nNobody came.\nThe end\n",
        "".join(f"{k}. Turn the knob, then wait.\n" for k in range(1, 30)),
        '<?xml version="1.0"?>\n<svg><path d="\n' + rows("L {t} {a}") + '"/></svg>',
        "P2\n3 80\n255\n" + rows("{i} {i} {i}"),
        b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        b"BM" + np.random.default_rng(1).bytes(5000),
    ],
)
def test_prose_and_pictures_are_refused(content):
    with pytest.raises(RefusalError, match=r"no column of numbers|picture|not text"):
        read(content)


def test_a_stray_separator_is_refused_and_shifts_no_value():
    for row in (0, 1, 100, 101, 239):
        lines = rows("{t},{a}").splitlines()
        lines[row] = f"{row / 100},5,25"
        with pytest.raises(RefusalError, match="do not form one table"):
            read("t,x\n" + "\n".join(lines))


def test_an_archive_of_arrays_is_a_table():
    np.savez(file := io.BytesIO(), time_s=np.arange(240) / 50, x=A, rate=50, weights=B[:7])
    found = read(file.getvalue(), "X")
    np.testing.assert_array_equal(found.values, A)
    assert found.sampling.frequency(0.1) == "5 Hz"


@pytest.mark.parametrize("kind", ["i2", "f4"])
def test_sound_brings_its_rate(kind):
    wavfile.write(file := io.BytesIO(), 8000, (1000 * np.c_[A, B]).astype(kind))
    found = read(file.getvalue(), 2)
    np.testing.assert_array_equal(found.values, (1000 * B).astype(kind))
    assert found.sampling.frequency(0.25) == "2,000 Hz"

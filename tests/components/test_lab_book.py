import base64
import csv
import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

import app
import sgen_core as sg
from components.export import compute
from sgen_core.book.book import Book
from sgen_core.book.entries import MOST_ROWS, Entry, as_line
from sgen_core.book.spreadsheet import merged, to_csv
from sgen_core.measures import Reading
from sgen_core.service.warmup import Stage, has_reached
from sgen_core.sweeps.tables import open_table

STORED = Path(__file__).parents[1] / "stored/lab-book-1"
ROWS = json.loads((STORED / "rows.json").read_text(encoding="utf-8"))
POWER = {"x": "N", "y": "width", "fit": "power"}
EMPTY = Book({}, {})


def post(action, rows=ROWS, **texts):
    texts = {"site": "http://school:8050/lab/"} | texts
    return (
        app.server.test_client()
        .post(f"/api/book/{action}", json={"rows": rows, "texts": texts})
        .json
    )


def recorded(link):
    assert has_reached(Stage.PANELS, wait=300)
    client = app.server.test_client()
    while (reply := client.get("/api/book/readings", query_string={"link": link}).json) == {}:
        pass
    return reply


def noted(note):
    return {"r1234": Entry("2027-01-04T10:00:00.000Z", "v=1&N=50", note, {"N": 50.0}).written()}


def test_record_takes_the_numbers_that_the_page_shows():
    link = "N=50&K=17&phi=0.123&gain=1.5&sigma=0.03&panels=broadening,spectrum,escape,onset"
    reply = recorded(f"{link}&display=projector&pin=N%3D20&answers=hidden")
    values, model = reply["values"], sg.from_link(link)
    assert values["width"] == sg.measure(model, "width").value
    assert (values["N"], values["gain"], values["beta"]) == pytest.approx((50, 1.5, model.beta))
    assert f"{values['line']:.2f}" == compute("panel", name="spectrum", link=link).readings[0][1]
    wait = Reading(values["escape"], values["escape_error"]).row("", 2).measured
    assert wait == compute("panel", name="escape", link=link).readings[1][1]
    assert f"tau={values['tau']}" in reply["link"]
    assert sg.from_link(reply["link"]) == model
    assert not re.search("display|pin|answers", reply["link"])
    assert not [name for name in values if "theory" in name]


def test_a_reading_with_no_value_is_left_out_and_each_mode_has_its_columns():
    values = recorded("N=60&K=7,19&gain=0.5&sigma=0.03&panels=broadening")["values"]
    assert (values["K1"], values["K2"]) == (7, 19)
    assert "width" not in values


def test_the_first_format_opens_and_gives_the_law():
    shown = post("show", **POWER)
    assert (len(shown["rows"]), shown["unread"]) == (len(ROWS), [])
    assert {"Size N", "Width before noise"} <= set(shown["heads"])
    assert "Noise σ: 0.03" in shown["common"]
    exponent = float(shown["view"]["table"][1][1].split()[0].replace("−", "-"))
    assert exponent == pytest.approx(-0.5, abs=0.05)
    assert_same(
        merged(EMPTY, (STORED / "lab-book.csv").read_bytes()).changed, Book.read(ROWS).entries
    )


def assert_same(entries, others):
    assert list(entries) == list(others)
    for one, other in zip(entries.values(), others.values(), strict=True):
        assert (one.recorded, one.link, one.note) == (other.recorded, other.link, other.note)
        assert one.values == pytest.approx(other.values, rel=1e-9)


@pytest.mark.parametrize(
    ("separator", "decimal", "encoding"),
    [(",", ".", "utf-8-sig"), (";", ",", "cp1252"), (",", ",", "utf-8"), ("\t", ",", "utf-16")],
)
def test_the_csv_comes_back_from_a_spreadsheet(separator, decimal, encoding):
    table = pd.read_csv(io.StringIO(post("save")["text"])).iloc[:, ::-1]
    data = table.to_csv(sep=separator, decimal=decimal, index=False).encode(encoding)
    assert_same(merged(EMPTY, data).changed, Book.read(ROWS).entries)
    assert merged(Book.read(ROWS), data) == ({}, "Rows added: none.")
    in_sweeps = open_table(data)
    assert in_sweeps.axes[0] == "N"
    assert in_sweeps.numbers("width").tolist() == table.width.tolist()


def test_the_csv_is_written_for_the_visitors_spreadsheet():
    text = post("save", decimal=",")["text"]
    assert ";0,123;" in text
    assert_same(merged(EMPTY, text.encode()).changed, Book.read(ROWS).entries)


def test_a_title_above_it_and_cells_that_a_spreadsheet_could_not_read():
    text = "sep=;\nMy results\nN;width;width_error;Link\n5;0,25;4.3e-05;N=5\n6;oops;0,01;N=6\n"
    changed, message = merged(EMPTY, text.encode())
    assert [entry.values for entry in changed.values()] == [
        {"N": 5, "width": 0.25, "width_error": 4.3e-5},
        {"N": 6, "width_error": 0.01},
    ]
    assert "hold no number: 1." in message


def test_a_file_adds_to_the_book_and_takes_nothing_away():
    book = Book.read(ROWS)
    table = pd.read_csv(io.StringIO(to_csv(book)), dtype={"note": str, "gain": str})
    table = table.assign(root=table.N**0.5, mood="fine", width=1.0, note="mine", gain="01. Mai")
    changed, message = merged(book, pd.concat([table, table[:1]]).to_csv(index=False).encode())
    *old, copy = changed.values()
    for entry, before in zip(old, book.entries.values(), strict=True):
        assert entry.values == before.values | {"root": pytest.approx(before.values["N"] ** 0.5)}
        assert entry.note == (f"{before.note} / mine" if before.note else "mine")
    assert (copy.values["width"], copy.values["gain"]) == (1, 1.5)
    assert re.search("added: 1.*a column: 5.*differ: 5.*no numbers: mood", message)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("=+-@';,\" \t\n1aσ<", max_size=8).map(as_line), st.booleans())
def test_a_note_is_no_formula_in_any_spreadsheet_and_comes_back_as_it_was(note, decimal_comma):
    text = to_csv(Book.read(noted(note)), decimal_comma)
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert merged(EMPTY, text.encode()).changed["r1234"].note == note


def test_the_file_to_hand_in_holds_everything_and_words_stay_words():
    words = "</script><img src=x onerror=alert(1)> & a_b"
    rows = ROWS | noted(words) | {"rbad1": words}
    page = BeautifulSoup(
        post("hand_in", rows, title=words, remarks=words, **POWER)["text"], "html.parser"
    )
    assert not page.select("img, [src], link[href^=http]")
    figure = json.loads(page.select_one(".charts script").string)
    assert figure["layout"]["xaxis"]["title"]["text"] == "Size N"
    text = page.main.get_text(" ")
    assert text.count(words) == 4
    assert re.search(r"Exponent b.* −0\.[45]", text)
    assert all(entry.note in text for entry in Book.read(ROWS).entries.values())
    links = [link["href"] for link in page.select("a")]
    assert sorted(links) == sorted(
        f"http://school:8050/lab/?{e.link}" for e in Book.read(rows).entries.values()
    )


def test_with_answers_hidden_no_export_holds_a_prediction_or_leads_to_one():
    values = {"N": 50.0, "width": 0.1, "width_theory": 0.4242}
    rows = {"r1234": Entry("2027", "v=1&N=50", "", values).written()}
    assert "0.4242" in post("save", rows)["text"]
    for action in ("save", "hand_in", "show"):
        reply = post(action, rows, link="answers=hidden")
        text = reply.get("text", str(reply)).partition("</main>")[0]
        assert "0.4242" not in text
        assert "answers=hidden" in text
    back = merged(EMPTY, post("save", rows, link="answers=hidden")["text"].encode())
    assert back.changed["r1234"].link == "v=1&N=50"


def test_half_of_a_character_in_a_note_spoils_nothing():
    rows = {"r1234": json.dumps(GOOD | {"note": "cut \ud83d"})}
    assert ",cut ?," in post("save", rows)["text"]


GOOD = json.loads(noted("")["r1234"])
DAMAGE = [{"note": 1}, {"link": "hello"}, {"values": {"N": "5"}}, {"values": [1]}, {"format": "1"}]
DAMAGE += [{"values": {"N": float("nan")}}, {"values": {"link": 1}}, {"values": {"N": 10**400}}]


@pytest.mark.parametrize(
    "text",
    ["", "{", "null", "[" * 10**5, *(json.dumps(GOOD | one) for one in DAMAGE)],
    ids=range(12),
)
def test_a_damaged_row_or_a_later_one_costs_no_other(text):
    shown = post("show", ROWS | {"rbad1": text, "rnew1": '{"format": 2}'})
    assert len(shown["rows"]) == len(ROWS)
    assert [row["problem"][:7] for row in shown["unread"]] == ["Damaged", "From a "]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "column of links"),
        (b"x,y\n1,2\n", "column of links"),
        (b"link,lab_book\nN=5,2\n", "later version"),
        (b"link,N\nhello,2\n", "key=value"),
        (b"link,N\n" + b"N=5,5\n" * (MOST_ROWS + 1), "at most 1,000 rows"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(data, cause):
    assert cause in post("add", file=base64.b64encode(data).decode())["failed"]


@pytest.mark.parametrize("sent", [None, {"rows": [], "texts": {}}, {"rows": {"r": 1}, "texts": {}}])
def test_a_malformed_request_is_refused(sent):
    assert (
        "The request" in app.server.test_client().post("/api/book/show", json=sent).json["failed"]
    )

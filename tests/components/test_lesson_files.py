"""A teacher's own lesson files."""

import base64
import itertools
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from components.explore.explorer import apply_edit, open_link, patch
from components.explore.lesson_checks import lesson_problems
from components.lessons import lesson_files, read_lesson
from components.lessons.prose import FORMATS

OWN = """[lesson]
title = Café <b>tones</b>

[100% below]
link = http://10.0.0.7:8050/?N=30&K=4&gain=0.5
panel = portrait
text = It’s quiet,
    isn’t it?
"""
MARKDOWN = OWN.replace("[lesson]", "[lesson]\nformat = markdown")


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("SGEN_LESSONS", str(tmp_path))
    seconds = itertools.count(1)

    def write(text, name="own.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        os.utime(tmp_path / name, (0, next(seconds)))  # a file's clock is coarse

    return write


def problems(name="own"):
    return lesson_problems(name, read_lesson(lesson_files()[name]))


def shown_text():
    return patch(open_link("lesson=own")[0])["lesson-text"]["html"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_teachers_file_is_a_lesson_however_it_was_saved(tmp_path, monkeypatch, encoding):
    (tmp_path / "own.txt").write_text(OWN, encoding, newline="\r\n")
    monkeypatch.setenv("SGEN_LESSONS", str(tmp_path))
    scene, alerts = open_link("lesson=own")
    assert (scene.model.N, scene.model.gain, alerts) == (30, 0.5, [])
    assert patch(scene)["lesson-text"]["html"] == "It’s quiet, isn’t it?"
    assert patch(scene)["lesson-place"]["html"].startswith("Café &lt;b&gt;")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("panel =", "pannel =", "has 'pannel', which is none of"),
        ("    isn’t", "isn’t", "line 8"),
        ("[lesson]", "[intro]", r"needs a \[lesson\] section"),
        ("[lesson]", "[lesson]\nformat = markdwon", "did you mean markdown"),
        ("text =", "choices = A\n  B\ntext =", "needs a question"),
        ("text =", "question = ?\nchoices = A, B\ntext =", "each on a line of its own"),
        ("text =", "question = ?\nchoices = * A\n  * B\ntext =", "only one choice"),
    ],
)
def test_a_faulty_file_is_explained_and_the_page_still_works(write, old, new, message):
    write(OWN.replace(old, new))
    scene, [alert] = open_link("lesson=own&N=70")
    assert re.search(f"own.txt: .*{message}", alert)
    assert scene.model.N == 70


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (OWN.replace("[lesson]", "[lesson]\nsumary = A"), "did you mean summary?"),
        (OWN + "  question = Why?", "'question =' is indented, so it is read as more of 'text'"),
        (OWN + "  [Next]", "'[Next]' is indented"),
        (OWN + "try = alpha=2", "Its network has no control 'alpha' to try"),
        (OWN + "try = sgima=2", "There is no control 'sgima' to try"),
        (OWN + "try = N=30", "changes nothing"),
        (OWN + "try = N=1", "N must be"),
        (OWN + "controls = alpha", "no control 'alpha' to point at"),
        (OWN.replace("N=30", "N=30&hide=nothing"), "hide must be"),
        (MARKDOWN + r"answer = $\frac{1$", "The formula '\\frac{1' cannot be read"),
    ],
)
def test_a_slip_is_reported_and_the_lesson_still_opens(write, text, problem):
    write(text)
    assert problem in problems()[0]
    assert open_link("lesson=own")[0].model.N == 30


def test_a_file_that_hides_another_says_so(write):
    for name in ("onset.txt", "1-own.txt", "2-own.txt"):
        write(OWN, name)
    assert "onset.txt hides the built-in lesson 2-onset.txt" in problems("onset")[0]
    assert "2-own.txt hides 1-own.txt" in problems()[0]


def test_files_are_in_the_order_of_their_numbers(write):
    for name in ("10-c.txt", "a.txt", "9-b.txt", "2024.txt"):
        write(OWN, name)
    assert list(lesson_files())[-4:] == ["b", "c", "2024", "a"]


def test_a_reload_shows_a_mended_link_and_otherwise_the_students_own_state(write):
    write(OWN)
    address = apply_edit(open_link("lesson=own&display=projector")[0], "K", "9")[0].link
    write(OWN.replace("quiet", "still"))
    assert open_link(address)[0].link == address
    write(OWN.replace("N=30", "N=44"))
    scene, [alert] = open_link(address)
    assert scene.link == open_link("lesson=own&display=projector")[0].link
    assert (scene.model.N, "opens afresh" in alert) == (44, True)


def test_what_a_step_hides_ends_with_the_step(write):
    write(OWN.replace("N=30", "N=30&hide=K"))
    scene = open_link("lesson=own&hide=N")[0]
    assert patch(scene)["K-control"]["hidden"]
    assert patch(scene)["N-control"]["hidden"]
    assert "hide=N&" in scene.link


def test_answers_that_a_step_hides_can_be_revealed_and_are_not_kept(write):
    write(OWN.replace("N=30", "N=30&answers=hidden"))
    scene = open_link("lesson=own")[0]
    assert not patch(scene)["answers-control"]["hidden"]
    assert "answers" not in patch(scene)["explore"]["data-kept"]
    revealed = open_link(apply_edit(scene, "answers", "shown")[0].link)[0]
    assert patch(revealed)["page"]["data-answers"] == "shown"


def test_a_file_without_a_format_stays_plain_text(write):
    write(OWN + "\n    a *b* _c_ $1 or $2, [d](e) <i> β_c")
    assert shown_text().endswith("it? a *b* _c_ $1 or $2, [d](e) &lt;i&gt; β<sub>c</sub>")


def test_markdown_has_paragraphs_emphasis_links_and_formulas(write):
    write(MARKDOWN + "\n    *So* β_c and β_c, [see](https://example.edu/a): $\\sigma/\\sqrt{N}$")
    page = BeautifulSoup(shown_text(), "html.parser")
    assert [len(page(tag)) for tag in ("p", "em", "sub")] == [2, 1, 2]
    assert (page.a["href"], page.img["alt"]) == ("https://example.edu/a", r"\sigma/\sqrt{N}")
    drawing = ElementTree.fromstring(base64.b64decode(page.img["src"].partition(",")[2]))
    assert len(drawing.findall(".//{*}path")) >= 4
    assert not problems()


def test_the_manuals_lesson_has_no_problem(write):
    manual = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
    write(re.search(r"```ini\n(.*?)```", manual, re.DOTALL)[1])
    assert not problems()
    assert read_lesson(lesson_files()["own"]).steps[0].right == 2


PIECES = ["<b onclick=x>", "</p>", "[a](", "![a](", "javascript:x", "//example.edu", ")", '"', "*"]
PIECES += ["$", "$$", r"\text{", "}", "x", " ", "\n\n", "`", "<", ">", "- ", "&lt;", "_c"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_markdown_lets_no_html_through_and_fetches_nothing(text):
    allowed = {"p", "em", "strong", "a", "ul", "li", "code", "sub", "span", "div", "img", "br"}
    for tag in BeautifulSoup(FORMATS["markdown"].paragraphs(text), "html.parser")(True):
        assert tag.name in allowed
        assert set(tag.attrs) <= {"class", "href", "target", "rel", "title", "src", "alt", "style"}
        assert tag.get("src", "data:").startswith("data:")
        assert not tag.get("href", "").startswith("javascript")

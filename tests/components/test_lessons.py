import re

import pytest

from components.explore.explorer import lesson_problems, open_link, patch
from components.explore.lesson_card import step_link
from components.explore.presets import PRESETS
from components.export import compute
from components.lessons import lesson_files, read_lesson

LESSONS = {name: read_lesson(path) for name, path in lesson_files().items()}
STEPS = [(name, n) for name, lesson in LESSONS.items() for n in range(1, len(lesson.steps) + 1)]
OWN = """[lesson]
title = Café <b>tones</b>

[100% below]
link = http://10.0.0.7:8050/?N=30&K=4&gain=0.5
panel = portrait
text = It’s quiet,
    isn’t it?
"""


def first_number(text):
    text = text.replace(",", "").replace("−", "-")
    power = re.search("×10([⁻⁰¹²³⁴-⁹]+)", text)
    exponent = int(power[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))) if power else 0
    return float(re.search(r"-?[\d.]+", text)[0]) * 10**exponent


def assert_shows(link, panel, claim):
    panel, claim = claim.split(" > ") if " > " in claim else (panel, claim)
    view = compute("panel", name=panel, link=link)
    if bounds := re.fullmatch(r"(.+): (\S+) to (\S+)", claim):
        reading = next(row for row in view.readings if row.label.startswith(bounds[1]))
        assert float(bounds[2]) <= first_number(reading.measured) <= float(bounds[3])
    else:
        assert claim in " ".join([view.note, *(cell for row in view.readings for cell in row)])


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_each_step_shows_what_its_text_claims(name, number):
    step = LESSONS[name].steps[number - 1]
    assert step.question
    assert step.shows
    assert bool(step.then_shows) == bool(step.edits)
    for claim in step.shows:
        assert_shows(step_link(name, number), step.panel, claim)
    for claim in step.then_shows:
        assert_shows(step_link(name, number, tried="on"), step.panel, claim)


def test_lessons_and_presets_open_with_no_alert():
    assert not [problem for item in LESSONS.items() for problem in lesson_problems(*item)]
    assert not [alert for preset in PRESETS for alert in open_link(preset.link)[1]]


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
    ],
)
def test_a_faulty_file_is_explained_and_the_page_still_works(
    tmp_path, monkeypatch, old, new, message
):
    (tmp_path / "own.txt").write_text(OWN.replace(old, new), "utf-8")
    monkeypatch.setenv("SGEN_LESSONS", str(tmp_path))
    scene, [alert] = open_link("lesson=own&N=70")
    assert re.search(f"own.txt: .*{message}", alert)
    assert scene.model.N == 70

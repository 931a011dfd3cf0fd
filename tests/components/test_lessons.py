import re

import numpy as np
import pytest

from components.explore.explorer import apply_edit, open_link, patch
from components.explore.lesson_checks import lesson_problems
from components.explore.lesson_link import step_link
from components.explore.presets import PRESETS
from components.explore.running_routes import setting_of
from components.export import compute
from components.lessons import lesson_files, read_lesson
from sgen_core.service.running import Running

LESSONS = {name: read_lesson(path) for name, path in lesson_files().items()}
STEPS = [(name, n) for name, lesson in LESSONS.items() for n in range(1, len(lesson.steps) + 1)]
RUNNING_STEPS = [(name, n) for name, n in STEPS if LESSONS[name].steps[n - 1].panel == "playback"]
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
        reading = next(row for row in view.readings if row[0].startswith(bounds[1]))
        assert float(bounds[2]) <= first_number(reading[1]) <= float(bounds[3])
    else:
        assert claim in " ".join([view.note, *(cell for row in view.readings for cell in row)])


def watch(running, seconds):
    """What a student sees of the running system in this time, by the names that claims use."""
    meter, (own, *twins) = running.setting.meter, running.simulations
    seen = []
    for _ in range(5 * seconds):
        running.skip(max(running.setting.speed // 5, 1))
        seen.append(meter.amplitudes(own.state))
    names = [f"Amplitude at {round(mode.wave_number, 1):g}" for mode in meter.modes]
    leads = [row.argmax() for row in seen if row.max() > 2 * row.min()]
    readings = dict(zip(names, seen[-1], strict=True))
    readings["Changes of lead"] = np.count_nonzero(np.diff(leads))
    return readings | {"Distance": np.std(twins[0].state - own.state) if twins else None}


def last_R_of_the_lead(link, change):
    """As the slider is moved slowly."""
    scene, running = open_link(link)[0], Running(setting_of({"link": link}))
    while running.setting.meter.leader(running.simulations[0].state) == scene.model.start:
        scene, _ = apply_edit(scene, "R", str(scene.model.R[1] + change))
        running.change_to(setting_of({"link": scene.link}))
        running.skip(10 * running.setting.speed)
    return scene.model.R[1]


def assert_runs_as_claimed(running, claims):
    readings = watch(running, 20)
    for claim in claims:
        name, low, high = re.fullmatch(r"(.+): (\S+) to (\S+)", claim).groups()
        if name.startswith("Holds the lead"):
            change = 0.01 if "up to" in name else -0.01
            readings[name] = last_R_of_the_lead(running.setting.link, change)
        assert float(low) <= readings[name] <= float(high), claim


@pytest.mark.parametrize(("name", "number"), RUNNING_STEPS)
def test_each_step_of_the_running_system_does_what_its_text_claims(name, number):
    step = LESSONS[name].steps[number - 1]
    is_kicked = "Press Kick" in step.question
    assert step.shows
    assert bool(step.then_shows) == bool(step.edits or is_kicked)
    running = Running(setting_of({"link": step_link(name, number)}))
    running.change_to(running.setting)
    assert_runs_as_claimed(running, step.shows)
    running.change_to(setting_of({"link": step_link(name, number, tried="on")}))
    if is_kicked:
        running.kick()
    assert running.simulations[0].time > 0
    assert_runs_as_claimed(running, step.then_shows)


@pytest.mark.parametrize(("name", "number"), [s for s in STEPS if s not in RUNNING_STEPS])
def test_each_step_shows_what_its_text_claims(name, number):
    step = LESSONS[name].steps[number - 1]
    assert step.question
    assert step.shows
    assert bool(step.then_shows) == bool(step.edits)
    for claim in step.shows:
        assert_shows(step_link(name, number, choice="0"), step.panel, claim)
    for claim in step.then_shows:
        assert_shows(step_link(name, number, tried="on", pin=""), step.panel, claim)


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

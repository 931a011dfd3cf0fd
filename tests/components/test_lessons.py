import re

import numpy as np
import pytest

import sgen_core as sg
from components.explore.answers import are_hidden
from components.explore.explorer import apply_edit, open_link, patch, pinned_scene
from components.explore.lesson_card import TWINS, pointed_controls
from components.explore.lesson_checks import lesson_problems
from components.explore.lesson_link import step_link
from components.explore.presets import PRESETS
from components.explore.running_routes import setting_of
from components.export import compute
from components.lessons import lesson_files, read_lesson
from sgen_core.service.running import Running

LESSONS = {name: read_lesson(path) for name, path in lesson_files().items()}
STEPS = [(name, n) for name, lesson in LESSONS.items() for n in range(1, len(lesson.steps) + 1)]
ASKING_STEPS = [(name, n) for name, n in STEPS if LESSONS[name].steps[n - 1].choices]
RUNNING_STEPS = [(name, n) for name, n in STEPS if LESSONS[name].steps[n - 1].panel == "playback"]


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
    running.change_to(setting_of({"link": by_hand(name, number)[0]}))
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


def by_hand(name, number):
    """Each link that a student may reach with the controls that the step points at."""
    step = LESSONS[name].steps[number - 1]
    scene = open_link(step_link(name, number, choice="0"))[0]
    if "reseed" in pointed_controls(step):
        return [(scene := apply_edit(scene, "reseed", "")[0]).link for _ in range(5)]
    wanted = patch(open_link(step_link(name, number, tried="on"))[0])
    for key, text in step.edits.items():
        slider = f"{TWINS.get(key, key)}-slider"
        if slider in wanted and TWINS.get(key, key) in pointed_controls(step):
            key, text = slider, wanted[slider]["value"]  # its nearest stop
        scene, alerts = apply_edit(scene, key, text)
        assert not alerts
    return [scene.link]


@pytest.mark.parametrize(("name", "number"), [s for s in STEPS if s not in RUNNING_STEPS])
def test_each_step_shows_the_same_when_it_is_done_by_hand(name, number):
    step = LESSONS[name].steps[number - 1]
    for link in by_hand(name, number):
        if (name, number) != ("generator", 4):  # whose line is somewhere else for each seed
            for claim in step.then_shows:
                assert_shows(link, step.panel, claim)


def test_every_new_seed_of_random_weights_gives_one_main_line():
    for link in by_hand("generator", 4):
        series = sg.simulate(sg.from_link(link), 4096).series
        power = abs(np.fft.rfft(series * np.hanning(len(series)))) ** 2
        peak = power.argmax()
        assert power[max(peak - 3, 0) : peak + 4].sum() > 0.9 * power.sum()


@pytest.mark.parametrize(("name", "number"), ASKING_STEPS)
def test_nothing_gives_an_answer_away_until_the_student_has_chosen(name, number):
    step = LESSONS[name].steps[number - 1]
    asking = open_link(step_link(name, number))[0]
    chosen = apply_edit(asking, "choice", str(step.right))[0]
    assert are_hidden(asking)
    assert are_hidden(chosen) == ("answers" in step.pairs)
    for scene, is_open in ((asking, True), (chosen, False)):
        card = patch(scene)
        assert card["lesson-reveal"]["hidden"] == is_open
        assert card["lesson-try"]["hidden"] == (is_open or not step.edits)
        assert (card["lesson-answer"]["html"] == "") == is_open
    assert patch(chosen)["lesson-right"]["html"].startswith("As you predicted")
    assert apply_edit(chosen, "choice", str(step.right % 2 + 1))[0] == chosen


def test_the_law_of_the_width_appears_only_after_the_choice():
    def labels(**more):
        view = compute("panel", name="broadening", link=step_link("noise", 3, **more))
        return " ".join(row[0] for row in view.readings)

    assert "√N" not in labels() + labels(pin="N=50&K=17&sigma=0.1")
    assert "√N" in labels(choice="1")


def test_a_panel_does_not_offer_the_experiment_before_the_choice():
    assert compute("panel", name="portrait", link=step_link("onset", 1)).offer is None
    assert compute("panel", name="portrait", link=step_link("onset", 1, choice="1")).offer


def test_do_it_for_me_pins_the_state_before_unless_the_student_has_a_pin():
    scene = open_link(step_link("noise", 3, choice="2"))[0]
    tried = open_link(patch(scene)["lesson-try"]["data-open"])[0]
    assert (tried.model.N, pinned_scene(tried).model) == (800, scene.model)
    assert patch(tried)["choice"]["value"] == "2"
    own = apply_edit(apply_edit(scene, "N", "200")[0], "pin", "")[0]
    assert pinned_scene(open_link(patch(own)["lesson-try"]["data-open"])[0]).model.N == 200


def test_the_strip_of_the_beat_shows_it_swell_and_fade():
    [beat] = [preset for preset in PRESETS if preset.title == "A beat"]
    strip = compute("panel", name="portrait", link=beat.link).charts[1].traces[0].y
    envelope = abs(strip[: len(strip) // 10 * 10]).reshape(-1, 10).max(axis=1)
    is_loud = envelope > envelope.max() / 2
    assert np.count_nonzero(np.diff(is_loud)) >= 3


def test_lessons_and_presets_open_with_no_alert():
    assert not [problem for item in LESSONS.items() for problem in lesson_problems(*item)]
    assert not [alert for preset in PRESETS for alert in open_link(preset.link)[1]]

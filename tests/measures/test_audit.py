"""A reading agrees with its prediction, or one of the two is withheld with a reason."""

import pytest

import sgen_core as sg
from benchmarks import audit
from components.explore.explorer import open_link
from components.explore.lesson_card import step_link
from components.explore.presets import PRESETS
from components.lessons import lesson_files, read_lesson
from sgen_core.models.architectures import ARCHITECTURES


def shown_states():
    """Every example, preset and lesson step, before the step's edits and after."""
    links = [f"arch={name}" for name in ARCHITECTURES] + [preset.link for preset in PRESETS]
    for name, path in lesson_files().items():
        for number in range(1, len(read_lesson(path).steps) + 1):
            links += [step_link(name, number), step_link(name, number, tried="on")]
    return sorted({sg.to_link(open_link(link)[0].model) for link in links})


@pytest.mark.parametrize("link", shown_states())
def test_what_the_product_shows_by_itself(link):
    found = audit.readings(sg.from_link(link), tau=0.03)
    assert "amplitude" in found
    assert audit.faults(found) == {}


def test_the_one_mode_perceptron_mostly_has_its_predictions():
    shares, problems = audit.audit(audit.one_mode, 100, 1, list(audit.COVERAGE))
    assert problems == []
    assert all(shares[name] >= target for name, target in audit.COVERAGE.items())


def test_anywhere_that_the_sliders_reach():
    shares, problems = audit.audit(lambda rng: audit.anywhere(rng, 200), 30, 1, workers=None)
    assert problems == []
    assert shares["amplitude"] > 0.2


def test_one_mode_with_any_function_bias_and_drive():
    names = ["amplitude", "frequency", "width", "locking"]
    shares, problems = audit.audit(audit.one_mode_of_any_neuron, 30, 1, names)
    assert problems == []
    assert shares["amplitude"] > 0.3


def test_any_neuron_anywhere():
    shares, problems = audit.audit(lambda rng: audit.any_neuron_anywhere(rng, 60), 8, 1)
    assert problems == []
    assert shares


def test_the_audit_can_fail():
    right = sg.measure(sg.Perceptron(N=50, K=7, phi=0.1, gain=1.5), "amplitude")
    wrong = sg.Reading(1.06 * right.predicted, 0.0, right.predicted, measure=right.measure)
    mute = sg.Reading(right.value, measure=right.measure)
    assert set(audit.faults({"right": right, "wrong": wrong, "mute": mute})) == {"wrong", "mute"}

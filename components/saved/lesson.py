"""A whole lesson as states: each step asked, answered, done for the student, and done by hand."""

from itertools import pairwise

from ..explore.answers import ANSWERS
from ..explore.catalogue import CONTROLS
from ..explore.controls import Slider
from ..explore.lesson_card import TWINS
from ..explore.lesson_link import (
    CHOICE,
    LESSON,
    SENDERS,
    STEP,
    TRIED,
    find_lesson,
    step_link,
    step_of,
)
from ..explore.scene import Scene
from ..lessons import Step
from .sliders import STOPS, between, moved, value_of, variable
from .states import State, hides_answers, opened

USUAL_STOPS = 9


def whole_lesson(scene: Scene, count: int | None) -> list[State]:
    """With the scene's own step first."""
    name, count = scene[LESSON], USUAL_STOPS if count is None else STOPS.check(count)
    kept = {key: text for key, text in scene.chosen.items() if key in SENDERS}
    if hides_answers(step_of(scene)):
        kept.pop(ANSWERS.key, None)
    steps = [
        _step_states(step, step_link(name, number, **kept), step_place(number), count)
        for number, step in enumerate(find_lesson(name).steps, 1)
    ]
    for earlier, later in pairwise(steps):
        for state in earlier:
            state.presses["lesson-next"] = later[0]
        for state in later:
            state.presses["lesson-back"] = earlier[0]
    steps.insert(0, steps.pop(scene[STEP] - 1))
    return [state for states in steps for state in states]


def step_place(number: int) -> str:
    return f"{STEP.key}={number}"


def _step_states(step: Step, link: str, place: str, count: int) -> list[State]:
    """The first is the one that the step opens on."""
    first = before = State.of(opened(link))
    if step.choices:
        before = first.presses[CHOICE.key] = State.of(opened(f"{link}&{CHOICE.key}=0"))
    states = [first, before] if step.choices else [first]
    if step.edits:
        tried = State.of(opened(f"{link}&{TRIED}=on"), origin=before.link)
        later = _by_hand(step, before, tried, count)
        for state in [before, *later]:
            state.presses["lesson-try"] = tried
        states += later
    for state in states:
        state.sliders, state.place = before.sliders, place
    return states


def _by_hand(step: Step, before: State, tried: State, count: int) -> list[State]:
    """The stops of a slider that goes from the one state to the other, if there is such a one."""
    start, end = opened(before.link), opened(tried.link)
    key, *others = (TWINS.get(key, key) for key in step.edits)
    if others or key not in variable(start) or not isinstance(CONTROLS[key], Slider):
        return [tried]
    ends = {value_of(start, key): before, value_of(end, key): tried}
    if len(ends) < 2:
        return [tried]
    stops = between(key, min(ends), max(ends), count)
    row = [
        ends.get(stop)
        or State.of(end.with_model(moved(start, {key: stop}).model), origin=before.link)
        for stop in stops
    ]
    before.sliders = {key: stops}
    for state in row:
        state.slides[f"{key}-slider"] = row
    return [state for state in row if state is not before]

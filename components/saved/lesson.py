"""A whole lesson as states: each step asked, answered, done for the student, and done by hand."""

from itertools import pairwise

from ..explore.answers import ANSWERS
from ..explore.catalogue import CONTROLS
from ..explore.controls import Slider
from ..explore.lesson_card import TWINS
from ..explore.lesson_link import CHOICE, LESSON, SENDERS, STEP, TRIED, find_lesson, step_link
from ..explore.scene import Scene
from ..lessons import Step
from .sliders import STOPS, between, moved, value_of, variable
from .states import State, hides_its_own, opened

USUAL_STOPS = 9


def whole_lesson(scene: Scene, count: int | None) -> list[State]:
    """With the scene's own step first."""
    name, count = scene[LESSON], USUAL_STOPS if count is None else STOPS.check(count)
    kept = {key: text for key, text in scene.chosen.items() if key in SENDERS}
    if hides_its_own(scene):
        kept.pop(ANSWERS.key, None)
    steps = [
        _step_states(step, step_link(name, number, **kept), count)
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


def _step_states(step: Step, link: str, count: int) -> list[State]:
    """The first is the one that the step opens on."""
    first = before = State(opened(link))
    if step.choices:
        before = first.presses[CHOICE.key] = State(opened(f"{link}&{CHOICE.key}=0"))
    states = [first, before] if step.choices else [first]
    if step.edits:
        tried = State(opened(f"{link}&{TRIED}=on"), origin=before.scene.link)
        later = _by_hand(step, before, tried, count)
        for state in [before, *later]:
            state.presses["lesson-try"] = tried
        states += later
    for state in states:
        state.sliders, state.place = before.sliders, step_place(first.scene[STEP])
    return states


def _by_hand(step: Step, before: State, tried: State, count: int) -> list[State]:
    """The stops of a slider that goes from the one state to the other, if there is such a one."""
    key, *others = (TWINS.get(key, key) for key in step.edits)
    if others or key not in variable(before.scene) or not isinstance(CONTROLS[key], Slider):
        return [tried]
    ends = {value_of(state.scene, key): state for state in (before, tried)}
    if len(ends) < 2:
        return [tried]
    stops = between(key, min(ends), max(ends), count)
    start = before.scene
    row = [
        ends.get(stop)
        or State(tried.scene.with_model(moved(start, {key: stop}).model), origin=tried.origin)
        for stop in stops
    ]
    before.sliders = {key: stops}
    for state in row:
        state.slides[f"{key}-slider"] = row
    return [state for state in row if state is not before]

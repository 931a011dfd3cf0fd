"""What a lesson's author should mend."""

from collections.abc import Iterator

from ..lessons import BUILT_IN, Lesson, Step, hidden_by, lesson_files
from .catalogue import CONTROLS, control_of, shown_panels
from .explorer import applied, open_link
from .lesson_link import step_link


def lesson_problems(name: str, lesson: Lesson) -> list[str]:
    path, problems = lesson_files()[name], list(lesson.slips)
    for other in hidden_by(path):
        whose = "the built-in lesson " if other.parent == BUILT_IN else ""
        problems.append(f"{path.name} hides {whose}{other.name}: both are “{name}”. Rename it.")
    for number, step in enumerate(lesson.steps, 1):
        found = [*_of_state(step_link(name, number), step), *_of_words(lesson, step)]
        problems += [f"[{step.title}] {problem}" for problem in found]
    return problems


def _of_state(link: str, step: Step) -> Iterator[str]:
    scene, alerts = open_link(link)
    yield from alerts
    for key in step.controls:
        if key not in CONTROLS or not CONTROLS[key].binding.applies(scene):
            yield f"Its network has no control '{key}' to point at."
    before = scene
    for key, text in step.edits.items():
        control = control_of(key)
        if control is None:
            yield f"There is no control '{key}' to try."
        elif not control.binding.applies(scene):
            yield f"Its network has no control '{key}' to try."
        else:
            scene, refusals = applied(scene, key, text)
            yield from refusals
    if step.edits and scene.link == before.link:
        yield "Its 'try' changes nothing."
    if step.panel not in [panel.name for panel in shown_panels(scene)]:
        yield f"Its link does not show a panel '{step.panel}'."


def _of_words(lesson: Lesson, step: Step) -> Iterator[str]:
    for text in (step.text, step.question, *step.choices, step.answer):
        for formula in lesson.prose.bad_formulas(text):
            yield f"The formula '{formula[:60]}' cannot be read."

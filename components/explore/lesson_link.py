"""A link's place in a lesson, and the state that it stands for."""

import zlib
from dataclasses import replace

from sgen_core.errors import RefusalError
from sgen_core.models.links import write_query
from sgen_core.models.parameters import Parameter, ParameterError

from ..lessons import MOST_CHOICES, Lesson, Step, lesson_files, read_lesson
from .controls import Text
from .mending import mended_text
from .scene import Scene

LESSON = Text("lesson", "Lesson", "The lesson being followed: its file's name.", "")
STEP = Parameter("step", "Step", "The lesson's step.", 1, int, 1, 999)
CHOICE = Parameter(
    "choice",
    "Choice",
    "The prediction made in this step. With 0 the question is closed without one.",
    None,
    int,
    0,
    MOST_CHOICES,
)
EDITION = Text("edition", "Edition", "Tells if the step's link has been changed since.", "")
PLACE = (LESSON, STEP, CHOICE, EDITION)
TRIED = "tried"  # in a step's link: with the change that the student is asked to try
ROOM = "room"  # the class that a page follows, which only the browser needs
SENDERS = ("hide", "answers", "display", "title", "caption")  # they hold for a whole lesson
# A step's `hide` is applied apart from the sender's, so that it ends with the step.
_NOT_A_STEPS = ("hide", "title", "caption", CHOICE.key, TRIED)


def find_lesson(name: str) -> Lesson:
    path = lesson_files().get(name)
    if path is None:
        raise ParameterError("lesson", f"must be one that this server has, not {name[:40]!r}")
    try:
        return read_lesson(path)
    except RefusalError as error:
        raise ParameterError("lesson", f"cannot be read ({error})") from error


def step_of(scene: Scene) -> Step | None:
    return find_lesson(scene[LESSON]).steps[scene[STEP] - 1] if scene[LESSON] else None


def step_link(name: str, number: int, **more: str) -> str:
    return write_query({"lesson": name, "step": str(number)} | more)


def question_name(name: str, number: int) -> str:
    return f"{name}/{number}"


def is_asking(scene: Scene) -> bool:
    """Whether the student has yet to commit to a prediction."""
    step = step_of(scene)
    return bool(step and step.choices and scene[CHOICE] is None)


def outside_lessons(scene: Scene) -> Scene:
    return scene.without(*PLACE)


def with_lesson(
    pairs: dict[str, str], errors: list[ParameterError]
) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """The pairs that a link stands for, the edits to make to them, and any alert."""
    if not pairs.get(LESSON.key):
        return pairs, {}, []
    place = {key: pairs.pop(key) for key in (LESSON.key, STEP.key, EDITION.key) if key in pairs}
    try:
        lesson = find_lesson(place[LESSON.key])
    except ParameterError as error:
        errors.append(error)
        return pairs, {}, []
    steps = replace(STEP, high=len(lesson.steps))
    place[STEP.key] = mended_text(steps, place.get(STEP.key, "1"), errors) or "1"
    step = lesson.steps[steps.parse(place[STEP.key]) - 1]
    own = {key: text for key, text in step.pairs.items() if key not in _NOT_A_STEPS}
    own = {"panels": step.panel} | own
    edition, alerts = f"{zlib.crc32(write_query(own).encode()):08x}", []
    if place.get(EDITION.key, edition) != edition:
        pairs = {key: text for key, text in pairs.items() if key in SENDERS}
        alerts.append("This step's link has been changed in the lesson's file, so it opens afresh.")
    if "v" not in pairs:  # or else the student has moved on from it, and the link has everything
        pairs = own | pairs
    pairs |= place | {EDITION.key: edition}
    if TRIED not in pairs:
        return pairs, {}, alerts
    return ({CHOICE.key: "0"} if step.choices else {}) | pairs, step.edits, alerts

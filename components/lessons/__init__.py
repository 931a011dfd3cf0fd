"""Lessons are text files: those beside this one, and those in the folder named by SGEN_LESSONS."""

import configparser
import io
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query
from sgen_core.reading.encoding import decoded
from sgen_core.spelling import advice, require_known

from .prose import FORMATS, Prose

HEAD_ENTRIES = ("title", "summary", "format")
STEP_ENTRIES = (
    *("link", "panel", "text", "question", "choices", "try", "controls", "answer"),
    *("shows", "then shows"),
)
LARGEST_FILE, MOST_CHOICES = 200_000, 6
RIGHT = "* "  # before a choice
BUILT_IN = Path(__file__).parent
NUMBERED = re.compile(r"(?:(\d+)-)?(.+)", re.DOTALL)


@dataclass(frozen=True)
class Step:
    title: str
    pairs: dict[str, str]  # of its link
    panel: str
    text: str
    question: str
    choices: list[str]
    right: int | None  # the right choice, counted from 1
    edits: dict[str, str]  # what the student is asked to try
    controls: list[str]  # to point at, in place of those of the edits
    answer: str
    shows: list[str]  # claims about the panel before the edits, and after
    then_shows: list[str]


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: list[Step]
    prose: Prose
    slips: list[str]  # faults of the file that do not keep it from opening


def lesson_files() -> dict[str, Path]:
    """By name: the file's, less its ending and any number that orders it."""
    return {_name(path): path for path in _all_files()}


def hidden_by(path: Path) -> list[Path]:
    """The files that cannot be opened, because this one has their name."""
    return [other for other in _all_files() if other != path and _name(other) == _name(path)]


def _all_files() -> list[Path]:
    own = os.environ.get("SGEN_LESSONS")
    folders = [BUILT_IN, *([Path(own)] if own else [])]
    return [path for folder in folders for path in sorted(folder.glob("[!.]*.txt"), key=_order)]


def _name(path: Path) -> str:
    return NUMBERED.sub(r"\2", path.stem)


def _order(path: Path) -> tuple[float, str]:
    return float(NUMBERED.sub(r"\1", path.stem) or math.inf), path.name


def read_lesson(path: Path) -> Lesson:
    """A refusal names the file and its fault. A file is read again whenever it changes."""
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (configparser.Error, OSError, ValueError) as error:
        raise RefusalError(f"{path.name}: {' '.join(str(error).split())}") from error


@lru_cache(maxsize=64)
def _read(path: Path, modified: int) -> Lesson:
    if path.stat().st_size > LARGEST_FILE:
        raise RefusalError(f"a lesson may have at most {LARGEST_FILE:,} bytes")
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    parser.read_file(io.StringIO(decoded(path.read_bytes()), newline=None), "the file")
    if not parser.has_option("lesson", "title") or len(parser.sections()) < 2:
        raise RefusalError("a lesson needs a [lesson] section with a title, and at least one step")
    head = parser["lesson"]
    format_name = head.get("format", "plain").lower()
    require_known([format_name], FORMATS, "a format")
    steps = [_step(parser[title]) for title in parser.sections() if title != "lesson"]
    title, summary = (" ".join(head.get(key, "").split()) for key in ("title", "summary"))
    return Lesson(title, summary, steps, FORMATS[format_name], list(_slips(parser)))


def _step(section: configparser.SectionProxy) -> Step:
    def lines(key: str) -> list[str]:
        return list(filter(None, section.get(key, "").splitlines()))

    def pairs(key: str) -> dict[str, str]:
        return read_query("".join(section.get(key, "").split()))

    if unknown := set(section) - set(STEP_ENTRIES):
        known = ", ".join(STEP_ENTRIES)
        raise RefusalError(f"[{section.name}] has '{min(unknown)}', which is none of: {known}")
    if missing := {"link", "panel", "text"} - set(section):
        raise RefusalError(f"[{section.name}] needs '{min(missing)}'")
    choices = lines("choices")
    right = [number for number, choice in enumerate(choices, 1) if choice.startswith(RIGHT)]
    if choices and not (section.get("question") and 2 <= len(choices) <= MOST_CHOICES):
        problem = f"needs a question, and 2 to {MOST_CHOICES} choices, each on a line of its own"
        raise RefusalError(f"[{section.name}] {problem}")
    if len(right) > 1:
        raise RefusalError(f"[{section.name}] may mark only one choice as right, with '{RIGHT}'")
    return Step(
        title=section.name,
        pairs=pairs("link"),
        panel=section["panel"].lower(),
        text=section["text"],
        question=section.get("question", ""),
        choices=[choice.removeprefix(RIGHT) for choice in choices],
        right=right[0] if right else None,
        edits=pairs("try"),
        controls=section.get("controls", "").replace(",", " ").split(),
        answer=section.get("answer", ""),
        shows=lines("shows"),
        then_shows=lines("then shows"),
    )


def _slips(parser: configparser.ConfigParser) -> Iterator[str]:
    for key in parser["lesson"]:
        if key not in HEAD_ENTRIES:
            yield f"[lesson] '{key}' has no effect ({advice(key, HEAD_ENTRIES)})."
    opening = re.compile(
        rf"\n((?:{'|'.join(HEAD_ENTRIES + STEP_ENTRIES)}) *=|\[.+\]$)", re.I | re.M
    )
    for title in parser.sections():
        for key, text in parser[title].items():
            for swallowed in opening.findall(text):
                yield f"[{title}] '{swallowed}' is indented, so it is read as more of '{key}'."

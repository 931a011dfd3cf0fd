"""Lessons are text files: those beside this one, and those in the folder named by SGEN_LESSONS."""

import configparser
import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sgen_core.errors import RefusalError
from sgen_core.models.links import read_query
from sgen_core.reading.encoding import decoded

ENTRIES = {"link", "panel", "text", "question", "try", "answer", "shows", "then shows"}
LARGEST_FILE = 200_000


@dataclass(frozen=True)
class Step:
    title: str
    pairs: dict[str, str]  # of its link
    panel: str
    text: str
    question: str
    edits: dict[str, str]  # what the student is asked to try
    answer: str
    shows: list[str]  # claims about the panel before the edits, and after
    then_shows: list[str]


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: list[Step]


def lesson_files() -> dict[str, Path]:
    """By name: the file's, less its ending and any number that orders it."""
    own = os.environ.get("SGEN_LESSONS")
    folders = [Path(__file__).parent, *([Path(own)] if own else [])]
    paths = [path for folder in folders for path in sorted(folder.glob("[!.]*.txt"))]
    return {re.sub(r"^\d+-(?=.)", "", path.stem): path for path in paths}


def read_lesson(path: Path) -> Lesson:
    """A ValueError names the file and its fault. A file is read again whenever it changes."""
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (configparser.Error, OSError, ValueError) as error:
        raise RefusalError(f"{path.name}: {' '.join(str(error).split())}") from error


@lru_cache(maxsize=64)
def _read(path: Path, modified: int) -> Lesson:
    if path.stat().st_size > LARGEST_FILE:
        raise RefusalError(f"a lesson may have at most {LARGEST_FILE:,} bytes")
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    parser.read_string(decoded(path.read_bytes()), "the file")
    if not parser.has_option("lesson", "title") or len(parser.sections()) < 2:
        raise RefusalError("a lesson needs a [lesson] section with a title, and at least one step")
    steps = [_step(parser[title]) for title in parser.sections() if title != "lesson"]
    return Lesson(_prose(parser["lesson"], "title"), _prose(parser["lesson"], "summary"), steps)


def _step(section: configparser.SectionProxy) -> Step:
    if unknown := set(section) - ENTRIES:
        known = ", ".join(sorted(ENTRIES))
        raise RefusalError(f"[{section.name}] has '{min(unknown)}', which is none of: {known}")
    if missing := {"link", "panel", "text"} - set(section):
        raise RefusalError(f"[{section.name}] needs '{min(missing)}'")
    claims = (
        list(filter(None, section.get(key, "").splitlines())) for key in ("shows", "then shows")
    )
    return Step(
        section.name,
        read_query("".join(section["link"].split())),
        section["panel"].lower(),
        _prose(section, "text"),
        _prose(section, "question"),
        read_query("".join(section.get("try", "").split())),
        _prose(section, "answer"),
        *claims,
    )


def _prose(section: configparser.SectionProxy, key: str) -> str:
    return " ".join(section.get(key, "").split())

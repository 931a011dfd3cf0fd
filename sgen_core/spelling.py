"""Words that are not among those known, and what was probably meant."""

import difflib
from collections.abc import Collection, Iterable
from typing import Any

from .errors import RefusalError


def nearest(word: Any, known: Iterable[str]) -> str | None:
    spellings = {name.lower(): name for name in known}
    close = difflib.get_close_matches(str(word)[:40].lower(), spellings, 1, 0.7)
    return spellings[close[0]] if close else None


def advice(word: Any, known: Collection[str]) -> str:
    near = nearest(word, known)
    return f"did you mean {near}?" if near else f"choose from {', '.join(known)}"


def require_known(words: Iterable[Any], known: Collection[str], kind: str) -> None:
    problems = [
        f"{str(word)[:40]!r} is not {kind} ({advice(word, known)})"
        for word in words
        if word not in known
    ]
    if problems:
        raise RefusalError("; ".join(problems[:5]))

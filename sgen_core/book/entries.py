"""One row of a lab book, and the text in which a browser keeps it.

Each is kept by itself, with its own format, so that two tabs never write over each other, and one
that is damaged or from a later version costs no other.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from ..errors import RefusalError
from ..models.links import read_query, to_pairs, write_query
from ..models.model import Model
from ..models.parameters import PARAMETERS
from ..sweeps.results import LARGEST
from ..sweeps.tables import BOOKKEEPING, MOST_COLUMNS

FORMAT = 1  # of a stored row, and of the CSV
MOST_ROWS = 1000
LONGEST_NOTE = 1000
MOST_MODES = 8  # that get columns; the link has any more
LATER = "From a later version of SGen Lab"
DAMAGED = "Damaged"


@dataclass(frozen=True)
class Entry:
    recorded: str  # the time, in ISO 8601
    link: str
    note: str = ""
    values: Mapping[str, float] | None = None  # settings and readings; None until they have come

    @classmethod
    def read(cls, text: str) -> Self:
        """Refused with LATER or DAMAGED."""
        try:
            stored = json.loads(text)
            version = stored["format"]
            if version == FORMAT:
                recorded, link, note = (as_line(stored[k]) for k in ("recorded", "link", "note"))
                return cls(recorded, write_query(read_query(link)), note, _values(stored))
            problem = LATER if version > FORMAT else DAMAGED
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            problem = DAMAGED
        raise RefusalError(problem)

    def written(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), ensure_ascii=False)


def as_line(text: str) -> str:
    """On one line, and without the half of a character that a browser can leave."""
    return " ".join(text.encode(errors="replace").decode().split())


def _values(stored: dict[str, Any]) -> dict[str, float] | None:
    if (values := stored.get("values")) is None:
        return None
    are_numbers = all(isinstance(x, int | float) and abs(x) < LARGEST for x in values.values())
    if not are_numbers or len(values) > MOST_COLUMNS or values.keys() & BOOKKEEPING:
        raise ValueError
    return {as_line(name): float(x) for name, x in values.items()}


def values_of(
    model: Model, numbers: Mapping[str, tuple[float | None, float | None]]
) -> dict[str, float]:
    """A row's numbers: the model's settings, and then each reading with its error."""
    values = settings_in(
        to_pairs(model) | {"beta": f"{model.beta:.6g}", "gain": f"{model.gain:.6g}"}
    )
    for name, (value, error) in numbers.items():
        if value is not None:
            values |= {name: value} | ({f"{name}_error": error} if error else {})
    return {name: float(x) for name, x in values.items() if abs(x) < LARGEST}


def settings_in(pairs: Mapping[str, str]) -> dict[str, float]:
    """Those of a link that are numbers. Of several modes, each gets its own: K1, K2."""
    values = {}
    for key, parameter in PARAMETERS.items():
        parts = [] if parameter.words else pairs.get(key, "").split(",")[:MOST_MODES]
        for mode, part in enumerate(parts, 1):
            if isinstance(number := parameter.read(part), float) and abs(number) < LARGEST:
                values[f"{key}{mode}" if len(parts) > 1 else key] = number
    return values

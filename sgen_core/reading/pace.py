"""How time moves down the rows: evenly, with jumps, unevenly, or in no order."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from .clock import advances, one_way

JITTER = 0.15  # steps may differ from the usual one by this share, as calendar months do


@dataclass(frozen=True)
class Pace:
    steps: Floats = field(default_factory=lambda: np.ones(0))  # none, if they give no interval
    jumps: list[int] = field(default_factory=list)  # the rows after which a stretch ends
    is_backwards: bool = False
    notes: list[str] = field(default_factory=list)


def pace_of(times: Floats) -> Pace:
    steps, notes = np.diff(times), []
    moves = steps[abs(steps) > 0]
    usual = float(np.median(moves[:: len(moves) // 10_000 | 1])) if len(moves) else 0.0
    odd = abs(steps - usual) > JITTER * abs(usual)
    if not advances(times) and (astray := steps * (np.sign(usual) or 1) <= 0).any():
        is_sorted = one_way(steps)
        notes.append(
            f"Times {'repeat' if is_sorted else 'are out of order'} {_where(astray)}. The values "
            "are taken as the rows stand, which is wrong if the rows need sorting or mix several "
            "series."
        )
        if not is_sorted:
            return Pace(notes=notes)
        odd, steps = odd & ~astray, np.ones(0)
    jumps = np.flatnonzero(odd)
    if len(jumps) > max(2, len(odd) / 100):
        notes.append(
            f"Uneven sampling: steps unlike the usual one {_where(odd)}. The values are taken as "
            "if evenly spaced, which can blur the spectrum and raise the dimension."
        )
        return Pace(steps, [], usual < 0, notes)
    if len(jumps):
        notes.append(f"Gaps in time: steps unlike the usual one {_where(odd)}.")
    return Pace(steps, jumps.tolist(), usual < 0, notes)


def _where(marked: np.ndarray) -> str:
    count, first = np.count_nonzero(marked), np.argmax(marked) + 1
    return f"({count:,} of {len(marked):,}), first after data row {first:,}"

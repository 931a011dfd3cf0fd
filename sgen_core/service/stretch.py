"""A recorded stretch of the running system, for a page that has no server to ask."""

import math
from typing import Any

from . import playback
from .packing import round_piece
from .running import Running, Setting
from .scenery import edge_of

LEAD_IN, SECONDS, AFTER_KICK = 8, 16, 4  # seconds of the picture
EVERY_STEP, FRAMES_A_SECOND = 50, 20  # up to the one speed each step is a frame; then, the other


def stretch(setting: Setting, origin: Setting | None = None) -> dict[str, Any]:
    """From the link's start, and then on from a kick at its end.

    With an `origin`, that runs first, and the stretch begins as a hand changes it to `setting`.
    """
    running = Running(origin or setting)
    lead_in = _pieces(running, LEAD_IN) if origin else []
    running.is_new = False
    running.change_to(setting)
    lead_in = [] if running.is_new else lead_in
    pieces = _pieces(running, SECONDS)
    running.kick()
    return {
        "leadIn": lead_in,
        "pieces": pieces,
        "kicked": _pieces(running, AFTER_KICK),
        "exponent": playback.exponent(setting.model) if setting.has_twin else None,
    }


def _pieces(running: Running, seconds: float) -> list[dict[str, Any]]:
    setting = running.setting
    running.change_to(setting)  # which makes any twin
    stride = 1 if setting.speed <= EVERY_STEP else math.ceil(setting.speed / FRAMES_A_SECOND)
    count, most = math.ceil(seconds * setting.speed / stride), setting.longest_piece // stride
    pieces = []
    for done in range(0, count, most):
        piece = running.piece(min(count - done, most), stride)
        if stride > 1:
            round_piece(piece, edge_of(setting.model))
        # Nothing will go on from these, so their states are left out.
        pieces.append(piece | {end: {"time": piece[end]["time"]} for end in ("begin", "end")})
        running.marks = []
    return pieces

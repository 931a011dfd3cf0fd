"""One frame of a drag: a link and an edit in; the new link, controls and live panels out."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cachetools import TTLCache

from sgen_core.service.budget import LARGEST_FRAME_COST
from sgen_core.service.weighing import LIGHT_FRAME, expect, frame_cost

from .catalogue import shown_panels
from .explorer import apply_edit, draw, open_link, patch, pinned_scene
from .proportion import in_proportion
from .scene import Scene

Frame = dict[str, Any]

# For reloads of a heavy link, which come within a moment of each other.
_recent = TTLCache[tuple[tuple[str, str], ...], Frame](maxsize=32, ttl=2)
_lock = threading.Lock()


def shared_frame(query: Mapping[str, str]) -> Frame:
    """Drawn once for all who ask for it together, where it is dear."""
    key = tuple(query.items())
    with _lock:
        frame = _recent.get(key)
    if frame is None:
        frame, cost = _frame_and_cost(query)
        if cost > LIGHT_FRAME:
            with _lock:
                _recent[key] = frame
    return frame


def foreseen(scene: Scene) -> float:
    """A frame's cost. It is announced too, since a pinned model is not built anew each time."""
    cost = max(frame_cost(one.model) for one in (scene, pinned_scene(scene)) if one)
    expect(cost)
    return cost


def _frame_and_cost(query: Mapping[str, str]) -> tuple[Frame, float]:
    """Panels that could not follow a drag are left out, to be drawn at rest like slow ones."""
    scene, alerts = open_link(query.get("link", ""))
    held = ""
    if "element" in query:
        edited, alerts = apply_edit(scene, query["element"], query.get("value", ""))
        scene, held = in_proportion(scene, edited, query.get("held", ""))
    cost = foreseen(scene)
    preview, is_live = replace(scene, preview=True), cost <= LARGEST_FRAME_COST
    views = {
        panel.name: draw(panel, preview).to_json(sketch=True) if panel.live and is_live else None
        for panel in shown_panels(scene)
    }
    frame = {"link": scene.link, "held": held, "alerts": alerts, "patch": patch(scene)}
    return frame | {"views": views}, cost

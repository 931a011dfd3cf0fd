"""The requests of the running system: its next piece, and the exponent beside its twin."""

import threading
from collections.abc import Mapping
from functools import partial
from operator import itemgetter
from typing import Any

import cachetools
from flask import Blueprint, Response, request

from sgen_core.errors import RefusalError
from sgen_core.models.parameters import ParameterError, whole_number
from sgen_core.service import playback, queue
from sgen_core.service.running import Running, Setting
from sgen_core.service.scenery import scenery
from sgen_core.service.warmup import Stage, has_reached
from sgen_core.service.weighing import expect, frame_cost

from ..api import at_once, compiling, in_turn, json_response
from ..panels.playback import SPEED, TWIN
from .answers import are_hidden, scenery_without_answers
from .explorer import open_link

ROOM = 2.5e6  # for some 300 small models, or two of the largest
LARGEST_BODY = 500_000  # bytes: two links, and two states of the largest N

routes = Blueprint("running", __name__, url_prefix="/running")


@cachetools.cached(cachetools.LRUCache(ROOM, itemgetter(1)), lock=threading.Lock())
def _opened(link: str) -> tuple[Setting, float]:
    """With a weight that is roughly in proportion to its memory."""
    scene, alerts = open_link(link)
    if alerts:
        raise RefusalError(alerts[0].partition(" Using ")[0])
    setting = Setting(link, scene.look, SPEED.get(scene), scene[TWIN] == "on", are_hidden(scene))
    return setting, min(5000 + 30 * scene.model.N + scene.model.wiring.cost, ROOM / 2)


def setting_of(sent: Any) -> Setting:
    if not isinstance(sent, Mapping) or not isinstance(sent.get("link"), str):
        raise ParameterError("link", "must be given, as text")
    setting, _ = _opened(sent["link"])
    expect(frame_cost(setting.model))  # which may have been built for an earlier request
    return setting


def scenery_of(setting: Setting) -> dict[str, Any]:
    still = scenery(setting.look, setting.meter, setting.has_twin)
    return scenery_without_answers(still) if setting.hides_answers else still


@routes.post("/piece")
def piece() -> Response:
    if not has_reached(Stage.FRAMES, wait=1.5):
        return compiling()
    request.max_content_length = LARGEST_BODY
    work = partial(_next_piece, request.get_json(silent=True))
    return json_response(at_once(work, queue.pieces))


def _next_piece(sent: Any) -> dict[str, Any]:
    """From the `checkpoint`, or else the start: `skip` on, take up the `link`, act, and record."""
    setting, checkpoint = setting_of(sent), sent.get("checkpoint")
    before = setting if checkpoint is None else setting_of(checkpoint)
    skip = whole_number("skip", sent.get("skip", 0), 0, before.longest_piece)
    count, stride = (1, 1) if sent.get("step") else setting.frames_in(sent.get("seconds", 0))
    expect(skip * before.model.wiring.cost + count * stride * setting.model.wiring.cost)
    running = Running(before) if checkpoint is None else Running.resumed(before, checkpoint)
    running.skip(skip)
    running.change_to(setting)
    if sent.get("paint") is not None:
        running.paint(sent["paint"])
    if sent.get("kick"):
        running.kick()
    reply = running.piece(count, stride)
    if sent.get("scenery"):
        reply["scenery"] = scenery_of(setting)
    return reply


@routes.get("/exponent")
def exponent() -> Response:
    if not has_reached(Stage.PANELS, wait=1.5):
        return compiling()
    return json_response(in_turn(lambda: playback.exponent(setting_of(request.args).model)))


@routes.errorhandler(RefusalError)
def refused(error: RefusalError) -> Response:
    return json_response({"failed": str(error)})

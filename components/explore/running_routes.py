"""The requests of the running system: its next piece, and the exponent beside its twin."""

import threading
from collections.abc import Mapping
from typing import Any

import cachetools
from flask import Blueprint, Response, request

from sgen_core.errors import RefusalError
from sgen_core.models.parameters import ParameterError, whole_number
from sgen_core.service import playback
from sgen_core.service.running import Running, Setting
from sgen_core.service.scenery import scenery
from sgen_core.service.warmup import Stage, has_reached

from ..api import compiling, in_turn, json_response
from ..panels.playback import SPEED, TWIN
from .answers import are_hidden, scenery_without_answers
from .explorer import open_link

LIGHT_WORK = 10e6  # nominal nanoseconds; more than this waits its turn
LARGEST_BODY = 500_000  # bytes: two links, and two states of the largest N

routes = Blueprint("running", __name__, url_prefix="/running")


def _weight(setting: Setting) -> float:
    """Roughly in proportion to its memory: some 300 small models fit, or two of the largest."""
    return 5000 + 30 * setting.model.N + setting.model.wiring.cost


@cachetools.cached(cachetools.LRUCache(2.5e6, _weight), lock=threading.Lock())
def _opened(link: str) -> Setting:
    scene, alerts = open_link(link)
    if alerts:
        raise RefusalError(alerts[0].partition(" Using ")[0])
    return Setting(link, scene.look, SPEED.get(scene), scene[TWIN] == "on", are_hidden(scene))


def setting_of(sent: Any) -> Setting:
    if not isinstance(sent, Mapping) or not isinstance(sent.get("link"), str):
        raise ParameterError("link", "must be given, as text")
    return _opened(sent["link"])


def scenery_of(setting: Setting) -> dict[str, Any]:
    still = scenery(setting.look, setting.meter, setting.has_twin)
    return scenery_without_answers(still) if setting.hides_answers else still


@routes.post("/piece")
def piece() -> Response:
    """From the `checkpoint`, or else the start: `skip` on, take up the `link`, act, and record."""
    if not has_reached(Stage.FRAMES, wait=1.5):
        return compiling()
    request.max_content_length = LARGEST_BODY
    sent: Any = request.get_json(silent=True)
    setting, checkpoint = setting_of(sent), sent.get("checkpoint")
    before = setting if checkpoint is None else setting_of(checkpoint)
    skip = whole_number("skip", sent.get("skip", 0), 0, before.longest_piece)
    count, stride = (1, 1) if sent.get("step") else setting.frames_in(sent.get("seconds", 0))

    def work() -> dict[str, Any]:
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

    cost = skip * before.model.wiring.cost + count * stride * setting.model.wiring.cost
    return json_response(work() if cost < LIGHT_WORK else in_turn(work))


@routes.get("/exponent")
def exponent() -> Response:
    if not has_reached(Stage.PANELS, wait=1.5):
        return compiling()
    model = setting_of(request.args).model
    return json_response(in_turn(lambda: playback.exponent(model)))


@routes.errorhandler(RefusalError)
def refused(error: RefusalError) -> Response:
    return json_response({"failed": str(error)})

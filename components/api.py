"""The requests that panels make. They bypass Dash's callbacks, which cannot be cancelled."""

import gzip
import logging
import socket
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import orjson
from cachetools import TTLCache
from flask import Blueprint, Response, abort, request
from flask.blueprints import BlueprintSetupState

from sgen_core.charts import View
from sgen_core.errors import RefusalError
from sgen_core.service import queue
from sgen_core.service.queue import BusyError
from sgen_core.service.warmup import COMPILING, Stage, has_reached
from sgen_core.service.weighing import BYTE, expect, expect_to_read

from .view import SOURCES

Argument = TypeVar("Argument")

LARGEST_FRAME = 40_000  # bytes
FAULT = "This panel met a fault in SGen Lab itself. The server's log has the details."

log = logging.getLogger(__name__)
routes = Blueprint("views", __name__)

_for_followers = TTLCache[tuple[Any, ...], Response](maxsize=64, ttl=3)
_followers_lock = threading.Lock()


def is_remote() -> bool:
    return request.remote_addr != "127.0.0.1"


def json_response(value: Any) -> Response:
    """Compressed for a class on Wi-Fi. On this machine that would mostly just cost time."""
    body, headers = orjson.dumps(value), {"Cache-Control": "no-store"}
    if "gzip" in request.accept_encodings and (is_remote() or len(body) >= LARGEST_FRAME):
        body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=1), "gzip"
    return Response(body, mimetype="application/json", headers=headers)


def shared_response(turn: Callable[[Callable[[], Any]], Any], work: Callable[[], Any]) -> Response:
    """A class's followers all ask the same within a moment. Only the first needs a turn."""
    if "led" not in request.args:
        return json_response(turn(work))
    key = (request.full_path, "gzip" in request.accept_encodings, is_remote())

    def kept() -> Response | None:
        with _followers_lock:
            return _for_followers.get(key)

    def made() -> Response:
        response = json_response(value := work())
        if value.get("progress", 1) == 1:  # asking again is what completes a view
            with _followers_lock:
                _for_followers[key] = response
        return response

    response = kept() or turn(lambda: kept() or made())
    return Response(response.data, headers=response.headers.copy())


def explained(draw: Callable[[Argument], View], argument: Argument) -> View:
    """The view, or the reason why it was refused. A fault is logged, and spoils one panel only."""
    try:
        return draw(argument)
    except RefusalError as error:
        return View(note=str(error))
    except Exception:
        log.exception("A panel could not be drawn")
        return View(note=FAULT)


def in_turn(work: Callable[[], Argument]) -> Argument:
    """Do this request's slow work when its turn comes, or raise BusyError."""
    return queue.panels.run(work, _sign_of_leaving())


def at_once(work: Callable[[], Argument], lane: queue.Lane | None = None) -> Argument:
    """The same for what follows a drag, which never waits for slow work."""
    return (lane or queue.frames).run(work, _sign_of_leaving())


@routes.record_once
def _weigh_every_request(state: BlueprintSetupState) -> None:
    """On any route, a large body or a large model sends the whole request to the slowest lane."""
    app: Any = state.app
    dispatch = app.dispatch_request

    def weighed() -> Any:
        size = request.content_length or 0
        if request.method == "POST" and not request.is_json:  # a file, which can be read only once
            expect_to_read(size)
        expect(BYTE * size)
        return dispatch()

    app.dispatch_request = lambda: queue.panels.run_here(weighed, _sign_of_leaving())


def _sign_of_leaving() -> Callable[[], bool]:
    if connection := request.environ.get("gunicorn.socket"):
        return partial(_is_closed, connection)
    return request.environ.get("waitress.client_disconnected", lambda: False)


def _is_closed(connection: socket.socket) -> bool:
    """Looks at the bare socket, beneath any TLS, and takes nothing from it."""
    try:
        return not socket.socket.recv(connection, 1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as error:
        return isinstance(error, ConnectionError)


def compiling() -> Response:
    """A normal reply, which the page shows while it asks again."""
    return json_response({"waiting": COMPILING})


@routes.get("/view/<name>")
def view(name: str) -> Response:
    if name not in SOURCES:
        abort(404)
    if not has_reached(Stage.PANELS, wait=1.5):
        return compiling()
    draw = partial(explained, SOURCES[name], request.args.to_dict())
    return shared_response(in_turn, lambda: draw().to_json())


@routes.app_errorhandler(BusyError)
def busy(_: BusyError) -> Response:
    return json_response({"waiting": "The server is busy. This will start by itself in a moment."})

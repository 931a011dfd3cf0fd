"""The requests that panels make. They bypass Dash's callbacks, which cannot be cancelled."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import orjson
from flask import Blueprint, Response, abort, request

from sgen_core.service.queue import BusyError, FairQueue
from sgen_core.service.warmup import COMPILING, is_ready

from .view import SOURCES, View

Argument = TypeVar("Argument")

routes = Blueprint("views", __name__)
queue = FairQueue()


def json_response(value: Any) -> Response:
    return Response(
        orjson.dumps(value), mimetype="application/json", headers={"Cache-Control": "no-store"}
    )


def explained(draw: Callable[[Argument], View], argument: Argument) -> View:
    """The view; or, where the input cannot be used or the work is over budget, the reason."""
    try:
        return draw(argument)
    except ValueError as error:
        return View(note=str(error))


def in_turn(work: Callable[[], Argument]) -> Argument:
    """Do this request's heavy work when its turn comes, or raise BusyError."""
    return queue.run(work, request.environ.get("waitress.client_disconnected", lambda: False))


def once_ready(route: Callable[..., Response]) -> Callable[..., Response]:
    """Until the kernels are compiled the reply says so, and the page asks again."""

    @wraps(route)
    def guarded(**arguments: Any) -> Response:
        return route(**arguments) if is_ready(wait=1.5) else json_response({"waiting": COMPILING})

    return guarded


@routes.get("/view/<name>")
@once_ready
def view(name: str) -> Response:
    if name not in SOURCES:
        abort(404)
    draw = partial(explained, SOURCES[name], request.args.to_dict())
    return json_response(in_turn(lambda: draw().to_json()))


@routes.app_errorhandler(BusyError)
def busy(_: BusyError) -> Response:
    return json_response({"waiting": "The server is busy. This will start by itself in a moment."})

"""Routes that take a JSON object, and answer a refusal with its message."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import orjson
from flask import Response, request

from sgen_core.errors import RefusalError

from .api import json_response

Value = TypeVar("Value")

LARGEST_REQUEST = 400_000  # bytes


class Posted:
    def __init__(self, values: Any) -> None:
        if not isinstance(values, dict):
            raise RefusalError("The request must be a JSON object.")
        self._values = values

    def __contains__(self, key: str) -> bool:
        return self._values.get(key) is not None

    def one(self, key: str, kind: type[Value]) -> Value:
        value = self._values.get(key)
        if type(value) is not kind:
            raise RefusalError(f"The request needs '{key}', as {kind.__name__}.")
        return value

    def many(self, key: str, kind: type[Value]) -> list[Value]:
        return [Posted({key: value}).one(key, kind) for value in self.one(key, list)]

    def named(self, key: str, kind: type[Value]) -> dict[str, Value]:
        values = self.one(key, dict)
        return {name: Posted({key: value}).one(key, kind) for name, value in values.items()}


def posted(
    answer: Callable[[Posted], Any], largest: int = LARGEST_REQUEST
) -> Callable[[], Response]:
    @wraps(answer)
    def route() -> Response:
        request.max_content_length = largest
        try:
            return json_response(answer(Posted(_body())))
        except RefusalError as error:
            return json_response({"failed": str(error)})

    return route


def _body() -> Any:
    """orjson refuses what it could not write again, such as half of a character."""
    try:
        return orjson.loads(request.get_data()) if request.is_json else None
    except orjson.JSONDecodeError:
        return None

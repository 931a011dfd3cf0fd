"""The one cache, in which identical requests compute once however many arrive together."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from flask import Flask
from flask_caching import Cache

from ..models.model import Model
from .backend import LOCAL, BoundedCache
from .shared import REDIS_URL

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

LIFETIME = 3600  # seconds

cache = Cache()
# The cache needs an application to belong to, but no request: threads and scripts use it too.
cache.init_app(
    Flask(__name__),
    {
        "CACHE_TYPE": f"{BoundedCache.__module__}.{BoundedCache.__name__}",
        "CACHE_REDIS_URL": REDIS_URL,
    },
)
store = cast(BoundedCache, cache.cache)

_CODE = hashlib.blake2b(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
).hexdigest()
_described: WeakKeyDictionary[Model, str] = WeakKeyDictionary()
_computing: WeakValueDictionary[str, Any] = WeakValueDictionary()
_computing_lock = threading.Lock()


def key_of(task: partial[Any]) -> str:
    """The same for equal tasks, and different for every version of the code."""
    return hashlib.blake2b(f"{_CODE}{_canonical(task)}".encode(), digest_size=20).hexdigest()


def compute(task: partial[Result], local: bool = False) -> Result:
    """The task's result, from the cache or else from whichever caller asked first."""
    key = (LOCAL if local else "") + key_of(task)
    with _computing_lock:
        lock = _computing.setdefault(key, threading.RLock())
    with lock:
        boxed = store.get(key)
        if boxed is None:
            boxed = (task(),)  # boxed, since None is a result too
            store.set(key, boxed, LIFETIME)
    return boxed[0]


def remember(task: partial[Result], result: Result, local: bool = False) -> None:
    """Spare `compute` a task whose result is already at hand."""
    store.set((LOCAL if local else "") + key_of(task), (result,), LIFETIME)


def cached(
    function: Callable[Arguments, Result], local: bool = False
) -> Callable[Arguments, Result]:
    @wraps(function)
    def through_cache(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return compute(partial(function, *arguments, **keywords), local)

    return through_cache


def cached_locally(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For results that are large or short-lived, and not worth sending to a shared cache."""
    return cached(function, local=True)


def _canonical(value: Any) -> str:
    """Unlike repr, this tells all arrays apart and does not tell 1 from 1.0."""
    match value:
        case None | bool() | str() | range():
            return repr(value)
        case int() | float() | np.number():
            return repr(int(value) if float(value).is_integer() else float(value))
        case tuple() | list():
            return f"({','.join(map(_canonical, value))})"
        case dict():
            return _canonical(sorted(value.items()))
        case np.ndarray():
            return f"{value.dtype}{value.shape}{hashlib.blake2b(value.tobytes()).hexdigest()}"
        case partial():
            return _canonical((value.func, value.args, value.keywords))
        case _ if callable(value) and "<" not in getattr(value, "__qualname__", "<"):
            return f"{value.__module__}.{value.__qualname__}"
        case _ if is_dataclass(value):
            return _of_model(value) if isinstance(value, Model) else _of_fields(value)
    raise TypeError(f"{value!r} cannot be part of a cache key")


def _of_fields(value: Any) -> str:
    parts = [getattr(value, field.name) for field in fields(value) if field.compare]
    return type(value).__qualname__ + _canonical(parts)


def _of_model(model: Model) -> str:
    """Remembered while the model lives, since one frame asks about it many times."""
    return _described.get(model) or _described.setdefault(model, _of_fields(model))

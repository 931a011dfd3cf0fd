"""A property that is computed once, and for which no thread waits."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value", covariant=True)


class cached_property(functools.cached_property[Value]):
    """Before Python 3.12, functools' own has one lock for all instances: a small model would wait
    while another visitor's large one is built."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()

"""A way for a server to hear of each model before anything is built for it."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

# It gets a model whose fields have been checked, and may raise to stop the work there.
before_building: ContextVar[Callable[[Any], None]] = ContextVar(
    "before_building", default=lambda model: None
)

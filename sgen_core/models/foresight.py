"""How a server hears of each model: before anything is built for it, and once its weights are."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from ..lazy import cached_property

Value = TypeVar("Value", covariant=True)
Listener = Callable[[Any], None]

# It gets a model whose fields have been checked, and may raise to stop the work there.
before_building: ContextVar[Listener] = ContextVar("before_building", default=lambda model: None)
after_building: ContextVar[Listener] = ContextVar("after_building", default=lambda model: None)


class built(cached_property[Value]):
    """For a model's `wiring`, which a server may take from it. It is then built again if needed."""

    def __get__(self, model: Any, owner: Any = None) -> Any:
        wiring = super().__get__(model, owner)
        if model is not None:
            after_building.get()(model)
        return wiring

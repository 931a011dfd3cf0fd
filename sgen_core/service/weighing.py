"""What a request will cost, foreseen before the work is done. Costs are in nominal nanoseconds."""

import math
from contextvars import ContextVar

from ..models.dense_network import DenseNetwork
from ..models.foresight import after_building, before_building
from ..models.model import Model
from ..stopping import stop_point
from .memory import count_weights

LIGHT_FRAME, ORDINARY = 1.3e7, 1e8  # the most, in the quicker lane for frames and for panels
BYTE = 40  # the cost of reading one, of a file or of a request's body

_allowance: ContextVar[float] = ContextVar("allowance", default=math.inf)


class TooHeavy(BaseException):
    """The work belongs in a slower lane. That is no fault, so it passes `except Exception`."""

    def __init__(self, cost: float) -> None:
        self.cost = cost


def allow(cost: float) -> None:
    """In this context, work that expects to cost more, or builds a model that does, is stopped."""
    _allowance.set(cost)
    before_building.set(_weigh)
    after_building.set(count_weights)


def _weigh(model: Model) -> None:
    stop_point()  # planning a scan or a saved page builds many, and runs none
    expect(frame_cost(model))


def expect(cost: float) -> None:
    """Say what is to come. The request may begin anew, so it must have changed nothing yet."""
    if cost > _allowance.get():
        raise TooHeavy(cost)


def expect_to_read(size: int) -> None:
    """A file is never ordinary work: a small one can unpack to a hundred times its size."""
    expect(ORDINARY + BYTE * (size + 1))


def frame_cost(model: Model) -> float:
    """Of building a model and drawing its live panels, within a factor of 3 or so.

    It reads only the fields, since building the weights is much of what must be foreseen.
    """
    listed = len(getattr(model, "K", ()))
    drawn = getattr(model, "alpha", 1) * getattr(model, "gamma", 1)
    theory = 3e6 * min(listed, 64) + 5e4 * drawn if hasattr(model, "K") else 3e3 * model.N
    if not model.is_ring:
        return theory
    terms = model.N if isinstance(model, DenseNetwork) else max(listed, drawn)  # of a field
    return theory + 1.5e7 + 750 * model.N * (25 + terms / 3)

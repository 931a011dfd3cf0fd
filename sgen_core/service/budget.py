"""How much work one request may cause. Budgets are in nominal nanoseconds (see `wiring.cost`)."""

import time
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from ..errors import RefusalError
from ..models.model import Model
from ..models.parameters import PARAMETERS, ParameterError
from ..studies.study import Study
from .cache import compute, key_of, store

Result = TypeVar("Result")

_PAGE_LIMITS = {"N": 10_000, "alpha": 128, "gamma": 128}
PAGE_PARAMETERS = {
    key: replace(parameter, high=_PAGE_LIMITS.get(key, parameter.high), longest=128)
    for key, parameter in PARAMETERS.items()
}
LARGEST_MATRIX = 2000  # N; every frame of a drag builds the matrix anew
LARGEST_REQUEST = 1e9
LARGEST_FRAME_COST = 3e8  # past it, no panel follows a drag
SLICE_SECONDS = 0.08


class OverBudgetError(RefusalError):
    """The message is for the visitor, in place of the panel."""


def for_the_page(model: Model) -> Model:
    """The model, unless it is past a limit that depends on more than one parameter."""
    if model.is_ring and "K" not in model.link_keys() and model.N > LARGEST_MATRIX:
        allowed = f"at most {LARGEST_MATRIX:,} for a full matrix on the page"
        raise ParameterError("N", f"must be {allowed}, not {model.N:,}")
    return model


def require_affordable(model: Model, samples: int) -> None:
    if samples * model.wiring.cost > LARGEST_REQUEST:
        raise OverBudgetError(
            "This network is too large to run live. Make it smaller, or run its link in Python."
        )


def affordable(model: Model, budget: float, fewest: int, most: int) -> int:
    """The samples that a budget buys, within limits; refused if the fewest are too dear."""
    require_affordable(model, fewest)
    return int(min(max(budget / model.wiring.cost, fewest), most))


@dataclass(frozen=True)
class Progress(Generic[Result]):
    result: Result
    fraction: float


def advance(study: Study[Result]) -> Progress[Result]:
    """Run the study's next tasks for a moment, and reduce all that are done.

    The cache is the only state: ask again to go on, and stop asking to cancel.
    """
    deadline = time.monotonic() + SLICE_SECONDS
    results: list[Any] = []
    computed = False
    for _ in study.tasks:
        task = study.task_after(results)
        if not store.has(key_of(task)):
            if computed and time.monotonic() > deadline:
                break
            computed = True
        results.append(compute(task))
    return Progress(study.reduce(results), len(results) / len(study.tasks) if results else 1)

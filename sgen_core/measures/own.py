"""A user's own function as a measure."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..analysis.estimate import Estimate
from ..errors import RefusalError
from ..models.links import to_data
from ..models.model import Model
from ..models.parameters import PARAMETERS
from .kinds import Job, Measure, of_readings
from .reading import Reading

GUESSED_COST = 1e8  # nominal nanoseconds
TAKEN_NAMES = ("reason", "link", "note", "trials", "samples", "study", "format")


@dataclass(frozen=True)
class OwnMeasure(Measure):
    """`function(model)`, or `function(model, trial)` if it has a parameter of that name."""

    function: Callable[..., Any]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "OwnMeasure":
        name = getattr(getattr(function, "func", function), "__name__", "")
        if not name.isidentifier() or name in (*PARAMETERS, *TAKEN_NAMES):
            name = "value"
        trials = 4 if _takes_trial(function) else 1
        method = hashlib.sha256(_described(function, set()).encode()).hexdigest()[:16]
        return cls(name, name, function, method=method, sweep_trials=trials)

    def job(self, model: Model, **options: Any) -> Job:
        return of_readings(self, partial(self._read, model), GUESSED_COST)

    def _read(self, model: Model, trial: int) -> Reading:
        if _takes_trial(self.function):
            found = self.function(model, trial=trial)
        elif trial:
            raise RefusalError(f"{self.name} needs a parameter `trial`, or all trials are the same")
        else:
            found = self.function(model)
        match found:
            case Reading():
                return found
            case Estimate(value, error) | (Real() as value, Real() as error):
                return Reading(float(value), float(error))
            case Real() | np.bool_():
                return Reading(float(found))
            case None:
                return Reading(reason=f"{self.name} gave no value.")
        allowed = "a number, a pair of a value and its error, a Reading or None"
        raise RefusalError(f"{self.name} must return {allowed}, not {type(found).__name__}")


def _takes_trial(function: Callable[..., Any]) -> bool:
    return "trial" in inspect.signature(function).parameters


def _described(value: Any, seen: set[int]) -> str:
    """Text that changes when a function's code does, or a value that it uses. So a folder never
    mixes the samples of two versions of it. What installed packages do is taken as fixed."""
    if id(value) in seen:
        return "again"
    match value:
        case FunctionType() if not _is_installed(value):
            seen.add(id(value))
            names = _names(value.__code__)
            used = {name: value.__globals__[name] for name in names if name in value.__globals__}
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, cells, used
            return _described(parts, seen)
        case CodeType():
            return _described((value.co_code, value.co_consts, value.co_names), seen)
        case partial():
            return _described((value.func, value.args, value.keywords), seen)
        case dict():
            return _described(sorted(value.items(), key=lambda item: str(item[0])), seen)
        case tuple() | list():
            return f"({','.join(_described(item, seen) for item in value)})"
        case set() | frozenset():
            return repr(sorted(_described(item, seen) for item in value))
        case np.ndarray():
            return f"{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        case Model():
            return repr(to_data(value))
        case None | str() | bytes() | Real() | complex() | range():
            return repr(value)
        case FunctionType() | ModuleType() | type():
            return value.__name__
    seen.add(id(value))
    return type(value).__name__ + _described(getattr(value, "__dict__", None), seen)


def _is_installed(function: FunctionType) -> bool:
    path = function.__code__.co_filename
    return (function.__module__ or "").startswith("sgen_core") or "-packages" in path


def _names(code: CodeType) -> list[str]:
    inner = (one for one in code.co_consts if isinstance(one, CodeType))
    return [*code.co_names, *(name for one in inner for name in _names(one))]

"""The neuron of every kernel: f(β Σ J S + bias + drive × cos(2π drive_k t/N)).

A kernel's `response` is a Transfer, and it is compiled anew for each one that is used. The response
can also be an array of slopes, by which the fields are multiplied. That is the tangent map, which
carries a small disturbance.

The forcing is the bias and the drive together. A kernel finds that of each update in its `fields`,
or in its `output` if it has no `fields`, and overwrites it.
"""

import inspect
import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numba import types
from numba.extending import NativeValue, models, overload, register_model, typeof_impl, unbox

from ..arrays import Floats
from ..jit import inlined, kernel, stamp, uncached
from ..models.model import Model
from ..models.transfer import Transfer
from ..models.transfers import TRANSFERS
from ..simd import WIDTH, Pack, PackType, at_most, fma, load, store
from . import elementary
from .elementary import SINE_REACH, rounded, unit_circle

Response = Transfer | Floats

DIGITS = 16  # of a float
ROUNDING = 10.0**-DIGITS  # the error of a slope found from tanh, and the least one used


class Forcing(NamedTuple):
    """What is added to every field."""

    bias: float
    drive: float
    frequency: float  # in cycles a sample

    @classmethod
    def of(cls, model: Model) -> Self:
        frequency = math.remainder(model.drive_k, model.N) / model.N
        return cls(model.bias + _tie_margin(model), model.drive, frequency)


def _tie_margin(model: Model) -> float:
    """More than a field's rounding, which would otherwise decide a tie at a step."""
    return 4 * ROUNDING * model.N**1.5 * largest_pull(model) if model.f.jumps else 0.0


def largest_pull(model: Model) -> float:
    """About the largest field that a state of length 1 can cause."""
    return model.beta * model.wiring.row_length


def forcing(model: Model, time: int, count: int) -> Floats:
    """At `count` samples, from this time on."""
    applied = Forcing.of(model)
    return _forcings(applied, time, count) if model.drive else np.full(count, applied.bias)


@inlined
def forcing_at(applied: Forcing, time: Pack) -> Pack:
    turns = fma(applied.frequency, time, 0 - rounded(applied.frequency * time))
    return fma(applied.drive, unit_circle(turns)[0], applied.bias)


@kernel
def _forcings(applied: Forcing, time: int, count: int) -> Floats:
    values = np.empty(count)
    for t in range(count):
        values[t] = forcing_at(applied, float(time + t))
    return values


def tanh_slope(output: Floats) -> Floats:
    """tanh's slope follows from its value, which saves finding the field."""
    return np.maximum(1 - output * output, ROUNDING)


def respond(response: Response, field: Pack, update: int) -> Pack:
    """f(field), or the field times the slope of this update. Only inside a kernel."""
    raise NotImplementedError


def respond_soon(response: Response, field: Pack, update: int) -> Pack:
    """The same to rounding, by a shorter way where the field is small."""
    raise NotImplementedError


def slope(f: Transfer, field: float) -> float:
    """f′(field). Only inside a kernel."""
    raise NotImplementedError


class _Form(NamedTuple):
    """One way to compute a transfer function."""

    of_float: Callable[[float], float]
    of_pack: Callable[[Pack], Pack]


@cache
def _form(name: str, soon: bool) -> _Form:
    """Any function is compiled from its own file. The usual ones have quicker forms."""
    match name:
        case "tanh" if soon:
            return _Form(elementary.lone_tanh, elementary.tanh_if_all_small)
        case "tanh":
            return _Form(elementary.tanh, elementary.tanh)
        case "sin":
            return _Form(_sin, _sin_of_pack)
        case "sign":
            return _Form(elementary.sign, elementary.sign)
    value = uncached(TRANSFERS[name].value)
    return _Form(value, _lane_by_lane(value))


def _lane_by_lane(value: Callable[[float], float]) -> Callable[[Pack], Pack]:
    @uncached
    def of_pack(fields: Pack) -> Pack:
        lanes = np.empty(WIDTH)
        store(lanes, 0, fields)
        for lane in range(WIDTH):
            lanes[lane] = value(lanes[lane])
        return load(lanes, 0)

    return of_pack


@inlined
def _slope_of_tanh(field: float) -> float:
    output = elementary.tanh(field)
    return max(1 - output * output, ROUNDING)


@inlined
def _sin(field: float) -> float:
    return elementary.sin(field) if abs(field) < SINE_REACH else math.sin(field)


_sin_of_each = _lane_by_lane(_sin)


@inlined
def _sin_of_pack(fields: Pack) -> Pack:
    is_far = at_most(SINE_REACH**2, fields * fields)
    return _sin_of_each(fields) if is_far else elementary.sin(fields)


class _TransferType(types.Opaque):
    """A type for each function. The stamp in its name renews the cache when its file changes."""

    def __init__(self, f: Transfer) -> None:
        self.function = f.name
        super().__init__(f"Transfer({f.name}, {stamp(Path(inspect.getfile(f.value)))})")


_type_of = cache(_TransferType)
typeof_impl.register(Transfer)(lambda f, _: _type_of(f))
register_model(_TransferType)(models.OpaqueModel)
unbox(_TransferType)(lambda kind, value, context: NativeValue(value))


def _responding(response: Any, field: Any, soon: bool) -> Callable[..., Any]:
    if not isinstance(response, _TransferType):
        return lambda response, field, update: response[update] * field
    form = _form(response.function, soon)
    value = form.of_pack if isinstance(field, PackType) else form.of_float
    return lambda response, field, update: value(field)


# numba wants the signatures of these identical to those of their implementations.
@overload(respond, jit_options={"forceinline": True})
def _respond(response, field, update):  # type: ignore[no-untyped-def]
    return _responding(response, field, soon=False)


@overload(respond_soon, jit_options={"forceinline": True})
def _respond_soon(response, field, update):  # type: ignore[no-untyped-def]
    return _responding(response, field, soon=True)


@overload(slope, jit_options={"forceinline": True})
def _slope(f, field):  # type: ignore[no-untyped-def]
    compiled = _slope_of_tanh if f.function == "tanh" else uncached(TRANSFERS[f.function].slope)
    return lambda f, field: compiled(field)

"""Packs: WIDTH numbers that a kernel treats as one, in whatever vector registers the CPU has.

Left to itself the compiler vectorises short loops on some CPUs and not on others, a factor of ten
apart. Packs have the arithmetic operators, and the functions here take packs and scalars alike,
so a formula is written once for both. They work only inside kernels.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

from .jit import kernel

WIDTH = 32

Pack = Any  # in annotations: a pack, or a scalar
# An intrinsic is called without the first argument of its definition.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


@kernel
def aligned_zeros(count: int) -> np.ndarray:
    """Starting on a cache line: a store that straddles two is slow to read back."""
    room = np.empty(count + 8)
    room[:] = 0
    first = (64 - np.int64(room.ctypes.data) % 64) // 8
    return room[first : first + count]


class PackType(types.Type):
    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"Pack({dtype})")


@register_model(PackType)
class _PackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, pack: PackType) -> None:
        element = manager.lookup(pack.dtype).get_value_type()
        super().__init__(manager, pack, ir.VectorType(element, WIDTH))


def _common_type(*arguments: Any) -> Any:
    return next((kind for kind in arguments if isinstance(kind, PackType)), types.float64)


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, target: Any) -> Any:
    if isinstance(kind, PackType):
        return value
    value = context.cast(builder, value, kind, getattr(target, "dtype", target))
    if not isinstance(target, PackType):
        return value
    empty = ir.Constant(context.get_value_type(target), ir.Undefined)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _elementwise(emit: Callable[..., Any], *kinds: Any, result: Any = None) -> Any:
    """An intrinsic's signature and code: `emit(builder, *values)`, with scalars broadcast."""
    common = _common_type(*kinds)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        pairs = zip(values, kinds, strict=True)
        return emit(builder, *(_broadcast(context, builder, *pair, common) for pair in pairs))

    return (result or common)(*kinds), generate


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = values[0].type
        suffix = f"v{WIDTH}f64" if isinstance(kind, ir.VectorType) else "f64"
        signature = ir.FunctionType(kind, [kind] * len(values))
        function = builder.module.declare_intrinsic(f"llvm.{name}.{suffix}", fnty=signature)
        return builder.call(function, values)

    return emit


def _define_operator(python: Any, in_place: Any, on_floats: str, on_integers: str) -> None:
    """Typed and emitted directly: an overload would compile a function for each pair of types."""

    def result_type(a: Any, b: Any) -> Any:
        return common if isinstance(common := _common_type(a, b), PackType) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = on_floats if signature.return_type.dtype == types.float64 else on_integers
        _, code = _elementwise(lambda builder, x, y: getattr(builder, name)(x, y), *signature.args)
        return code(context, builder, signature, values)

    for function in (python, in_place):
        type_callable(function)(lambda _: result_type)
        for pair in (PackType, PackType), (PackType, types.Number), (types.Number, PackType):
            lower_builtin(function, *pair)(generate)


_define_operator(operator.add, operator.iadd, "fadd", "add")
_define_operator(operator.sub, operator.isub, "fsub", "sub")
_define_operator(operator.mul, operator.imul, "fmul", "mul")
_define_operator(operator.truediv, operator.itruediv, "fdiv", "")
_define_operator(operator.xor, operator.ixor, "", "xor")
_define_operator(operator.or_, operator.ior, "", "or_")
_define_operator(operator.rshift, operator.irshift, "", "lshr")
_define_operator(operator.lshift, operator.ilshift, "", "shl")


@intrinsic
def fma(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c."""
    return _elementwise(_llvm("fmuladd"), a, b, c)


@intrinsic
def sqrt(typing: Any, x: Any) -> Any:
    return _elementwise(_llvm("sqrt"), x)


@intrinsic
def clamp(typing: Any, x: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, x: Any, low: Any, high: Any) -> Any:
        x = builder.select(builder.fcmp_ordered(">", x, low), x, low)
        return builder.select(builder.fcmp_ordered("<", x, high), x, high)

    return _elementwise(emit, x, low, high)


@intrinsic
def horner(typing: Any, coefficients: Any, x: Any) -> Any:
    """The polynomial with this tuple of coefficients, the constant term first."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        terms = (builder.extract_value(values[0], k) for k in range(len(coefficients)))
        *lower, total = (_broadcast(context, builder, term, types.float64, x) for term in terms)
        for term in reversed(lower):
            total = _llvm("fmuladd")(builder, total, values[1], term)
        return total

    return x(coefficients, x), generate


@intrinsic
def reinterpret(typing: Any, x: Any) -> Any:
    """The bits of a float64 as a uint64, or the reverse."""
    other = types.uint64 if getattr(x, "dtype", x) == types.float64 else types.float64
    result = PackType(other) if isinstance(x, PackType) else other

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(x), generate


@intrinsic
def at_most(typing: Any, a: Any, b: Any) -> Any:
    """An integer whose bit i is set where a[i] ≤ b[i]."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return _elementwise(emit, a, b, result=types.int64)


@intrinsic
def total(typing: Any, pack: Any) -> Any:
    """The sum of a pack's numbers, added in a fixed tree."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        x = values[0]
        while (half := x.type.count // 2) > 0:
            mask = ir.VectorType(ir.IntType(32), half)
            halves = (mask(list(range(first, first + half))) for first in (0, half))
            x = builder.fadd(*(builder.shuffle_vector(x, x, lanes) for lanes in halves))
        return builder.extract_element(x, ir.IntType(32)(0))

    return types.float64(pack), generate


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


def _row_pointer(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    packs = builder.bitcast(data, context.get_value_type(PackType(kind.dtype)).as_pointer())
    return builder.gep(packs, [row])


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """Row `row` of a contiguous array, taken as rows of WIDTH. Bounds are not checked."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, array, *values), align=8)

    return (PackType(array.dtype)(array, types.int64), generate) if array.layout == "C" else None


@intrinsic
def load_from(typing: Any, array: Any, first: Any) -> Any:
    """The WIDTH numbers from place `first` on, wherever that lies in a row."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = builder.gep(context.make_array(array)(context, builder, values[0]).data, values[1:])
        pack = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(place, pack.as_pointer()), align=8)

    return (PackType(array.dtype)(array, types.int64), generate) if array.layout == "C" else None


@intrinsic
def store(typing: Any, array: Any, row: Any, pack: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, array, *values[:2]), align=8)

    return (types.void(array, types.int64, pack), generate) if array.layout == "C" else None

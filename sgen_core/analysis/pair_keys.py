"""Keys: the first 32 bits of squared distances, which have their order and compare twice as fast.

Like those of `simd`, the intrinsics work only inside kernels.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..arrays import Floats
from ..simd import WIDTH, PackType, intrinsic

_KEY = ir.IntType(32)
_KEYS, _BITS = ir.VectorType(_KEY, WIDTH), ir.VectorType(ir.IntType(64), WIDTH)
_HALF = ir.VectorType(_KEY, WIDTH // 2)  # wider totals would not fit in SSE's registers


def keys_of(squares: Floats) -> np.ndarray:
    return (squares.view(np.int64) >> 32).astype(np.int32)


@intrinsic
def marked_keys(typing: Any, squares: Any, marks: Any) -> Any:
    """The keys of a pack of squares where the marks are negative; elsewhere the largest key."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        keys = builder.trunc(builder.lshr(builder.bitcast(values[0], _BITS), _BITS(32)), _KEYS)
        keys = builder.or_(keys, builder.not_(builder.ashr(values[1], _KEYS(31))))
        return builder.and_(keys, _KEYS(2**31 - 1))  # a NaN may have either sign

    return PackType(types.int32)(squares, marks), generate


@intrinsic
def count_up_to(typing: Any, keys: Any, limit: Any) -> Any:
    """How many of WIDTH² keys are at most a limit, and the greatest of those; or 0 and −1."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(keys)(context, builder, values[0]).data
        rows = builder.bitcast(data, ir.ArrayType(_HALF, 2).as_pointer())
        # Taken from this, a key within the limit leaves a negative number, and the greatest leaves
        # the least. Comparing would be slower on some CPUs.
        origin = builder.add(values[1], _KEY(-(2**31)))
        first = builder.insert_element(_HALF(0), origin, _KEY(0))
        origins = builder.shuffle_vector(first, first, _HALF(0))
        counts, least = (cgutils.alloca_once_value(builder, _HALF(0)) for _ in range(2))
        with cgutils.for_range(builder, _KEY(WIDTH)) as loop:
            halves = (builder.gep(rows, [loop.index, _KEY(half)]) for half in (0, 1))
            a, b = (builder.sub(origins, builder.load(half, align=4)) for half in halves)
            signs = builder.add(builder.lshr(a, _HALF(31)), builder.lshr(b, _HALF(31)))
            builder.store(builder.add(builder.load(counts), signs), counts)
            lesser = _call(builder, "smin", _HALF, a, b)
            builder.store(_call(builder, "smin", _HALF, builder.load(least), lesser), least)
        count = _call(builder, "vector.reduce.add", _KEY, builder.load(counts))
        left = _call(builder, "vector.reduce.smin", _KEY, builder.load(least))
        is_none = builder.icmp_signed("==", count, _KEY(0))
        greatest = builder.select(is_none, _KEY(-1), builder.sub(origin, left))
        return context.make_tuple(builder, signature.return_type, [count, greatest])

    return types.UniTuple(types.int32, 2)(keys, types.int32), generate


def _call(builder: Any, name: str, result: Any, *packs: Any) -> Any:
    signature = ir.FunctionType(result, [_HALF] * len(packs))
    function = builder.module.declare_intrinsic(f"llvm.{name}.v{_HALF.count}i32", fnty=signature)
    return builder.call(function, packs)

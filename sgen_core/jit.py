"""How kernels are compiled: serial, cached on disk, and free of the GIL so threads can share work.

Arithmetic is done as written, with `simd.fma` where a fused multiply-add is wanted, so a result
never depends on how a loop was vectorised.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiler(**options: Any) -> Callable[[Function], Function]:
    return cast(Any, njit(cache=True, nogil=True, error_model="numpy", **options))


kernel = _compiler()
# For helpers of inner loops, whose values must stay in registers.
inlined = _compiler(forceinline=True)
# For dot products alone, which vectorise only if their terms may be added in any order.
reordering_kernel = _compiler(fastmath={"contract", "reassoc"})

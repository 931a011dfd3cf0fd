"""How kernels are compiled: serial, cached on disk, and free of the GIL so threads can share work.

Arithmetic is done as written, with `simd.fma` where a fused multiply-add is wanted, so a result
never depends on how a loop was vectorised.
"""

import inspect
import pickle
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": True,
}
_RELATIVE_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imported_by(path: Path) -> list[Path]:
    found = []
    for dots, module, names in _RELATIVE_IMPORT.findall(path.read_text("utf-8")):
        target = path.parents[len(dots) - 1].joinpath(*module.split("."))
        found += [target.with_suffix(".py"), target / "__init__.py"]
        found += [target / f"{name}.py" for name in re.findall(r"\w+", names)]
    return [candidate for candidate in found if candidate.is_file()]


@cache
def stamp(source: Path) -> int:
    """Of a kernel's file and all that it imports, at any remove. numba looks at the first alone,
    though a constant or a helper from any of them can be compiled in."""
    reached, waiting = {source}, [source]
    while waiting:
        further = set(_imported_by(waiting.pop())) - reached
        reached |= further
        waiting += further
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(reached)))


class _CheckedFiles(IndexDataCacheFile):
    """numba runs whatever its files hold. Here, one that is damaged or misfiled is a miss."""

    def save(self, key: Any, data: Any) -> None:
        pickled = dumps((self._source_stamp, key, data))
        super().save(key, (zlib.crc32(pickled), pickled))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # a damaged pickle raises errors of many kinds
            checksum, pickled = super().load(key)
            if checksum == zlib.crc32(pickled):
                *label, data = pickle.loads(pickled)
                return data if label == [self._source_stamp, key] else None
        return None

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):
            return dict(super()._load_index())
        return {}


class _KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamps = self._impl.locator.get_source_stamp(), stamp(Path(inspect.getfile(function)))
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamps)

    def load_overload(self, sig: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, which loading does not need."""
        rtsys.initialize(context)
        return self._load_overload(sig, context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs the next start its time, and nothing else
            super().save_overload(sig, data)


def uncached(function: Function, **options: Any) -> Function:
    """For a function that is made while the program runs, or that lies outside the kernels."""
    return cast(Function, njit(**_OPTIONS | options)(function))


def _compiler(**options: Any) -> Callable[[Function], Function]:
    def compile_on_first_call(function: Function) -> Function:
        compiled: Any = uncached(function, **options)
        with suppress(RuntimeError):  # no folder can be written to, so every start compiles
            compiled._cache = _KernelCache(function)
        return compiled

    return compile_on_first_call


class _Helper:
    """A part of kernels. It is compiled with no way in from Python, which would take as long again
    as the function itself. A call from Python compiles a twin that has one."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._within: Any = _compiler(no_cpython_wrapper=True, **options)(function)
        self._twin = uncached(function, **options)
        update_wrapper(self, function)

    @property
    def _numba_type_(self) -> Any:
        return self._within._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._twin(*arguments)


def _helpers(**options: Any) -> Callable[[Function], Function]:
    def helper(function: Function) -> Function:
        return cast(Function, _Helper(function, options))

    return helper


kernel = _compiler()
# For helpers of inner loops, whose values must stay in registers.
inlined = _helpers(forceinline=True)
# For a part that makes no array and returns none, and so need not count references to them.
# Counting is slow to compile and to run.
part = _helpers(_nrt=False)
# For dot products alone, which vectorise only if their terms may be added in any order.
reordering_kernel = _compiler(fastmath={"contract", "reassoc"})

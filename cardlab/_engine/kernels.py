"""The `@kernel` decorator: compiled on first use, with a disk cache that cannot lie.

The cache and `inner` reach into numba's private parts. If those change, kernels still compile.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function on first use, free of the GIL, and keep the result on disk.

    A damaged, stale or unwritable cache costs a recompile and nothing else.
    """
    compiled = numba.njit(nogil=True, forceinline=True)(function)
    with suppress(Exception):  # there is no folder to keep it in, or numba has changed
        from cardlab._engine.cache import Cache

        compiled._cache = Cache(function)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """A `kernel` that makes and returns no array, and so is spared counting references to them."""
    compiled: Any = kernel(function)
    with suppress(AttributeError):
        if hasattr(compiled.targetdescr.options, "_nrt"):
            compiled.targetoptions["_nrt"] = False
    return cast(Function, compiled)

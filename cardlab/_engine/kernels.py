"""The `@kernel` decorator: compiled on first use, with a disk cache that cannot lie."""

import hashlib
import pickle
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
OPTIONS = {"nogil": True, "forceinline": True}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


# Taken now, so that it describes the code that this process loaded.
SOURCE = _digest(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py")))))


def kernel(function: Function) -> Function:
    """Compile a function on first use, free of the GIL, and keep the result on disk.

    A damaged, stale or unwritable cache costs a recompile and nothing else.
    """
    return _compiled(function, OPTIONS)


def inner(function: Function) -> Function:
    """A `kernel` that makes and returns no array, and so is spared counting references to them."""
    return _compiled(function, OPTIONS | {"_nrt": False})


def _compiled(function: Function, options: dict[str, bool]) -> Function:
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError, OSError):  # there is no folder to keep it in
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, which by itself misses a change in another file and fails on a damaged one.

    Each file is named after the package's whole source, and starts with a checksum of its content.
    """

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = self  # numba calls this object's load, save and flush
        self._name = f"{function.__module__}.{function.__name__}.{numba.config.PYVERSION[1]}"

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        build = numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        variant = _digest(repr((signature, processor, build)).encode())
        return Path(self.cache_path, f"{self._name}-{SOURCE}-{variant}.nbc")

    def load(self, key: Any) -> Any:
        checksum, _, content = self._path(key).read_bytes().partition(b"\n")
        return pickle.loads(content) if checksum.decode() == _digest(content) else None

    def save(self, key: Any, data: Any) -> None:
        path, content = self._path(key), dumps(data)
        self.flush(keep=f"{self._name}-{SOURCE}")
        draft = path.with_suffix(f".{uuid.uuid4().hex[:8]}")
        draft.write_bytes(_digest(content).encode() + b"\n" + content)
        draft.replace(path)

    def flush(self, keep: str | None = None) -> None:
        for path in Path(self.cache_path).glob(f"{self._name}-*"):
            if not (keep and path.name.startswith(keep)):
                path.unlink(missing_ok=True)

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(Exception):  # whatever is wrong with the file, compiling mends it
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)

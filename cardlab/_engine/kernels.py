"""The `@kernel` decorator: compiled on first use, with a disk cache that cannot lie."""

import hashlib
import inspect
import pickle
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
OPTIONS = {"nogil": True, "forceinline": True}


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
        compiled._cache = _Cache(function, options)
    return cast(Function, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, with no index to fall out of step.

    Each file is named after all that went into it, and starts with a checksum of its content.
    """

    def __init__(self, function: Any, options: dict[str, bool]) -> None:
        super().__init__(function)
        self._options = options
        self._cache_file = self  # numba calls this object's load, save and flush
        self._name = f"{function.__module__}.{function.__name__}.{numba.config.PYVERSION[1]}"

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        version = _digest(b"".join(_ingredients(self._py_func, set())))
        build = numba.__version__, np.__version__, numba.config.BOUNDSCHECK, self._options
        variant = _digest(repr((signature, processor, build)).encode())
        return Path(self.cache_path, f"{self._name}-{version}-{variant}.nbc")

    def load(self, key: Any) -> Any:
        checksum, _, content = self._path(key).read_bytes().partition(b"\n")
        return pickle.loads(content) if checksum.decode() == _digest(content) else None

    def save(self, key: Any, data: Any) -> None:
        path, content = self._path(key), dumps(data)
        this_version = path.name.rpartition("-")[0]
        self.flush(keep=this_version)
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


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _ingredients(thing: Any, met: set[int]) -> Iterator[bytes]:
    """All that the compiler builds in: a kernel's code, and each kernel and constant it names."""
    thing = inspect.unwrap(thing) if callable(thing) else thing
    if isinstance(thing, FunctionType) and id(thing) not in met:
        met.add(id(thing))
        closed_over = [cell.cell_contents for cell in thing.__closure__ or ()]
        named = _named(vars(inspect.getmodule(thing)), sorted(set(_names(thing.__code__))), set())
        yield from _ingredients((thing.__code__, thing.__defaults__, *closed_over, *named), met)
    elif isinstance(thing, CodeType):
        yield thing.co_code
        yield from _ingredients((thing.co_names, thing.co_consts), met)
    elif isinstance(thing, np.ndarray):
        yield repr((thing.dtype, thing.shape)).encode() + thing.tobytes()
    elif isinstance(thing, tuple | list):
        yield f"({len(thing)}".encode()
        for part in thing:
            yield from _ingredients(part, met)
    elif isinstance(thing, type):  # a NamedTuple is known by its fields, an Enum by its members
        parts = [getattr(thing, part, "") for part in ("_fields", "_field_defaults", "__members__")]
        yield repr((thing.__qualname__, parts)).encode()
    elif isinstance(thing, frozenset):
        yield repr(sorted(map(repr, thing))).encode()
    elif not callable(thing):
        yield repr(thing).encode() + b","


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _named(space: dict[str, Any], names: list[str], met: set[ModuleType]) -> Iterator[Any]:
    """What these names mean in a module, and in those that it reaches as `module.name`."""
    for value in (space[name] for name in names if name in space):
        if not isinstance(value, ModuleType):
            yield value
        elif value not in met and value.__name__.partition(".")[0] not in ("numpy", "numba"):
            met.add(value)
            yield from _named(vars(value), names, met)

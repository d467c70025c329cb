"""numba's disk cache, which by itself misses a change in another file and fails on a damaged one.

Each file is named after the package's whole source, and starts with a checksum of its content.
"""

import hashlib
import pickle
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


# Taken now, so that it describes the code that this process loaded.
SOURCE = _digest(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py")))))


class Cache(FunctionCache):  # type: ignore[misc]
    """One kernel's files. Whatever goes wrong in reading or writing them, compiling mends it."""

    _cache_file: Any

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        del self._cache_file  # an error if numba has renamed it, and so would use its own
        self._cache_file = self  # numba calls this object's load and save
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
        self.flush()
        path, content = self._path(key), dumps(data)
        draft = path.with_suffix(f".{uuid.uuid4().hex[:8]}")
        draft.write_bytes(_digest(content).encode() + b"\n" + content)
        draft.replace(path)

    def flush(self) -> None:
        """Remove the files that were compiled from other source."""
        for path in Path(self.cache_path).glob(f"{self._name}-*"):
            if SOURCE not in path.name:
                path.unlink(missing_ok=True)

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(Exception):
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)

"""numba's disk cache, which by itself misses a change in another file and fails on a damaged one.

Each file is named after the package's whole source, and starts with a checksum of its content.
"""

import hashlib
import pickle
import sys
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

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            context.refresh()
            path = self._path(signature, context.codegen())
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum.decode() == _digest(content):
                return self._impl.rebuild(context, pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(compiled):
                path = self._path(signature, compiled.codegen)
                for stale in path.parent.glob(f"{path.name.partition('-')[0]}-*"):
                    if SOURCE not in stale.name:
                        stale.unlink(missing_ok=True)
                content = dumps(self._impl.reduce(compiled))
                draft = path.with_suffix(f".{uuid.uuid4().hex[:8]}")
                draft.write_bytes(_digest(content).encode() + b"\n" + content)
                draft.replace(path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        name = f"{self._py_func.__module__}.{self._py_func.__name__}.{sys.version_info.minor}"
        build = codegen.magic_tuple(), numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        variant = _digest(repr((signature, build)).encode())
        return Path(self.cache_path, f"{name}-{SOURCE}-{variant}.nbc")

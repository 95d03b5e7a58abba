"""numba's cache of compiled kernels, mended where its documentation warns that it falls short.

This extends a class that numba keeps to itself, which is why pyproject.toml bounds its version.
"""

import hashlib
import inspect
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.extending import _Intrinsic


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Return numba's key for the cache, plus a hash of the files of the kernels that it may call.

        numba notices a change only in a kernel's own file, and not in the kernels that it calls.
        """
        imported = [
            one for one in self._py_func.__globals__.values() if isinstance(one, Dispatcher | _Intrinsic)
        ]
        files = sorted({inspect.getfile(inspect.unwrap(one)) for one in imported})
        sources = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
        return *super()._index_key(signature, codegen), sources

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):  # on a full disk the kernel still runs
            super().save_overload(signature, data)


def folder_of(kernel: Any) -> Path | None:
    """Return the kernel's cache folder, or None if it has none."""
    folder = hasattr(kernel, "stats") and kernel.stats.cache_path
    return Path(folder) if folder else None


def kept_on_disk(dispatcher: Any) -> Any:
    """Give the kernel a cache beside the code, or else in the user's cache, and return the kernel.

    With neither to write in, each start compiles it.
    """
    with suppress(RuntimeError, AttributeError):  # the latter with NUMBA_DISABLE_JIT
        dispatcher._cache = _Cache(dispatcher.py_func)
    return dispatcher
